import { expect } from 'vitest';
import { eventually, focusArrives, test } from '../support/page';
import { openPipeline } from '../support/pipeline-editor';

test('steps are added, renamed, moved and deleted, and the settings tell the schedule', async ({ editor }) => {
  const { page, button, box, card, steps } = await openPipeline(editor, {
    steps: [
      { id: 'raw', layer: 'bronze', type: 'sql', query: 'SELECT 1 AS id', table: 'orders' },
      {
        id: 'clean',
        layer: 'silver',
        type: 'sql',
        query: 'SELECT * FROM bronze.orders',
        table: 'orders',
        after: ['raw'],
      },
    ],
  });
  const outline = async (): Promise<string[]> => (await steps()).map(({ id, layer }) => `${id} ${layer}`);
  await card('clean').getByText('bronze.orders', { exact: true }).waitFor();

  await button('Add a SQL step to Silver').click();
  await box('Query').pressSequentially('SELECT id FROM bro');
  await editor.webview.getByRole('option', { name: /bronze.orders/ }).click();
  await box('Target table').pressSequentially('orders');
  await (await page.openPanel('Issues')).getByText('duplicate-table').waitFor();
  await box('Target table').pressSequentially('2');
  await card('sql').click();
  await card('sql').press('Alt+ArrowUp');
  await eventually(outline).toEqual(['raw bronze', 'sql silver', 'clean silver']);
  await focusArrives(card('sql'));
  await page.press('Alt+ArrowRight');
  await eventually(outline).toEqual(['raw bronze', 'clean silver', 'sql gold']);
  expect.soft((await steps())[2]).toMatchObject({ query: 'SELECT id FROM bronze.orders', table: 'orders2' });
  await focusArrives(card('sql'));
  await page.press('Delete');
  await eventually(outline).toEqual(['raw bronze', 'clean silver']);
  await page.press('ControlOrMeta+z');
  await eventually(outline).toEqual(['raw bronze', 'clean silver', 'sql gold']);

  await card('raw').click();
  await card('raw').press('Alt+ArrowRight');
  await editor.webview.getByText('no longer writes bronze.orders, which is still read by').waitFor();
  await page.press('ControlOrMeta+z');
  await eventually(outline).toEqual(['raw bronze', 'clean silver', 'sql gold']);

  await editor.command('jobgraph.reveal', editor.uri(page.file), 'raw', ['id']);
  await box('Id').getByText('raw').waitFor();
  await focusArrives(box('Id'));
  await box('Id').pressSequentially('_in');
  await eventually(async () => (await steps())[1]?.after).toEqual(['raw_in']);

  await button('No schedule').click();
  await box('Schedule: Cron').pressSequentially('30 6 * * 1');
  const times = page.inspector.getByRole('list', { name: 'Next times' }).getByRole('listitem');
  await eventually(() => times.allInnerTexts()).toEqual(Array(3).fill(expect.stringMatching(/^Monday.*06:30$/)));
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
});

test('alerts, a maintenance step and sets of parameters have their forms', async ({ editor }) => {
  const { page, button, box, card, steps } = await openPipeline(editor, {
    steps: [
      { id: 'raw', layer: 'bronze', type: 'sql', query: 'SELECT 1', table: '{n}', for_each: [{ n: 'a' }, { n: 'b' }] },
    ],
  });
  await card('raw').getByText('bronze.a, bronze.b').waitFor();
  await card('raw').click();
  await page.inspector.getByText('For each', { exact: true }).waitFor();

  await button('Add a Maintain step to Silver').click();
  await page.inspector.getByRole('checkbox', { name: 'Vacuum' }).click();
  await eventually(async () => (await steps())[1]).toMatchObject({ type: 'maintain', vacuum: false });

  await button('No schedule').click();
  await box('Alerts: Webhook').pressSequentially('https://example.com/a');
  await (await page.openPanel('Issues')).getByText('alerts · invalid-alerts').waitFor();
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
});
