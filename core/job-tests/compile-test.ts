/** Compiles a job so that it reads a test's rows, and reports its rows in place of writing them. */
import { queriesIn } from '../catalog/queries';
import { nodePython } from '../metamodel/node-writer';
import { Graph } from '../model/graph';
import type { Job, JobNode } from '../model/job';
import { asList, asObject, asText, isObject, withoutUndefined, type Json, type JsonObject } from '../syntax/json';
import { unmute } from '../model/unmute';
import { compileToPySpark } from '../codegen/compile';
import { CompileError } from '../codegen/compile-error';
import { call, literal, type Python } from '../syntax/python';
import type { Script } from '../codegen/script';
import { tablesRead } from '../syntax/sql/parse';
import type { JobTest } from './test-file';

/** With `nodes`, the script only looks at those. Otherwise it is a whole run, with its rules. */
export function compileTest(job: Job, sources: JobTest['sources'], nodes?: string[]): Script {
  const { active, standIn } = unmute(job.nodes);
  const graph = new Graph(active);
  for (const node of graph.upstreamOf(
    nodes ? nodes.flatMap((id) => graph.from(standIn(id)) ?? []) : graph.destinations,
  ))
    if (!node.muted) refuseRealTables(node);
  const source = (node: JobNode): Python => {
    const given = Object.hasOwn(sources, node.id) ? sources[node.id] : undefined;
    if (!given) throw new CompileError(`The test gives no rows for the source "${node.id}". Add it to "sources".`);
    const { rows, schema = asText(node.values.schema) } = Array.isArray(given)
      ? { rows: given, schema: undefined }
      : given;
    return call('jg.given_rows', ['node', literal(JSON.stringify(rows))], {
      schema: schema ? literal(schema) : undefined,
    });
  };
  const configs = Object.fromEntries(
    Object.entries(job.configs).filter(([, value]) => !asText(value).includes('${env:')),
  );
  return compileToPySpark(
    { ...job, configs, nodes: job.nodes.map((node) => ({ ...node, values: withoutPlaces(node.values) })) },
    {
      standIns: { source, target: 'ReportedTarget' },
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

function refuseRealTables({ id, values }: JobNode): void {
  const real = queriesIn(values)
    .flatMap((query) => tablesRead(query).tables)
    .find((parts) => parts.length > 1);
  if (real)
    throw new CompileError(
      `"${id}" reads the real table ${real.join('.')}, which a test may not. Read it with a source node.`,
    );
}
