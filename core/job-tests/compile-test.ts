/** Compiles a job so that it reads a test's rows, and reports its rows in place of writing them. */
import { transformedColumn } from '../catalog/formats/partition-transforms';
import { modeOf } from '../catalog/io/destination';
import { addedColumns } from '../catalog/io/source';
import { queriesIn } from '../catalog/queries';
import { nodePython } from '../metamodel/node-writer';
import { Graph } from '../model/graph';
import type { Job, JobNode } from '../model/job';
import {
  asList,
  asObject,
  asText,
  asTexts,
  isObject,
  withoutUndefined,
  type Json,
  type JsonObject,
} from '../syntax/json';
import { unmute } from '../model/unmute';
import { compileToPySpark } from '../codegen/compile';
import { CompileError } from '../codegen/compile-error';
import { call, dictionary, literal, quote, type Python } from '../syntax/python';
import type { Script } from '../codegen/script';
import { tablesRead } from '../syntax/sql/parse';
import { givenTo, type JobTest } from './test-file';

const SCHEMA_OPTION = /^(merge|overwrite)Schema$/i;

/** With `nodes`, the script only looks at those. Otherwise it is a whole run, with its rules. */
export function compileTest(
  job: Job,
  { sources, destinations }: Pick<JobTest, 'sources' | 'destinations'>,
  nodes?: string[],
): Script {
  const { active, standIn } = unmute(job.nodes);
  const graph = new Graph(active);
  for (const node of graph.upstreamOf(
    nodes ? nodes.flatMap((id) => graph.from(standIn(id)) ?? []) : graph.destinations,
  ))
    if (!node.muted) refuseRealTables(node);
  const source = ({ id }: JobNode): Python => {
    const node = job.nodes.find((each) => each.id === id) as JobNode;
    const given = givenTo(node.id, sources);
    if (!given) throw new CompileError(`The test gives no rows for the source "${node.id}". Add it to "sources".`);
    const { rows, schema = asText(node.values.schema) } = given;
    const added = addedColumns(node, job);
    return call('jg.given_rows', ['node', literal(JSON.stringify(rows))], {
      schema: schema ? literal(schema) : undefined,
      added: added.length > 0 ? dictionary(added.map(({ name, type }) => [name, literal(type)])) : undefined,
    });
  };
  const target = ({ id }: JobNode): string => {
    const { rows, schema } = givenTo(id, destinations) ?? {};
    return rows
      ? `table_holding(${quote(JSON.stringify(rows))}, ${schema ? quote(schema) : 'None'})`
      : 'ReportedTarget';
  };
  const inTest = (node: JobNode): JobNode => ({
    ...node,
    values: givenTo(node.id, destinations) ? onScratchTable(node) : withoutPlaces(node.values),
  });
  const configs = Object.fromEntries(
    Object.entries(job.configs).filter(([, value]) => !asText(value).includes('${env:')),
  );
  return compileToPySpark(
    { ...job, configs, nodes: job.nodes.map(inTest) },
    {
      standIns: { source, target },
      inspect: nodes && { nodes, statement: (id, frame) => call('jg.report_rows_of', [nodePython(id), frame]) },
    },
  );
}

/** Without what leads to a real store: its connector, its secrets and the parameters in its path. */
function withoutPlaces(values: JsonObject): JsonObject {
  const inner = (value: Json | undefined): Json | undefined => (isObject(value) ? withoutPlaces(value) : value);
  const nested = (key: string): Json | undefined =>
    Array.isArray(values[key]) ? asList(values[key]).map((item) => inner(item) ?? null) : values[key];
  return withoutUndefined({
    ...values,
    ...(values.format !== undefined && { format: 'json', path: 'nowhere', options: undefined }),
    ...(values.type === 'checkpoint' && { method: undefined }),
    output: values.output && withoutPlaces(asObject(values.output)),
    rules: nested('rules'),
    targets: nested('targets'),
  });
}

/** A Delta table stands in for any store. Partitions change its rows only where they limit an overwrite. */
function onScratchTable({ id, values }: JobNode): JsonObject {
  const mode = modeOf(values);
  const partitions = mode === 'overwrite' ? asTexts(values.partition_by) : [];
  const transform = partitions.find(transformedColumn);
  if (transform)
    throw new CompileError(
      `A test cannot overwrite the partitions ${transform} of "${id}". Take it out of "destinations".`,
    );
  const options = Object.entries(asObject(values.options)).filter(([name]) => SCHEMA_OPTION.test(name));
  return {
    ...withoutPlaces(values),
    format: 'delta',
    mode,
    partition_by: partitions,
    options: Object.fromEntries(options),
  };
}

function refuseRealTables({ id, values }: JobNode): void {
  const real = queriesIn(values)
    .flatMap((query) => tablesRead(query).tables)
    .find((parts) => parts.length > 1);
  if (real)
    throw new CompileError(
      `"${id}" reads the real table ${real.join('.')}, which a test may not. Read it with a source node.`,
    );
}
