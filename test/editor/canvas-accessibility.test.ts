import { expect } from 'vitest';
import { JOINED_JOB, joinedJobWith, openCanvas } from '../support/canvas';
import { test } from '../support/editor';

const THEMES = ['light', 'high-contrast', 'dark'] as const;

test('axe finds nothing in the light, high-contrast and dark themes', async ({ editor }) => {
  const job = joinedJobWith(
    { id: 'off', type: 'filter', input: 'once', condition: 'true', muted: true },
    { id: 'typo', type: 'filter', input: 'orders', condition: 'qtty > 1' },
    { id: 'memo', type: 'note', text: 'Ask finance' },
  );
  const canvas = await openCanvas(editor, 'axe.job.json', job);
  await canvas.select('typo');
  await (await canvas.openPanel('Issues')).getByText('unknown-column').waitFor();
  for (const theme of THEMES) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations(), theme).toEqual([]);
  }

  await canvas.pressToFocus('ControlOrMeta+k', canvas.picker);
  for (const theme of THEMES.toReversed()) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations('.picker'), theme).toEqual([]);
  }

  await canvas.press('Escape');
  await editor.write({ 'axe.job.json': JOINED_JOB });
  await (await canvas.openPanel('JSON')).getByText('"joined"').waitFor();
  await editor.write({ 'axe.job.json': '' });
  await canvas.view.getByRole('region', { name: 'How to start' }).waitFor();
  for (const theme of THEMES) {
    await editor.theme(theme);
    expect.soft(await editor.accessibilityViolations('.surface, .bottom-panel'), theme).toEqual([]);
  }
});
