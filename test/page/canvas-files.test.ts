import { expect } from 'vitest';
import { JOINED_JOB, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/page';
import { window } from '../support/page-vscode';

test('while the text is broken the last good graph stays, read-only, and points to the error', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'broken.job.json', JOINED_JOB);
  const good = await canvas.text();
  const broken = good.replace('"qty > 1"', '"qty > 1');
  const line = good.split('\n').findIndex((text) => text.includes('qty > 1')) + 1;
  const alert = canvas.view.locator('.banner');

  await editor.write({ 'broken.job.json': broken });
  await alert.getByText(`Line ${line}:`).waitFor();
  expect(await canvas.nodes.count()).toBe(6);
  await editor.drag(canvas.node('once'), await canvas.pointAt(0.35, 0.7));
  await canvas.select('big');
  await canvas.press('Delete', 'ControlOrMeta+d', 'Shift+ControlOrMeta+l');
  await canvas.paletteItem('Filter').click({ force: true });
  expect(await canvas.action('Delete').count()).toBe(0);

  await alert.getByRole('button', { name: `Go to line ${line}` }).click();
  await eventually(() => window.showTextDocument.mock.lastCall?.[1].selection.start.line).toBe(line - 1);
  expect(await canvas.text()).toBe(broken);

  await editor.write({ 'broken.job.json': good.replace('"version": 1', '"version": 2') });
  await alert.getByText('A newer Jobgraph').waitFor();
  await editor.write({ 'broken.job.json': good });
  await alert.waitFor({ state: 'detached' });
  await canvas.select('out');
  await canvas.action('Delete').waitFor();
});

test('what the canvas does not know is shown and kept, and text stays text', async ({ editor }) => {
  const markup = '<img src=x><b>bold</b>';
  const text = `{\r
\t// Ours.\r
\t"version": 1, "owner": "finance",\r
\t"nodes": [\r
\t\t{ "id": "a", "type": "source", "format": "csv", "path": "a.csv", "label": "${markup}" },\r
\t\t{ "id": "odd \\"one\\"", "type": "teleport", "input": "a", "speed": 1.50 },\r
\t\t{ "id": "b", "type": "distinct", "input": "odd \\"one\\"", "colour": "red" },\r
\t\t{ "id": "b", "type": "limit" },\r
\t\t{ "id": "memo", "type": "note", "text": "${markup}" }\r
\t]\r
}\r
`;
  const canvas = await openCanvas(editor, 'odd.job.json', text);
  await canvas.nodes.filter({ hasText: 'teleport' }).getByText('Unknown type').waitFor();
  await eventually(() => canvas.view.locator('.react-flow__edge').count()).toBe(2);
  expect(await canvas.nodes.count()).toBe(5);
  expect(await canvas.node('a').locator('.card-title').textContent()).toBe(markup);
  expect(await canvas.node('memo').locator('.card-summary').textContent()).toBe(markup);
  expect(await canvas.view.locator('img, b').count()).toBe(0);

  const policy = await canvas.view.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content');
  expect(policy).toMatch(/^default-src 'none'; script-src 'nonce-[\w-]+';/);
  expect(policy).not.toMatch(/unsafe|connect-src|img-src/);

  await canvas.select('b');
  await canvas.action('Mute').click();
  await eventually(() => canvas.text()).toBe(text.replace('"red" }', '"red", "muted": true }'));
});
