import { expect } from 'vitest';
import { CanvasPage, openCanvas } from '../../support/canvas';
import { eventually, test } from '../../support/editor';
import { clusterItem, runFromPalette } from '../../support/editor-spark';
import { freePort } from '../../support/servers';

const JOB = {
  version: 1,
  name: 'copy',
  nodes: [
    { id: 'rows', type: 'source', format: 'csv', path: 'rows.csv' },
    { id: 'result', type: 'destination', input: 'rows', format: 'json', path: 'out' },
  ],
};

test('New Job makes an empty job, and never replaces one', async ({ editor }) => {
  await editor.write({ 'taken.job.json': JOB });
  await editor.palette('Jobgraph: New Job');
  await editor.pick('Empty job');
  await editor.answer('Name the job', 'taken');
  await editor.page.getByText('A job of this name is here already').first().waitFor();
  await editor.answer('New Job', 'pedidos do mês');
  await new CanvasPage(editor, 'pedidos do mês.job.json').palette.waitFor();
  expect(JSON.parse(await editor.read('pedidos do mês.job.json'))).toEqual({
    version: 1,
    name: 'pedidos do mês',
    nodes: [],
  });
  expect(JSON.parse(await editor.read('taken.job.json'))).toEqual(JOB);
});

test('a missing token, an unreachable cluster and one that has gone each say what to do', async ({ editor }) => {
  const far = { type: 'connect', url: `sc://localhost:${await freePort()}`, token: '${env:FAR_TOKEN}' };
  await editor.write({ 'team/jobgraph.json': { clusters: { far } }, 'team/rows.csv': 'id\n1\n' });
  const canvas = await openCanvas(editor, 'team/copy.job.json', JOB);
  await clusterItem(editor).click();
  await editor.pick('Spark Connect at');
  await eventually(() => clusterItem(editor).innerText()).toMatch(/^Spark: far/);

  await (await runFromPalette(editor)).getByRole('button', { name: 'Set FAR_TOKEN' }).click();
  await editor.answer('FAR_TOKEN', 'a-token-of-some-length');
  await editor.notification('Stored FAR_TOKEN').waitFor();
  expect(await (await runFromPalette(editor)).innerText()).toContain('cannot be reached');
  await canvas.panel.getByRole('button', { name: 'Open jobgraph.json' }).waitFor();

  await editor.write({ 'team/jobgraph.json': {} });
  expect(await (await runFromPalette(editor)).innerText()).toContain('There is no cluster named "far"');
  await eventually(() => clusterItem(editor).getAttribute('aria-label')).toContain('no cluster named far');
});
