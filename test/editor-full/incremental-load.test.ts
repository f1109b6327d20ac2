import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';
import { button } from '../support/run-panel';

test('a landing folder is loaded once, its card and preview follow, and its state is reset', async ({ editor }) => {
  await editor.write({ 'jobgraph.json': clustersFile(), 'landing/a.csv': 'id,city\n1,Faro\n2,Beja\n' });
  const canvas = await openCanvas(editor, 'load.job.json', {
    version: 1,
    name: 'load',
    nodes: [
      { id: 'arrivals', type: 'source', format: 'csv', path: 'landing', incremental: { by: 'file' } },
      { id: 'lake', type: 'destination', input: 'arrivals', format: 'delta', path: 'lake', mode: 'append' },
    ],
  });
  const { panel } = canvas;
  const card = canvas.node('arrivals');
  const dialog = editor.page.locator('.monaco-dialog-box');
  const shows = (text: string | RegExp) => panel.getByText(text).first().waitFor(SPARK);
  const run = async (): Promise<void> => {
    await canvas.openPanel('Run');
    await panel.locator('[data-first-focus][aria-disabled=false]').click();
  };
  const cities = () => panel.getByRole('gridcell', { name: /^(Faro|Beja|Braga)$/ }).allInnerTexts();

  await canvas.select('arrivals');
  await run();
  await shows('Succeeded');
  await card.getByText('1 file').waitFor();
  await run();
  await shows('There is nothing new in landing.');

  await editor.write({ 'landing/b.csv': 'id,city,zone\n3,Braga,north\n' });
  await editor.command('jobgraph.previewNode', editor.uri('load.job.json'), 'arrivals');
  await shows(/The next batch of arrivals: 1 new file/);
  await eventually(cities).toEqual(['Braga']);
  await button(canvas, 'Show the Whole Source').click();
  await eventually(async () => (await cities()).sort(), SPARK.timeout).toEqual(['Beja', 'Braga', 'Faro']);

  await run();
  await button(canvas, 'Allow New Columns').waitFor(SPARK);
  await button(canvas, 'Allow New Columns').click();
  await eventually(async () => (await canvas.values('lake'))?.options).toEqual({ mergeSchema: true });
  await run();
  await shows('Succeeded');
  await card.getByText('2 files').waitFor();
  expect.soft(await editor.accessibilityViolations()).toEqual([]);

  await card.getByText('2 files').click();
  await editor.page.getByRole('option', { name: /arrivals → lake: 2 files/ }).waitFor(SPARK);
  await editor.page.getByRole('option', { name: /Reset…/ }).click();
  await dialog.getByText(/arrivals → lake: 2 files[^]*refused while lake has rows/).waitFor();
  await dialog.getByRole('button', { name: 'Reset' }).click();
  await card.getByText('No state').waitFor(SPARK);

  await run();
  await panel.locator('.run-notice').getByRole('button', { name: 'Full Refresh…' }).click(SPARK);
  await dialog.getByText(/replaces all the rows of:\s*lake/).waitFor();
  await dialog.getByRole('button', { name: 'Full Refresh' }).click();
  await editor.notification('The full refresh of load wrote 3 rows to lake').waitFor(SPARK);
  await card.getByText('2 files').waitFor();
});
