import { expect } from 'vitest';
import { test } from '../support/editor';
import { openForms, PALETTE_NODES } from '../support/inspector';

const THEMES = ['light', 'high-contrast', 'dark'] as const;

test('every form fits and passes axe in VS Code’s themes, each of which gets a third', async ({ editor }) => {
  const { show, unfoldNarrow } = await openForms(editor, PALETTE_NODES);
  for (const [place, theme] of THEMES.entries()) {
    await editor.theme(theme);
    for (const values of PALETTE_NODES.filter((_, index) => index % THEMES.length === place)) {
      await show(values.id);
      const what = JSON.stringify(values);
      expect.soft((await unfoldNarrow()).overflow, what).toBe(0);
      expect.soft(await editor.accessibilityViolations('.inspector-pane'), what).toEqual([]);
    }
  }
});
