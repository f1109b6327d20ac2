import { expect } from 'vitest';
import { openCanvas } from '../support/canvas';
import { test } from '../support/editor';
import { FILE, invokeTool, play, proposing, TEXT } from '../support/scripted-model';

test('a malformed reply, a failure, a stop and a discard change nothing', async ({ editor }) => {
  const cutOff = { text: '```json\n{ "nodes": [{ "id": ' };
  const limit = proposing('Muted.', { nodes: [{ id: 'big', muted: true }] });
  await play(
    editor,
    cutOff,
    cutOff,
    cutOff,
    { error: 'Quota exceeded.' },
    { text: 'This job <b>joins</b>', hangs: true },
    limit,
    { text: 'The password is yours to move.' },
  );
  const canvas = await openCanvas(editor, FILE, TEXT);
  const panel = await canvas.openPanel('Assistant');
  await panel.getByRole('option', { name: 'Scripted model' }).waitFor({ state: 'attached' });
  await panel.getByRole('textbox', { name: 'Request' }).fill('Change it');
  await panel.getByRole('button', { name: 'Send' }).click();
  await panel.getByText('The model gave no usable change.').waitFor();
  await panel.getByRole('button', { name: 'Ask again' }).click();
  await panel.getByText('Quota exceeded.').waitFor();

  await panel.getByRole('button', { name: 'Explain this job' }).click();
  await panel.getByText('This job <b>').waitFor();
  await panel.getByRole('button', { name: 'Stop' }).click();
  await panel.getByText('Stopped. Nothing was changed.').waitFor();

  await panel.getByRole('button', { name: 'Fix its problems' }).click();
  await canvas.view.getByRole('button', { name: 'Discard' }).click();
  await panel.getByText('Discarded.').waitFor();
  expect(await canvas.text()).toBe(TEXT);
  await play(editor);
});

test('a coding agent can read the catalog, lint a job and ask for its columns', async ({ editor }) => {
  await editor.write({ [FILE]: TEXT });
  const invoke = (name: string, input: object) => invokeTool(editor, name, input);
  expect.soft(await invoke('describe_catalog', { formats: ['kafka'] })).toContain('bootstrap_servers');
  expect
    .soft(await invoke('columns_at_node', { path: FILE, node: 'both' }))
    .toContain('shop int, id int, qty int, city string');
  expect
    .soft(await invoke('lint_job', { path: 'new.job.json', text: TEXT.replace('qty > 1', 'qtty > 1') }))
    .toMatch(/1 error[^]*unknown-column \(line 7, node big/);
  await expect(invoke('lint_job', { path: '../outside.job.json', text: '{}' })).rejects.toThrow('inside the workspace');
}, 30_000);
