/** Where the new name meets the old one: `rename` nodes in a job, and aliases at the end of a step's query. */
import { Refusal } from '../../edit/refusal';
import { Graph } from '../../model/graph';
import { freshId } from '../../model/ids';
import type { Intent } from '../../model/intent';
import { parseJob, type JobNode } from '../../model/job';
import { linkAt, type Handle } from '../../model/links';
import { asText } from '../../syntax/json';
import { parseSqlQuery } from '../../syntax/sql/parse';
import { quoteName } from '../../syntax/sql/quote';
import { nodeInWords } from '../units';
import type { FileChanges } from './file-changes';
import { codeTokens } from './mentions';
import type { Names, PiecePlan } from './plan-piece';
import { placeInFile } from './places-in-files';

export function renameNodes(
  { piece, givers, matched, keepers, unsure }: PiecePlan,
  { from, to }: Names,
  text: string,
): Intent[] {
  const written = new Graph(parseJob(text).job.nodes);
  const ids = new Set(piece.unit.job.nodes.map(({ id }) => id));
  const intents: Intent[] = [];
  const renamed = new Map<string, string>();
  const add = (input: string, old: string, name: string, consumers: { to: string; handle: Handle }[]): string => {
    const id = freshId(`as_${name.toLowerCase().replace(/\W+/g, '_')}`, ids);
    ids.add(id);
    const values = { id, type: 'rename', input: renamed.get(input) ?? input, mappings: { [old]: name } };
    intents.push(
      { kind: 'add', nodes: [{ values }] },
      ...consumers.map((end): Intent => ({ kind: 'connect', from: id, ...end })),
    );
    return id;
  };
  for (const { id } of givers) {
    const node = written.node(id);
    const edges = node ? written.edgesFrom(node).filter(({ source }) => source.port === undefined) : [];
    renamed.set(
      id,
      add(
        id,
        from,
        to,
        edges.map((edge) => ({ to: edge.to.id, handle: edge.handle })),
      ),
    );
  }
  const before = (node: JobNode, handle: Handle, old: string, name: string): void => {
    const link = written.node(node.id)?.links.find((own) => own.handle === handle);
    if (!link) throw new Refusal(`No rename fits before ${nodeInWords(piece.unit, node.includedBy ?? node.id)}.`);
    add(link.from, old, name, [{ to: node.id, handle }]);
  };
  for (const { node, handle } of matched) before(node, handle, from, to);
  for (const node of keepers) {
    for (const [handle, set] of piece.strands.analysis.nodes.get(node)?.linked ?? []) {
      const [column] = piece.strands.named([set]);
      const input = piece.strands.graph.from(linkAt(node, handle));
      if (column ? piece.has(column) : input && unsure.has(input)) before(node, handle, to, column?.name ?? from);
    }
  }
  return intents;
}

/** Has a step's query, which uses the new name, still give the old one. Spark 3.5 has no `* EXCEPT`. */
export function keepInQuery({ piece }: PiecePlan, node: JobNode, { from, to }: Names, changes: FileChanges): void {
  const query = asText(node.values.query);
  const place = placeInFile(piece.unit, { node, path: ['query'] });
  const insert = (at: number, text: string): void => changes.replace(place, query, { start: at, end: at }, text);
  const { terms, ordering, definitions } = parseSqlQuery(query).tree;
  const [term] = terms;
  const items = term?.kind === 'select' && terms.length === 1 && ordering.length === 0 ? term.items : [];
  const { columns = [], complete } = piece.strands.outputOf(node) ?? {};
  const old = quoteName(columns.find(piece.has)?.name ?? from);
  const [plain] = items
    .flatMap(({ expression, aliases }) =>
      expression.kind === 'column' && aliases.length === 0 ? expression.parts.slice(-1) : [],
    )
    .filter(({ text }) => text.toLowerCase() === piece.strands.key);
  if (plain) return insert(plain.end, ` AS ${old}`);

  if (!complete)
    throw new Refusal(
      `"${from}" must keep its name after ${nodeInWords(piece.unit, node.id)}. Name it in that query’s SELECT list first.`,
    );
  const list = columns
    .map((column) => (piece.has(column) ? `${quoteName(to)} AS ${old}` : quoteName(column.name)))
    .join(', ');
  const tokens = codeTokens(query).filter(({ key }) => key !== ';');
  const [, star, next] = tokens;
  if (items.length === 1 && definitions.length === 0 && star?.key === '*' && next?.key === 'FROM')
    return changes.replace(place, query, star, list);
  insert(0, `SELECT ${list} FROM (`);
  insert(tokens.at(-1)?.end ?? query.length, ')');
}
