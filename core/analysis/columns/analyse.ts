import { addedColumns } from '../../catalog/io/source';
import { isBlank } from '../../metamodel/shapes';
import { Graph } from '../../model/graph';
import type { Job, JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import { parseSqlType, typeFromSpark } from '../../syntax/sql/parse';
import { eitherTable } from './combine';
import { applyEffects, portTables } from './effects';
import { fingerprints } from './fingerprints';
import type {
  Column,
  ColumnAnalysis,
  FieldPlace,
  LearnedSchema,
  LearnedSchemas,
  NodeColumns,
  SourceColumns,
  WrittenTables,
} from './model';
import type { Collector } from './resolver';
import type { BoundNode } from './node-reader';
import { suggest } from './suggest';
import { newColumn, setColumn, tableOf, UNKNOWN_TABLE, type Table } from './table';
import { linkTo, mainLinkOf } from '../../model/links';
import { liveRuleRuns } from '../../model/rule-runs';

/** With one of these on, Spark reads names by other rules than ours. */
const NAME_SETTINGS = [
  'spark.sql.caseSensitive',
  'spark.sql.parser.quotedRegexColumnNames',
  'spark.sql.ansi.doubleQuotedIdentifiers',
];

/** Follows the columns through a job whose includes are expanded, and checks its SQL against them. */
export function analyseColumns(
  job: Job,
  sources?: SourceColumns,
  learned?: LearnedSchemas,
  tables?: WrittenTables,
): ColumnAnalysis {
  const graph = new Graph(job.nodes);
  const variables = job.nodes.filter((node) => node.type === 'collect').map((node) => asText(node.values.as));
  const placeholders = new Set([...job.params.map((param) => param.name), ...variables]);
  const numbers = job.params.filter(({ type, default: value }) => /integer|number/.test(type ?? typeof value));
  const numberParams = new Set(numbers.map(({ name }) => name));
  const collector: Collector = {
    findings: [],
    references: [],
    tableReads: [],
    unmade: new Set(),
    tables,
    placeholders,
    numberParams,
  };
  const current = learned?.size ? fingerprints(job) : undefined;
  const hasOtherRules = NAME_SETTINGS.some((name) => String(job.configs[name] ?? false).toLowerCase() !== 'false');
  const boundNodes = new Map<JobNode, BoundNode>();
  const outputs = new Map<string | undefined, Table>();
  const nodes = new Map<JobNode, NodeColumns>();
  const outputOf = (link: string | undefined): Table => outputs.get(link) ?? UNKNOWN_TABLE;
  // The quarantine has no link: it takes the rows that the rules check.
  const checked = (): Table => ({ ...outputOf(liveRuleRuns(job.nodes).at(-1)?.at(-1)?.id), complete: false });

  for (const node of graph.order) {
    const input = node.type.startsWith('quarantine_') ? checked() : outputOf(mainLinkOf(node)?.from);
    const linked = new Map(node.links.map(({ handle, from }) => [handle, outputOf(from)]));
    const splits = graph.edgesFrom(node).some(({ source }) => source.port !== undefined);
    const bound: BoundNode = {
      node,
      path: [],
      values: node.values,
      input,
      second: outputOf(node.with),
      linked,
      splits,
    };
    const applied = applyEffects(bound, sources?.get(node.id), node.muted ? { ...collector, findings: [] } : collector);
    // An include that does not follow transforms of its own could not be read.
    const isUnread = node.type === 'include' && !node.includedBy && graph.node(node.input)?.includedBy !== node.id;
    let output = withAdded(outputAfter(bound, isUnread ? { ...applied, complete: false } : applied), node, job);
    const schema = learned?.get(node.id);
    if (schema && schema.fingerprint === current?.get(node.id))
      output = withAdded(withLearned(output, schema, bound), node, job);
    if (hasOtherRules) output = { ...output, complete: false };
    const ports = portTables(bound);
    boundNodes.set(node, bound);
    if (graph.node(node.id) === node) outputs.set(node.id, output);
    for (const [port, table] of ports) {
      if (graph.from(linkTo(node.id, port)) === node)
        outputs.set(linkTo(node.id, port), isUnread ? UNKNOWN_TABLE : table);
    }
    nodes.set(node, { input, second: linked.get('with'), linked, ports, output });
  }

  return {
    nodes,
    findings: collector.findings.filter((finding) => !isInherited(finding, graph)),
    references: collector.references,
    tableReads: collector.tableReads,
    unmade: collector.unmade,
    suggestAt(place, offset) {
      const original = graph.nodes.find(({ id, type }) => id === place.node.id && type === place.node.type);
      const bound = boundNodes.get(place.node) ?? boundNodes.get(original ?? graph.node(place.node.id) ?? place.node);
      if (!bound) return undefined;
      // A source has no input: a column in its fields is one of its own.
      const input = bound.node.type === 'source' ? outputOf(bound.node.id) : bound.input;
      return suggest({ ...bound, input, node: place.node, values: place.node.values }, place, offset, tables);
    },
  };
}

/** An include hands its condition down to its transforms, and one fault gives one finding. */
function isInherited({ node, path }: FieldPlace, graph: Graph): boolean {
  return path[0] === 'skip_if_false' && node.values.skip_if_false === graph.node(node.includedBy)?.values.skip_if_false;
}

function outputAfter({ node, input }: BoundNode, applied: Table): Table {
  const guard = node.values.skip_if_false;
  if (node.muted) return input;
  return (guard === true || isBlank(guard)) && node.includeConditions === undefined
    ? applied
    : eitherTable(input, applied);
}

/** Spark's answer may be from before the job named a source's change columns, and so lack them. */
function withAdded(table: Table, node: JobNode, job: Job): Table {
  return addedColumns(node, job).reduce(
    (own, { name, type, field }) => setColumn(own, newColumn(name, parseSqlType(type).tree, { node, path: [field] })),
    table,
  );
}

/** Spark's answer fills in the types. Where the names that we know are not certain, it gives the names too. */
function withLearned(ours: Table, schema: LearnedSchema, { node }: BoundNode): Table {
  const agrees =
    ours.columns.length === schema.columns.length &&
    ours.columns.every(({ name }, at) => name === schema.columns[at]?.name);
  // A file that was read just now is fresher than Spark's answer, and the next run may skip other transforms.
  if (ours.complete && !agrees) return ours;
  const unmatched = new Map<string, Column[]>();
  for (const column of ours.columns) unmatched.set(column.key, [...(unmatched.get(column.key) ?? []), column]);
  const columns = schema.columns.map(({ name, type }) => {
    const known = unmatched.get(name.toLowerCase())?.shift();
    const learnedType = typeFromSpark(type);
    return known ? { ...known, name, type: learnedType } : newColumn(name, learnedType, { node, path: [] });
  });
  if (ours.complete) return { ...ours, columns, staleTypes: true };
  // Spark's answer does not say which side of a join a column came from, so `l.` and `r.` could name any of them.
  return {
    ...ours,
    ...tableOf(columns, true, true),
    joinKeys: ours.joinKeys,
    hasUnknownQualifiers: node.type !== 'source',
  };
}
