/** The recipes for Airflow and Databricks are followed in airflow.test.ts and catalog.test.ts. */
import { test, vi } from 'vitest';
import { followPage } from '../support/follow-page';
import { warehouseFor } from '../support/pipelines';
import { startPostgres } from '../support/postgres';

test('the tutorial gives the rows that it shows', () =>
  followPage('tutorial.md', { replace: { '"lake"': JSON.stringify(warehouseFor('classic')) } }));

test.each(['bad-rows', 'new-data', 'history', 'python-step'])('the recipe %s gives the rows that it shows', (name) =>
  followPage(`recipes/${name}.md`),
);

test('the recipe for a database gives the rows that it shows', async ({ onTestFinished }) => {
  const postgres = await startPostgres();
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await postgres.stop();
  });
  vi.stubEnv('DB_PASSWORD', postgres.password);
  await followPage('recipes/database.md', {
    replace: { localhost: '127.0.0.1', 5432: String(postgres.port), '"etl"': '"tester"', '"shop"': '"postgres"' },
    programs: { psql: (args) => postgres.query(args.at(-1)!).join('\n') },
  });
});
