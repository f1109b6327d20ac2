import { expect } from 'vitest';
import { JOINED_JOB, openCanvas } from '../support/canvas';
import { eventually, focusArrives, test } from '../support/page';

const MISSPELT = JSON.stringify(JOINED_JOB, null, 2).replace('qty > 1', 'qtty > 1');

test('Ctrl+E lists the issues, which lead to their field and offer their fixes', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'issues.job.json', MISSPELT);
  const issue = canvas.panel.getByRole('listitem').filter({ hasText: 'unknown-column' });

  await canvas.node('big').locator('.card-issues').waitFor();
  await canvas.clickBackground();
  await canvas.pressToFocus('ControlOrMeta+e', issue);
  await issue.locator('.issue').click();
  await focusArrives(canvas.field('Condition'));
  expect(await canvas.selected()).toEqual(['big']);

  await issue.locator('.button', { hasText: 'qty' }).click();
  await eventually(() => canvas.values('big')).toMatchObject({ condition: 'qty > 1' });
  await issue.waitFor({ state: 'detached' });
  await canvas.node('big').locator('.card-issues').waitFor({ state: 'detached' });
  await canvas.press('ControlOrMeta+e');
  await canvas.panel.waitFor({ state: 'detached' });
});

test('Ctrl+J shows the compiled JSON, which like the PySpark follows the edits', async ({ editor }) => {
  const canvas = await openCanvas(editor, 'compiled.job.json', JOINED_JOB);
  const shown = async (label: string): Promise<string> => {
    await canvas.panel.getByRole('button', { name: `Copy the ${label}` }).click();
    return editor.clipboard();
  };

  await canvas.select('big');
  await canvas.press('ControlOrMeta+j');
  await eventually(() => shown('Compiled JSON')).toContain('"condition": "qty > 1"');
  await canvas.action('Mute').click();
  await eventually(() => shown('Compiled JSON')).not.toContain('qty > 1');

  await canvas.press('ControlOrMeta+j');
  await canvas.panel.waitFor({ state: 'detached' });

  await (await canvas.openPanel('PySpark')).getByText('def build').waitFor();
  await canvas.action('Unmute').click();
  await eventually(() => shown('PySpark script')).toContain('orders.filter(node.expr("condition", "qty > 1"))');
  await canvas.panel.getByText('def build').waitFor();

  await canvas.action('Delete').click();
  await canvas.panel.getByText('This is out of date.').waitFor();
});
