import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lintJob } from '../../core/diagnostics/lint-job';
import { diskFiles } from '../../runner/system/disk-files';
import { project } from '../spark/runner/jobs';
import { jsonDestination, jsonLines, jsonSource, linked } from '../support/jobs';
import { describeOnEngines, runJob, testRunner } from '../support/spark';

const day = (number: number): string => new Date(Date.UTC(2026, 0, number)).toISOString().slice(0, 10);

// Only the last rows break some patterns, where no preview would see it.
const ROWS = Array.from({ length: 1_200 }, (_, at) => ({
  id: at + 1,
  status: ['paid', "won't", 'void'][at % 3],
  region: at === 1_199 ? 'rare' : ['north', 'south'][at % 2],
  'e.mail': at % 7 === 0 ? null : `user${at % 500}@example.com`,
  sku: at === 1_199 ? null : `AB.${String(at % 300).padStart(4, '0')}`,
  rating: (at % 5) + 1,
  amount: at === 1_199 ? -1 : at * 7.31,
  ratio: at === 1_199 ? 'NaN' : at % 9,
  ordered: day(at % 50),
  shipped: at % 4 === 0 ? null : day((at % 50) + (at % 3)),
  note: at % 2 === 0 ? null : ['{day}', 'x'][at % 4 === 1 ? 0 : 1],
  more: at % 2 === 0 ? null : { a: 1 },
}));
const SCHEMA = `id BIGINT, status STRING, region STRING, \`e.mail\` STRING, sku STRING, rating INT, amount DECIMAL(9,2),
  ratio DOUBLE, ordered DATE, shipped DATE, note STRING, more MAP<STRING, INT>`;

describeOnEngines('suggested rules', (on) => {
  test('come from all the rows, lint clean, and hold when run as a check', async () => {
    const source = jsonSource('orders', { schema: SCHEMA });
    const few = { id: 'few', type: 'limit', input: 'orders', count: 99 };
    const job = { version: 1, nodes: [...linked(source, jsonDestination('out')), few] };
    const folder = await project(on, { 'orders.json': jsonLines(ROWS), 'a.job.json': job });
    const file = path.join(folder, 'a.job.json');
    const found = await testRunner.suggest({ file, node: 'out' });
    if (found.status !== 'succeeded') throw new Error(JSON.stringify(found));
    expect(found.suggestions.map(({ claim }) => claim)).toEqual([
      ...['id is never NULL', 'id is unique', 'status is never NULL', "status is paid, void or won't"],
      ...['region is never NULL', 'e.mail has the format email', String.raw`sku matches ^[A-Z]{2}\.[0-9]{4}$`],
      ...['rating is never NULL', 'rating is from 0 to 5', 'amount is never NULL', 'ratio is never NULL'],
      ...['ordered is never NULL', 'shipped is never before ordered'],
    ]);
    expect(existsSync(path.join(folder, 'out'))).toBe(false);
    if (on === 'connect') return;

    const check = { id: 'ok', type: 'check', max_invalid: 0, rules: found.suggestions.map(({ rule }) => rule) };
    const checked = { version: 1, name: 'checked', nodes: linked(source, check, jsonDestination('out')) };
    expect((await lintJob(JSON.stringify(checked), diskFiles(folder), { folder })).problems).toEqual([]);
    const { error, written } = await runJob(folder, checked);
    expect([error, written[0]?.rows]).toEqual([null, ROWS.length]);
    expect(await testRunner.suggest({ file, node: 'few' })).toMatchObject({ rows: 99, suggestions: [] });
  });
});
