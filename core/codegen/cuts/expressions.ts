/**
 * Spark moves a condition towards the source by putting each column's expression in the place of its name. Steps that
 * each name the last one's result twice, as a CASE does, double that condition every time.
 */
import { entryOf } from '../../catalog/catalog';
import type { ColumnEffect } from '../../metamodel/entry';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { asText, valueAt } from '../../syntax/json';
import { tokenize } from '../../syntax/sql/lexer';
import { parseSqlQuery } from '../../syntax/sql/parse';
import { quoteName } from '../../syntax/sql/quote';
import { effectsOf, linkOf, nameOfItem, namesAmong, namesUsedBy } from './node-facts';

/** From about here a condition takes longer to plan than the rest of a job. */
const TOKENS_THAT_BLOW_UP = 1_000;

/** With fewer, the expression is merely long. */
const DOUBLINGS_THAT_BLOW_UP = 3;

/** A computed column's expression, with all that it is computed from written out. */
interface Inlined {
  tokens: number;
  doublings: number;
}

/** By the column's name, in lower case. */
type Computed = ReadonlyMap<string, Inlined>;

const NONE: Computed = new Map();

/** The links past which no condition may be moved, of those that `mayCut` allows. None passes `checkpoints`. */
export function expressionsToCut(
  graph: Graph,
  checkpoints: ReadonlySet<string>,
  mayCut: (link: string) => boolean,
): Set<string> {
  const computed = new Map<string, Computed>();
  const cuts = new Set<string>();
  for (const node of graph.order) {
    const inputs = graph.edgesInto(node).map((edge) => computed.get(linkOf(edge)) ?? NONE);
    const columns = computedBy(node, largestOf(inputs));
    const huge = new Set([...columns].filter(([, inlined]) => blowsUp(inlined)).map(([name]) => name));
    const tested = graph.edgesFrom(node).filter(({ to }) => huge.size > 0 && mayTest(to, huge));
    for (const link of tested.map(linkOf)) if (!checkpoints.has(link) && mayCut(link)) cuts.add(link);
    for (const link of graph.edgesFrom(node).map(linkOf))
      computed.set(link, cuts.has(link) || checkpoints.has(link) ? NONE : columns);
  }
  return cuts;
}

const blowsUp = ({ tokens, doublings }: Inlined): boolean =>
  tokens >= TOKENS_THAT_BLOW_UP && doublings >= DOUBLINGS_THAT_BLOW_UP;

/** Whether the node may put a condition on one of these columns, or give it a name that cannot be followed. */
function mayTest(node: JobNode, columns: ReadonlySet<string>): boolean {
  if (entryOf(node.type)?.edits || ['select', 'destination'].includes(node.type)) return false;
  const isOpaque = effectsOf(node).some(({ kind }) => kind === 'read' || kind === 'reshape');
  return isOpaque || namesUsedBy(node).some((name) => columns.has(name));
}

function largestOf([first = NONE, ...others]: Computed[]): Computed {
  if (others.length === 0) return first;
  return new Map([first, ...others].flatMap((input) => [...input]).sort(([, a], [, b]) => a.tokens - b.tokens));
}

function computedBy(node: JobNode, input: Computed): Computed {
  const assignments = effectsOf(node).flatMap((effect) => assignmentsOf(node, effect));
  if (assignments.length === 0) return input;
  const columns = new Map(input);
  for (const [name, sql] of assignments) {
    const tokens = tokenize(sql);
    const parts = namesAmong(tokens.filter((_, at) => tokens[at - 1]?.key !== 'AS')).flatMap(
      (part) => columns.get(part) ?? [],
    );
    columns.set(name.toLowerCase(), {
      tokens: parts.reduce((sum, part) => sum + part.tokens, tokens.length),
      doublings: parts.reduce((most, part) => Math.max(most, part.doublings), 0) + Number(parts.length > 1),
    });
  }
  return columns;
}

/** The columns that it makes, each with its SQL. */
function assignmentsOf({ values }: JobNode, effect: ColumnEffect): [string, string][] {
  const item = (sql: string): [string, string] => [nameOfItem(sql), sql];
  switch (effect.kind) {
    case 'set': {
      const sql = effect.expression ? asText(valueAt(values, effect.expression)) : effect.from?.map(quoteName).join();
      return [[effect.name, sql ?? '']];
    }
    case 'rename':
      return [[effect.to, quoteName(effect.from)]];
    case 'select':
      return effect.items.map((path) => item(asText(valueAt(values, path))));
    case 'query': {
      const query = asText(valueAt(values, effect.query));
      return parseSqlQuery(query).selected.map(({ start, end }) => item(query.slice(start, end)));
    }
    default:
      return [];
  }
}
