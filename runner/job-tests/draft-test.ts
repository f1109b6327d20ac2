import * as z from 'zod';
import { upstreamProblems } from '../../core/diagnostics/upstream-problems';
import { editsFor } from '../../core/edit/edits';
import { freshId } from '../../core/model/ids';
import { applyTextEdits } from '../../core/edit/pieces';
import { printJob } from '../../core/syntax/print-json';
import { startsFlow } from '../../core/catalog/ports';
import { Graph } from '../../core/model/graph';
import { withoutUndefined, type Json, type JsonObject } from '../../core/syntax/json';
import { guessValue } from '../../core/model/param-text';
import { unmute } from '../../core/model/unmute';
import { binaryLiteral } from '../../core/job-tests/compare-rows';
import type { DraftedTest } from '../../core/job-tests/results';
import { parseTests, TEST_FILE_VERSION, type JobTest, type Rows } from '../../core/job-tests/test-file';
import { withPipelineParams } from '../../core/pipeline/compile-step';
import { table, type Table } from '../../core/run/events';
import { failureOf, PlainError } from '../../core/run/failure';
import { paramNamesOf } from '../../core/params/job-params';
import { secretParamsOf } from '../../core/params/secret-params';
import { nodePython } from '../../core/metamodel/node-writer';
import { call, type Python } from '../../core/syntax/python';
import { inspectJob } from '../jobs/inspect-job';
import { prepareJob, refuseProblems, type JobRequest, type PreparedJob } from '../jobs/prepare';
import type { Runner } from '../runner';
import type { Observer } from '../system/observer';
import { executeTest, testLease } from './execute-test';

const ROWS_OF_A_SOURCE = 20;

const sourceSample = table.extend({ schema: z.string() });

export interface DraftRequest extends JobRequest {
  node: string;
  /** The job's test file so far; empty where there is none. */
  testsText: string;
}

/** Adds a test that takes the first rows of each source, and expects what the node makes of them today. */
export async function draftTest(runner: Runner, request: DraftRequest, observer: Observer): Promise<DraftedTest> {
  try {
    const { tests, fault } = parseTests(request.testsText);
    if (fault) throw new PlainError('config', `The job’s test file must be mended first. ${fault.message}`);
    const prepared = await prepareJob(request);
    const { active, standIn } = unmute(prepared.job.nodes);
    const graph = new Graph(active);
    const node = graph.from(standIn(request.node));
    const sources: JobTest['sources'] = {};
    for (const { id } of graph.upstreamOf(node ? [node] : []).filter(startsFlow)) {
      refuseProblems(prepared, upstreamProblems(prepared, id), request.force);
      const sample = await sampleOf(runner, prepared, id, request, observer);
      if (!sample) return { status: 'cancelled' };
      sources[id] = { schema: sample.schema, rows: rowsOf(sample) };
    }

    const params = paramsOf(prepared);
    const lease = await testLease(runner, prepared.folder);
    const { result, tables } = await executeTest(
      lease,
      withPipelineParams(prepared.job),
      { sources, params },
      [request.node],
      observer,
    );
    await lease.release();
    const rows = tables.get(request.node);
    if (!rows) return result.error ? { status: 'failed', error: result.error } : { status: 'cancelled' };

    const name = freshId(request.node, new Set(tests.map((test) => test.name)));
    const test = withoutUndefined({
      name,
      params: Object.keys(params).length > 0 ? params : undefined,
      sources: sources as Json,
      expect: { [request.node]: rowsOf(rows) as Json },
    });
    return { status: 'succeeded', text: withTest(request.testsText, tests.length, test), index: tests.length };
  } catch (error) {
    return { status: 'failed', error: failureOf(error) };
  }
}

/** Undefined if it was cancelled. */
async function sampleOf(
  runner: Runner,
  job: PreparedJob,
  source: string,
  { secrets }: JobRequest,
  observer: Observer,
): Promise<z.infer<typeof sourceSample> | undefined> {
  const lease = runner.lease(job.cluster, { secrets });
  const statement = (id: string, frame: string): Python =>
    call('jg.report_sample_of', [nodePython(id), frame, String(ROWS_OF_A_SOURCE)]);
  const { result, values } = await inspectJob(lease, job, { nodes: [source], statement }, observer);
  const error = (await lease.release(observer)).error ?? result.error;
  if (error) throw new PlainError(error.kind, error.message, error);
  if (result.status === 'cancelled') return undefined;
  if (!values.has(source))
    throw new PlainError('job', `${source} has no rows: a skip_if_false leaves it out. Change the parameters.`);
  return sourceSample.parse(values.get(source));
}

function rowsOf({ columns, rows }: Table): Rows {
  const written = (value: Json, type: string): Json =>
    type === 'binary' && typeof value === 'string' ? binaryLiteral(value) : value;
  return rows.map((row) =>
    Object.fromEntries(columns.map(({ name, type }, index) => [name, written(row[index] ?? null, type)])),
  ) as Rows;
}

/** The values that the preview ran with, but for secrets: a test file goes into git. */
function paramsOf({ job, params, paramTexts }: PreparedJob): NonNullable<JobTest['params']> {
  const typed = Object.entries(paramTexts).map(([name, text]): [string, Json] => {
    const declared = job.params.find((param) => param.name === name);
    return [name, (declared?.type ?? declared?.default) === undefined ? guessValue(text) : text];
  });
  const [known, isSecret] = [paramNamesOf(job), secretParamsOf(job)];
  const kept = [...Object.entries(params), ...typed].filter(([name]) => known.has(name) && !isSecret(name));
  return Object.fromEntries(kept) as NonNullable<JobTest['params']>;
}

function withTest(text: string, index: number, test: JsonObject): string {
  if (text.trim() === '') return printJob({ version: TEST_FILE_VERSION, tests: [test] });
  const result = editsFor(text, [{ kind: 'insert', path: ['tests', index], value: test }]);
  if (!result.ok) throw new PlainError('config', result.reason);
  return applyTextEdits(text, result.edits);
}
