/** Job tests that give a destination's rows before the run. */
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { runJobTests } from '../../runner/job-tests/run-tests';
import { scratchFolder, testRunner } from '../support/spark';

const CHANGES = {
  id: 'changes',
  type: 'source',
  format: 'csv',
  path: 'landing',
  schema: 'id INT, city STRING, at DATE, gone BOOLEAN',
  incremental: { by: 'file' },
  file_column: 'file',
};
const KEYED = { merge_keys: ['id'], sequence_by: 'at', delete_when: 'gone', columns: ['id', 'city', 'at'] };
const row = (id: number, city: string, day: number, more: JsonObject = {}) => ({
  id,
  city,
  at: `2026-01-0${day}`,
  ...more,
});
const valid = (from: number, to?: number) => ({
  valid_from: `2026-01-0${from}`,
  valid_to: to ? `2026-01-0${to}` : null,
  is_current: !to,
});

/** Each test's status and failures. */
async function outcomes(destination: JsonObject, ...tests: JsonObject[]): Promise<string[]> {
  const out = { id: 'out', type: 'destination', input: 'changes', format: 'iceberg', path: 'lake.out', ...destination };
  const folder = scratchFolder({
    'a.job.json': { version: 1, nodes: [CHANGES, out] },
    'a.job.test.json': { version: 1, tests: tests.map((each, index) => ({ name: `test ${index}`, ...each })) },
  });
  const results = await runJobTests(testRunner, { file: `${folder}/a.job.test.json` });
  expect(readdirSync(folder)).toEqual(['a.job.json', 'a.job.test.json']);
  return results.map(({ status, failures }) => [status, ...failures.map(({ message }) => message)].join(': '));
}

test('a merge updates, deletes, inserts and ignores what is late, in a table of the given rows', async () => {
  const before = [row(1, 'Faro', 2, { note: 'kept' }), row(2, 'Faro', 2), row(3, 'Faro', 2), row(4, 'Faro', 2)];
  const changes = [row(1, 'Beja', 3), row(2, 'Beja', 1), row(3, 'Faro', 3, { gone: true }), row(5, 'Beja', 3)];
  const after = [row(1, 'Beja', 3, { note: 'kept' }), row(2, 'Faro', 2), row(4, 'Faro', 2), row(5, 'Beja', 3)];
  expect(
    await outcomes(
      { mode: 'merge', ...KEYED },
      { sources: { changes }, destinations: { out: before }, expect: { out: after } },
      { sources: { changes }, destinations: { out: [{ id: 1, at: 'soon' }] }, status: 'failed' },
      { sources: { changes }, destinations: { changes: [] }, status: 'succeeded' },
    ),
  ).toEqual([
    'passed',
    expect.stringMatching(/^errored: .*"at": "soon" in the rows of "out" does not fit/),
    expect.stringMatching(/^errored: The job has no destination "changes"/),
  ]);
});

test('a history closes the version that it was given', async () => {
  const destinations = { out: [row(1, 'Faro', 1, valid(1))] };
  const out = [row(1, 'Faro', 1, valid(1, 3)), row(1, 'Beja', 3, valid(3))];
  const sources = { changes: [row(1, 'Beja', 3)] };
  expect(await outcomes({ mode: 'history', ...KEYED }, { sources, destinations, expect: { out } })).toEqual(['passed']);
});

test('an append keeps the given rows, and a run that is refused leaves them', async () => {
  const sources = { changes: [row(2, 'Beja', 3, { file: 'b.csv' })] };
  const narrow = { schema: 'id INT', rows: [{ id: 1 }] };
  expect(
    await outcomes(
      { mode: 'append' },
      { sources, destinations: { out: [{ id: 1 }] }, expect: { out: [{ id: 2, file: 'b.csv' }] } },
      { sources, destinations: { out: narrow }, error: 'mergeSchema', expect: { out: narrow.rows } },
    ),
  ).toEqual([expect.stringMatching(/^failed: [^]*Unexpected \(1\):\n {2}\{ "id": 1/), 'passed']);
});
