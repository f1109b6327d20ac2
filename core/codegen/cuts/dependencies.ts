/** The nodes after which a cut would change the job, because a later one depends on more than their output. */
import type { ColumnEffect } from '../../metamodel/entry';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { asText, asTexts, valueAt } from '../../syntax/json';
import { nameOf, tokenize } from '../../syntax/sql/lexer';
import { parseSqlExpression } from '../../syntax/sql/parse';
import { effectsOf, nameOfItem, sqlOf } from './node-facts';

const RENEWING: ColumnEffect['kind'][] = ['join', 'stack', 'query'];

const says = (node: JobNode, words: RegExp): boolean => sqlOf(node).some((sql) => words.test(sql));

/** Whether it leaves the rows in an order or in partitions that the job has asked for. */
export const arranges = (node: JobNode): boolean =>
  ['sort', 'repartition'].includes(node.type) ||
  (node.type === 'sql' && says(node, /\b(order|sort|cluster|distribute)\s+by\b/i));

/** The node and those before it, nearest first, back to the last that combines inputs or runs a query. */
export function chainBack(graph: Graph, node: JobNode | undefined): JobNode[] {
  const chain = node ? graph.mainChain(node) : [];
  const start = chain.findLastIndex((each) => effectsOf(each).some(({ kind }) => RENEWING.includes(kind)));
  return chain.slice(Math.max(start, 0)).reverse();
}

/** Spark takes the first rows of a sort only if it sees both in one plan. */
export function betweenSortAndLimit(graph: Graph): Set<JobNode> {
  const limits = graph.order.filter((node) => node.type === 'limit' || says(node, /\b(limit|offset)\b/i));
  return new Set(
    limits
      .flatMap((limit) => graph.inputsOf(limit).map((input) => chainBack(graph, input)))
      .flatMap((chain) => chain.slice(0, chain.findIndex(arranges) + 1)),
  );
}

/** A checkpoint keeps only the columns in sight, whereas a later node may name one that Spark has merely hidden. */
export function hidingUsedColumns(graph: Graph): Set<JobNode> {
  const fileReaders = graph.order.filter((node) => says(node, /\b(input_file_\w+|_metadata)\b/i));
  const hiding = new Set(graph.upstreamOf(fileReaders.flatMap((node) => graph.inputsOf(node))));
  for (const node of graph.order) {
    const [droppable, qualified] = [namesThatMayBeDropped(node), qualifiedNames(node)];
    if (droppable.length + qualified.length === 0) continue;
    const chain = chainBack(graph, graph.from(node.input));
    const keys = chain
      .slice(-1)
      .flatMap(effectsOf)
      .flatMap((effect) => (effect.kind === 'join' && effect.keys) || []);
    const isKeyOfOneSide = node.type !== 'join' && keys.some((key) => qualified.includes(key.toLowerCase()));
    const depth = isKeyOfOneSide ? chain.length : Math.max(0, ...droppable.map((name) => depthHidden(chain, name)));
    for (const earlier of chain.slice(0, depth)) hiding.add(earlier);
  }
  return hiding;
}

/** How many of the chain's nodes come after the name was taken away, with the one that did so. */
function depthHidden(chain: JobNode[], name: string): number {
  let depth = 0;
  for (const [at, node] of chain.entries()) {
    for (const effect of effectsOf(node).toReversed()) {
      const fate = fateOf(name, node, effect);
      if (fate === 'made') return depth;
      if (fate === 'hidden') depth = at + 1;
    }
  }
  return depth;
}

function fateOf(name: string, { values }: JobNode, effect: ColumnEffect): 'made' | 'hidden' | undefined {
  const is = (other: string): boolean => other.toLowerCase() === name;
  switch (effect.kind) {
    case 'set':
      return is(effect.name) ? 'made' : undefined;
    case 'rename':
      return is(effect.to) ? 'made' : is(effect.from) ? 'hidden' : undefined;
    case 'drop':
      return effect.names.some((dropped) => is(dropped) || dropped.includes('{')) ? 'hidden' : undefined;
    case 'select': {
      const items = effect.items.map((path) => asText(valueAt(values, path)));
      if (items.some((item) => is(nameOfItem(item)))) return 'made';
      return items.some((item) => item.trim() === '*') ? undefined : 'hidden';
    }
    case 'reshape':
      return 'hidden';
    default:
      return undefined;
  }
}

function namesThatMayBeDropped({ type, values }: JobNode): string[] {
  if (type === 'sort') return asTexts(values.columns).map((name) => name.toLowerCase());
  if (type !== 'filter') return [];
  const condition = asText(values.condition);
  const { roles } = parseSqlExpression(condition);
  const tokens = tokenize(condition);
  return tokens
    .filter(({ start }, at) => roles.get(start) === 'value' && tokens[at + 1]?.key !== '(')
    .map((token) => nameOf(token).toLowerCase());
}

/** The names that follow `l.` or `r.`. */
function qualifiedNames(node: JobNode): string[] {
  return sqlOf(node)
    .map((sql) => tokenize(sql))
    .flatMap((tokens) =>
      tokens.filter((_, at) => tokens[at - 1]?.key === '.' && /^[LR]$/.test(tokens[at - 2]?.key ?? '')),
    )
    .map((token) => nameOf(token).toLowerCase());
}
