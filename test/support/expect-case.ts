/** Runs a case of test/cases, and holds it to its expected.json. */
import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { describeFailure } from '../../cli/print-run';
import { withoutUndefined, type JsonObject } from '../../core/syntax/json';
import { daysOf, type Case } from './cases';
import { sortedRows, writtenRows } from './jobs';
import { runJob, scratchFolder, type Engine, type TestOptions } from './spark';

const OUTCOME_COLUMNS = ['rule_type', 'target', 'passed', 'failed_count', 'severity', 'metric_value'];

const comparable = (row: JsonObject): JsonObject =>
  'rule_type' in row ? withoutUndefined(Object.fromEntries(OUTCOME_COLUMNS.map((name) => [name, row[name]]))) : row;

/** `edit` changes the text of each job first. */
export async function expectCase(
  example: Case,
  on: Engine | TestOptions,
  edit = (text: string) => text,
): Promise<void> {
  const { expected, params } = example;
  const options = typeof on === 'string' ? { on } : on;
  const folder = scratchFolder({});
  cpSync(example.folder, folder, { recursive: true });
  const copyOver = (name: string, place: string): void => {
    if (existsSync(path.join(folder, name))) cpSync(path.join(example.folder, name), place, { recursive: true });
  };
  copyOver('before', path.join(folder, 'out'));

  const results = [];
  for (const [day, texts] of (await daysOf(example)).entries()) {
    copyOver(`day-${day + 1}`, folder);
    for (const text of texts) results.push(await runJob(folder, JSON.parse(edit(text)), { ...options, params }));
  }

  const errors = results.flatMap(({ error }) => (error ? describeFailure('job', error) : [])).join('\n');
  expect(errors).not.toMatch(/\tat |Traceback|java\.lang/);
  if (expected.or_error && errors.includes(expected.or_error)) {
    expect(results.filter(({ error }) => error).flatMap(({ written }) => written)).toEqual([]);
    return;
  }
  const statuses = results.map(({ status }) => status);
  expect(statuses, errors).toEqual([expected.status].flat());
  if (statuses.includes('failed')) {
    expect(expected.message, `expected.json must name the cause of: ${errors}`).toBeTruthy();
    expect(errors).toContain(expected.message);
  }
  for (const [output, rows] of Object.entries(expected.outputs)) {
    const written = writtenRows(folder, output);
    expect(written && sortedRows(written.map(comparable)), output).toEqual(sortedRows(rows));
  }
  expect(expected.absent.filter((name) => existsSync(path.join(folder, name)))).toEqual([]);
}
