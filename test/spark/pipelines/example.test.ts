import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { linked } from '../../support/jobs';
import { pipelineProject, statusesOf, tableLines } from '../../support/pipelines';
import { describeInMatrix, testRunner, writeFiles } from '../../support/spark';

const TABLES = ['bronze.orders', 'silver.orders', 'gold.daily_revenue'];

describeInMatrix('the example', (on) => {
  test('runs, and a reprocess replaces exactly its day', async () => {
    const project = await pipelineProject(on);
    cpSync('examples/sales', project.folder, { recursive: true });
    project.write(JSON.parse(readFileSync('examples/sales/sales.pipeline.json', 'utf8')).steps);

    const first = await project.run();
    expect(first.error).toBeNull();
    expect(statusesOf(first)).toEqual({ ingest: 'succeeded', clean: 'succeeded', revenue: 'succeeded' });
    expect(first.steps.map(({ written }) => written[0]?.rows)).toEqual([6, 5, 3]);
    expect(first.steps[0]?.marks).toMatchObject([{ text: '3 files' }]);
    expect(first.log).toContain('Writing gold.daily_revenue, from orders of at least 10.0');
    expect(first.log).not.toMatch(/Exception|^\s+at /m);

    // The job now drops rows of every day, and another file has come, but only what was loaded of day 2 is asked for.
    const job = JSON.parse(readFileSync('examples/sales/ingest.job.json', 'utf8'));
    const [source, destination] = job.nodes;
    const nodes = linked(
      source,
      { id: 'small', type: 'filter', condition: 'amount < 20' },
      { ...destination, input: 'small' },
    );
    writeFiles(project.folder, {
      'ingest.job.json': { version: 1, nodes },
      'landing/late.csv': 'id;ordered_on;state;amount\n6;2026-01-02;BA;12,25\n',
    });
    const again = await project.run({ period: { from: '2026-01-02', to: '2026-01-02' } });
    expect(again.error).toBeNull();
    expect(again.steps[0]?.marks).toEqual(first.steps[0]?.marks);
    const [bronze, silver, gold] = (await tableLines(on, ...TABLES)).map((lines) =>
      lines.map((line) => line.replace(/[\d.]+$/, (amount) => String(Number(amount)))),
    );
    const orders = ['1 2026-01-01 SP 120.5', '2 2026-01-01 RJ 80', '4 2026-01-02 MG 5', '5 2026-01-03 RJ 310'];
    expect(bronze).toEqual(orders);
    expect(silver).toEqual(orders);
    expect(gold).toEqual(['2026-01-01 2 200.5', '2026-01-03 1 310']);

    const previewOf = (node: string) => testRunner.preview({ file: project.file, node });
    expect(await previewOf('Gold.daily_revenue')).toMatchObject({
      preview: { rows: expect.arrayContaining([['2026-01-03', 1, expect.anything()]]) },
    });
    expect(await previewOf('gold.none')).toMatchObject({
      error: { message: expect.stringContaining('not exist yet') },
    });
    expect(await previewOf('revenue')).toMatchObject({
      error: { message: expect.stringContaining('gold.daily_revenue') },
    });
  });
});
