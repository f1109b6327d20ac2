import path from 'node:path';
import { startsFlow, hasOutput, hasPort } from '../../core/catalog/ports';
import { lineAt } from '../../core/syntax/json-document';
import { compareRows } from '../../core/job-tests/compare-rows';
import type { TestFailure, TestResult } from '../../core/job-tests/results';
import { expectationsOf, jobFileOf, parseTests, type Expectation, type JobTest } from '../../core/job-tests/test-file';
import { lintJob, type LintedJob } from '../../core/diagnostics/lint-job';
import { upstreamProblems } from '../../core/diagnostics/upstream-problems';
import { withPipelineParams } from '../../core/pipeline/compile-step';
import { failureOf, PlainError, type RunFailure } from '../../core/run/failure';
import { paramNamesOf, refuseUnknownParams } from '../../core/params/job-params';
import type { RunResult } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { diskFiles } from '../system/disk-files';
import { refuseProblems } from '../jobs/prepare';
import { readDocumentText } from '../system/read-text';
import type { Runner } from '../runner';
import type { Observer } from '../system/observer';
import { executeTest, testLease, type Executed } from './execute-test';
import { Graph } from '../../core/model/graph';

/** The `field` of the runtime's errors about the rows that a test gives. */
const GIVEN_ROWS = 'given_rows';

export interface TestsRequest {
  /** A `*.job.test.json`. */
  file: string;
  /** The editor's texts, which need not be saved. */
  text?: string;
  jobText?: string;
  /** The places of the tests to run. By default, all. */
  only?: number[];
}

/** It never rejects: a file that cannot be used gives one result, which has errored. */
export async function runJobTests(
  runner: Runner,
  request: TestsRequest,
  observer: Observer = {},
): Promise<TestResult[]> {
  const file = path.resolve(request.file);
  const folder = path.dirname(file);
  const read = (name: string): Promise<string> =>
    readDocumentText(name).catch(() =>
      Promise.reject(
        new PlainError('config', `${name} cannot be read. A test file lies beside the job of the same name.`),
      ),
    );
  try {
    const text = request.text ?? (await read(file));
    const { tests, fault } = parseTests(text);
    if (fault) throw new PlainError('config', `Line ${lineAt(text, fault.offset)}: ${fault.message}`);
    const linted = await lintJob(request.jobText ?? (await read(jobFileOf(file))), diskFiles(folder), { folder });
    const lease = await testLease(runner, folder);
    const results: TestResult[] = [];
    for (const [index, test] of tests.entries()) {
      if (!request.only || request.only.includes(index))
        results.push({ index, name: test.name, ...(await runTest(lease, linted, test, observer)) });
    }
    await lease.release();
    return results;
  } catch (error) {
    return [
      {
        index: -1,
        name: path.basename(file),
        status: 'errored',
        seconds: 0,
        failures: [{ message: failureOf(error).message }],
      },
    ];
  }
}

async function runTest(
  lease: Lease,
  linted: LintedJob,
  test: JobTest,
  observer: Observer,
): Promise<Omit<TestResult, 'index' | 'name'>> {
  const job = withPipelineParams(linted.job);
  const expectations = expectationsOf(test);
  const graph = new Graph(job.nodes);
  const typeOf = (link: string): string | undefined => {
    const { node, port } = graph.output(link) ?? {};
    return node && (port === undefined || hasPort(node.type, port)) ? node.type : undefined;
  };
  const isSource = (id?: string | null): boolean => job.nodes.some((node) => node.id === id && startsFlow(node));
  const isWritten = (id: string): boolean => !hasOutput(typeOf(id) ?? '');
  const inspected = expectations.flatMap(([id, { rows }]) => (rows && !isWritten(id) ? [id] : []));
  const status = test.status ?? (test.error === undefined ? undefined : 'failed');
  const needsRun =
    status !== undefined ||
    expectations.some(([id, expected]) => isWritten(id) || (expected.passed ?? expected.failed_count) !== undefined);
  try {
    const stray = [
      ...expectations.map(([id]) => id).filter((id) => !typeOf(id)),
      ...Object.keys(test.sources).filter((id) => !isSource(id)),
    ];
    if (stray.length > 0)
      throw new PlainError(
        'config',
        `The job has no such node, port or source: ${stray.join(', ')}. Correct the test.`,
      );
    const notDestination = Object.keys(test.destinations ?? {}).find((id) => typeOf(id) !== 'destination');
    if (notDestination !== undefined)
      throw new PlainError('config', `The job has no destination "${notDestination}". Correct "destinations".`);
    if (!needsRun && inspected.length === 0)
      throw new PlainError('config', 'The test expects nothing. Give it "expect" or "status".');
    refuseUnknownParams(Object.keys(test.params ?? {}), paramNamesOf(job));
    refuseProblems(linted, needsRun ? linted.problems : inspected.flatMap((id) => upstreamProblems(linted, id)), true);
  } catch (error) {
    return { status: 'errored', seconds: 0, failures: [{ message: failureOf(error).message }] };
  }

  const looked = inspected.length > 0 ? await executeTest(lease, job, test, inspected, observer) : undefined;
  const ran = needsRun ? await executeTest(lease, job, test, undefined, observer) : undefined;
  const results = [looked, ran].flatMap((executed) => executed?.result ?? []);
  const seconds = results.reduce((sum, result) => sum + result.seconds, 0);
  if (results.some((result) => result.status === 'cancelled')) return { status: 'cancelled', seconds, failures: [] };
  // A fault in the test's own rows must not pass for a failure that the test expects. A source can have no other.
  const isOfTest = ({ node, field }: RunFailure): boolean => isSource(node) || field === GIVEN_ROWS;
  const broken = results.find(
    (result) => result.error && (result.error.kind !== 'job' || result === looked?.result || isOfTest(result.error)),
  );
  if (broken) return { status: 'errored', seconds, failures: [{ message: errorText(broken) }] };

  const wrongEnd = ran && endMismatch(ran.result, status ?? 'succeeded', test.error);
  const failures = wrongEnd
    ? [wrongEnd]
    : expectations.flatMap(([node, expected]) =>
        judge(node, expected, isWritten(node) ? ran : looked, ran?.result).map((failure) => ({ ...failure, node })),
      );
  return { status: failures.length > 0 ? 'failed' : 'passed', seconds, failures };
}

const errorText = ({ error, reason }: RunResult): string =>
  error ? `${error.node ? `${error.node}: ` : ''}${error.message}` : (reason ?? '');

function endMismatch(result: RunResult, status: string, words: string | undefined): TestFailure | undefined {
  if (result.status !== status)
    return { message: `The run’s status is ${result.status}, not ${status}. ${errorText(result)}`.trim() };
  if (words === undefined || errorText(result).includes(words)) return undefined;
  return { message: 'The run failed for another reason.', expected: words, actual: errorText(result) };
}

function judge(
  node: string,
  expected: Expectation,
  executed: Executed | undefined,
  run: RunResult | undefined,
): TestFailure[] {
  const failures: (TestFailure | undefined)[] = [];
  const rows = executed?.tables.get(node);
  if (expected.rows && rows) failures.push(compareRows(expected.rows, rows, expected.ordered === true));
  if (expected.rows?.length && !rows) failures.push({ message: 'It got no rows: the run did not reach it.' });

  const outcomes = [
    ...(run?.rules ?? []).filter((event) => event.node === node),
    ...(run?.offenders ?? [])
      .filter((event) => event.node === node)
      .map(({ rows: count }) => ({ passed: count === 0, failedCount: count })),
  ];
  const actual = {
    passed: outcomes.every(({ passed }) => passed),
    failed_count: outcomes.reduce((sum, { failedCount }) => sum + failedCount, 0),
  };
  for (const key of ['passed', 'failed_count'] as const) {
    if (expected[key] === undefined) continue;
    if (outcomes.length === 0)
      return [{ message: `It has no "${key}": it is not a rule, or the run did not reach it.` }];
    if (expected[key] !== actual[key]) failures.push({ message: `"${key}" is ${actual[key]}, not ${expected[key]}.` });
  }
  return failures.filter((failure) => failure !== undefined);
}
