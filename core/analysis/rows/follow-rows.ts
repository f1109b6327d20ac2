/** Follows unique keys and the marks of joins through a job. Wherever a node may have changed a fact, it is dropped. */
import { entryOf } from '../../catalog/catalog';
import { isBlank } from '../../metamodel/shapes';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { mainLinkOf } from '../../model/links';
import { asText, asTexts } from '../../syntax/json';
import { isSoleParam } from '../../syntax/placeholders';
import type { Expression } from '../../syntax/sql/ast';
import { conjunctsOf } from '../../syntax/sql/conditions';
import { parseSqlExpression } from '../../syntax/sql/parse';
import type { ColumnAnalysis, NodeColumns } from '../columns/model';
import { joinRows } from './join-rows';
import { bounded, dependency, freshRows, IN_DOUBT, unseenBy, valueNamed, valuesIn, type Rows } from './model';
import { withColumnsOf } from './project-rows';
import { uniqueKeysOf } from './unique-keys';

const KEEP_ROWS = new Set([
  ...['select', 'with_column', 'cast', 'rename', 'clean_names', 'drop', 'struct', 'flatten', 'window'],
  ...['sort', 'repartition', 'checkpoint', 'collect', 'stop_if_empty', 'debug', 'include'],
]);

/** Such as `customer_id`, whose stem other columns of the same thing tend to share. */
const IDENTIFIER = /^(.*?)_?(?:id|key|code|no|number)$/i;
const DESCRIPTION = /name|title|description|label|email/i;

/** The rows that enter each node by its main link. */
export function followRows(graph: Graph, columns: ColumnAnalysis): Map<JobNode, Rows> {
  const [entering, leaving] = [new Map<JobNode, Rows>(), new Map<JobNode, Rows>()];
  const mergeKeys = new Map(columns.tableReads.map(({ node, table }) => [node, table.mergeKeys]));
  const rowsOf = (link: string | undefined): Rows => {
    const { node, port } = graph.output(link) ?? {};
    const rows = node && port === undefined ? leaving.get(node) : undefined;
    if (!node || !rows) return freshRows([IN_DOUBT]);
    // The rows with no match may be meant for the other branch.
    return graph.edgesFrom(node).length > 1 ? { ...rows, paddings: [] } : rows;
  };
  for (const node of graph.order) {
    const input = rowsOf(mainLinkOf(node)?.from);
    const own = columns.nodes.get(node);
    entering.set(node, input);
    if (node.muted || !own) leaving.set(node, input);
    else if (node.type === 'source') leaving.set(node, sourceRows(node, mergeKeys.get(node)));
    else leaving.set(node, rowsAfter(node, input, rowsOf(node.with), own));
  }
  return entering;
}

function sourceRows(node: JobNode, key: readonly string[] | undefined): Rows {
  // One day's folder, or one increment, may hold one row of what the whole holds many.
  const isPart = /.\{/.test(asText(node.values.path)) || !isBlank(node.values.incremental);
  return withKey(freshRows(isPart ? [IN_DOUBT] : []), node, key ?? []);
}

function rowsAfter(node: JobNode, input: Rows, second: Rows, columns: NodeColumns): Rows {
  const { type, values } = node;
  if (type === 'filter') return filtered(input, asText(values.condition));
  if (!isBlank(values.skip_if_false) || node.includeConditions) return freshRows([IN_DOUBT]);
  if (type === 'join') return joinRows(node, { left: input, right: second }, columns);
  if (KEEP_ROWS.has(type)) return withColumnsOf(node, input, columns);
  if (type === 'fill_na') return { ...input, paddings: [] };

  const keyed = (rows: Rows): Rows => uniqueKeysOf(node).reduce((each, key) => withKey(each, node, key), rows);
  const settled = { ...input, fanOuts: [], paddings: [] };
  if (type === 'group_by')
    return keyed(withColumnsOf(node, withDescriptions({ ...settled, grains: [] }, node), columns));
  if (type === 'keep_latest' || (type === 'drop_duplicates' && !isBlank(values.columns)))
    return keyed({ ...settled, grains: [] });
  // All its columns are a key, but as often as not one of them alone is too.
  if (type === 'distinct' || type === 'drop_duplicates') return { ...settled, grains: [] };
  // A rule that a key is unique, or that a row has a match, shows that somebody has thought of it.
  if (entryOf(type)?.inspectsRows) return keyed(uniqueKeysOf(node).length > 0 ? settled : { ...input, paddings: [] });
  return freshRows([IN_DOUBT]);
}

function withKey(rows: Rows, statedBy: JobNode, names: readonly string[]): Rows {
  if (names.length === 0) return rows;
  if (names.some(isSoleParam)) return freshRows([IN_DOUBT]);
  const columns = names.map((name) => ({ name, value: valueNamed(rows, name) }));
  const key = { from: columns.map(({ value }) => value), determines: IN_DOUBT.determines };
  return {
    ...rows,
    grains: [...rows.grains.slice(-3), { statedBy, columns }],
    dependencies: bounded([...rows.dependencies, key]),
  };
}

/** A group by `customer_id` and `customer_name` lists the name only to keep it. */
function withDescriptions(rows: Rows, { values }: JobNode): Rows {
  const by = asTexts(values.by);
  const described = by.map((name) => {
    const stem = IDENTIFIER.exec(name)?.[1] ?? name;
    const others = by.filter((other) => DESCRIPTION.test(other) || (stem !== '' && other.startsWith(stem)));
    return dependency([valueNamed(rows, name)], ...others.map((other) => valueNamed(rows, other)));
  });
  return { ...rows, dependencies: bounded([...rows.dependencies, ...described]) };
}

function filtered(rows: Rows, condition: string): Rows {
  const { tree, whole } = parseSqlExpression(condition);
  if (!whole) return freshRows([IN_DOUBT]);
  const picked = conjunctsOf(tree).flatMap((term) => (isLoose(term) ? [] : valuesIn(rows, term)));
  return {
    ...rows,
    // Such as `is_current` or `rank = 1` leaves one row of many.
    grains: rows.grains.filter(({ columns }) => picked.every((each) => columns.some(({ value }) => value === each))),
    dependencies: bounded([...rows.dependencies, dependency([], ...picked)]),
    fanOuts: unseenBy(rows, picked),
  };
}

/** Such as `amount > 0`, which singles out no row, as a bound on a time may. */
const isLoose = (term: Expression): boolean =>
  term.kind === 'predicate' &&
  ['>', '>=', '!=', '<>'].includes(term.comparison?.operator ?? '') &&
  term.operands[1]?.kind === 'literal' &&
  term.operands[1].type.kind === 'simple' &&
  !/^(string|date|timestamp)/.test(term.operands[1].type.name);
