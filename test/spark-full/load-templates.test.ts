import { expect, test } from 'vitest';
import { lintJob } from '../../core/diagnostics/lint-job';
import { fromTemplate } from '../../core/edit/templates';
import { diskFiles } from '../../runner/system/disk-files';
import { startPostgres } from '../support/postgres';
import { readRows, runJob, scratchFolder } from '../support/spark';

async function newJob(key: string): Promise<string> {
  const { job, data } = fromTemplate(key, 'mine');
  const folder = scratchFolder({ ...data, 'new.job.json': job });
  expect((await lintJob(job, diskFiles(folder))).problems).toEqual([]);
  return folder;
}

test('the template of a landing folder loads its files, and names each row’s', async () => {
  const folder = await newJob('landing');
  expect(await runJob(folder, 'new.job.json')).toMatchObject({ error: null, marks: [{ text: '2 files' }] });
  const rows = await readRows('delta', `${folder}/out/mine/orders`);
  expect(rows.map(({ id, source_file }) => `${id} ${String(source_file).slice(-6)}`).sort()).toEqual([
    '1 01.csv',
    '2 01.csv',
    '3 01.csv',
    '4 02.csv',
    '5 02.csv',
  ]);
});

test('the template of a dimension opens a version only for what it tracks', async () => {
  const folder = await newJob('dimension');
  expect((await runJob(folder, 'new.job.json')).error).toBeNull();
  const rows = await readRows('delta', `${folder}/out/mine/customers`);
  expect(
    rows.map(({ customer_id, plan, email, is_current }) => [customer_id, plan, email, is_current].join(' ')).sort(),
  ).toEqual([
    '1 basic one@example.com false',
    '1 plus one@example.com true',
    '2 plus second@example.com true',
    '3 basic three@example.com false',
  ]);
});

test('the template of a database table takes what has changed', async ({ onTestFinished }) => {
  const folder = await newJob('database');
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  postgres.query(`CREATE TABLE public.orders (id int, state text, updated_at timestamptz);
    INSERT INTO public.orders VALUES (1, 'new', '2026-01-01 10:00Z'), (2, 'new', '2026-01-01 12:00Z')`);
  const params = { host: '127.0.0.1', port: postgres.port, database: 'postgres', user: 'tester' };
  const run = () => runJob(folder, 'new.job.json', { params, secrets: { DB_PASSWORD: postgres.password } });
  expect(await run()).toMatchObject({ error: null, written: [{ inserted: 2 }] });
  postgres.query("UPDATE public.orders SET state = 'paid', updated_at = '2026-01-02 09:00Z' WHERE id = 1");
  expect(await run()).toMatchObject({ error: null, written: [{ rows: 1, updated: 1 }] });
});
