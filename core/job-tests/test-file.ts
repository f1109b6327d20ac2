/** A `*.job.test.json` file: the tests of the `*.job.json` of the same name. */
import * as z from 'zod';
import { hash } from '../analysis/columns/fingerprints';
import { freshId } from '../model/ids';
import { JOB_SUFFIX } from '../model/job';
import { keyTreeAt, parseJson, treeAt, type Span } from '../syntax/json-document';
import type { JsonPath } from '../syntax/json';

export const TEST_SUFFIX = '.job.test.json';
export const TEST_FILE_VERSION = 1;
const MAX_TEST_ROWS = 10_000;

const rows = z.array(z.record(z.string(), z.json())).max(MAX_TEST_ROWS);

const givenRows = z.strictObject({
  schema: z
    .string()
    .optional()
    .describe(
      'The columns and their types, such as "id INT, day DATE". By default the node’s own, or else those of the values.',
    ),
  rows,
});

const expectation = z.strictObject({
  rows: rows
    .optional()
    .describe('Only the columns that these rows name are compared. One that a row leaves out is NULL.'),
  ordered: z.boolean().optional().describe('Whether the order of the rows counts. By default it does not.'),
  passed: z.boolean().optional().describe('Of a rule, a gate or validate_schema: whether all its checks passed.'),
  failed_count: z
    .int()
    .min(0)
    .optional()
    .describe('Of a rule, a check or a gate: its failed count. Of validate_schema: its offending rows.'),
});

const jobTest = z.strictObject({
  name: z.string().min(1),
  params: z.record(z.string(), z.json()).optional().describe('The parameters’ values.'),
  sources: z
    .record(z.string(), z.union([rows, givenRows]))
    .describe('The rows of each source, by its id. No real source is read.'),
  destinations: z
    .record(z.string(), z.union([rows, givenRows]))
    .optional()
    .describe(
      'The rows that a destination holds before the run, by its id. Its expected rows are then those that it holds afterwards.',
    ),
  expect: z
    .record(z.string(), z.union([rows, expectation]))
    .optional()
    .describe('What must come out of nodes, by their ids or by id.port. No real destination is written.'),
  status: z.enum(['succeeded', 'failed', 'skipped']).optional().describe('How the whole run must end.'),
  error: z.string().optional().describe('Text that the error of a failed run must contain.'),
});

export const testFile = z.strictObject({
  $schema: z.string().optional(),
  version: z.int().max(TEST_FILE_VERSION, 'A newer Jobgraph wrote this file. Update Jobgraph to use it.').optional(),
  tests: z.array(jobTest),
});

export type JobTest = z.infer<typeof jobTest>;
export type Expectation = z.infer<typeof expectation>;
export type GivenRows = z.infer<typeof givenRows>;
export type Rows = z.infer<typeof rows>;

export interface ParsedTests {
  tests: JobTest[];
  /** Why the file cannot be used. It has no tests then. */
  fault?: Span & { message: string };
  /** Where the value at a path is written, or the nearest thing to it. */
  spanOf(path: JsonPath): Span;
}

export const jobFileOf = (file: string): string => file.slice(0, -TEST_SUFFIX.length) + JOB_SUFFIX;

export const testFileOf = (job: string): string => job.replace(/\.job\.json$/i, TEST_SUFFIX);

export function parseTests(text: string): ParsedTests {
  const { value, tree, syntaxErrors } = parseJson(text);
  const spanOf = (path: JsonPath): Span => {
    const found = keyTreeAt(tree, path) ?? treeAt(tree, path);
    return found
      ? { offset: found.offset, length: found.length }
      : path.length > 0
        ? spanOf(path.slice(0, -1))
        : { offset: 0, length: 0 };
  };
  if (syntaxErrors[0]) return { tests: [], fault: syntaxErrors[0], spanOf };
  const parsed = testFile.safeParse(value ?? { tests: [] });
  const issue = parsed.error?.issues[0];
  if (!issue) return { tests: parsed.data?.tests ?? [], spanOf };
  const path = issue.path.filter((key) => typeof key !== 'symbol');
  const message =
    issue.code === 'invalid_union'
      ? 'Give a list of rows, or an object with "rows" and its other fields.'
      : issue.message;
  return { tests: [], fault: { ...spanOf(path), message: `${path.join('.') || 'The file'}: ${message}` }, spanOf };
}

/** Ids that stay with their tests as others come and go. Tests of one name are told apart by what they say. */
export function testIds(tests: readonly JobTest[]): string[] {
  const taken = new Set<string>();
  return tests.map((test) => {
    const isShared = tests.some((other) => other !== test && other.name === test.name);
    const id = freshId(hash(JSON.stringify(isShared ? test : test.name)), taken);
    taken.add(id);
    return id;
  });
}

export function givenTo(id: string, all: JobTest['sources'] = {}): GivenRows | undefined {
  const given = Object.hasOwn(all, id) ? all[id] : undefined;
  return Array.isArray(given) ? { rows: given } : given;
}

export function expectationsOf(test: JobTest): [string, Expectation][] {
  return Object.entries(test.expect ?? {}).map(([node, expected]) => [
    node,
    Array.isArray(expected) ? { rows: expected } : expected,
  ]);
}
