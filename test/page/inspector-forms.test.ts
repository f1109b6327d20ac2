import { expect } from 'vitest';
import { fieldsOf, STRUCTURE_KEYS } from '../../core/catalog/catalog';
import { test } from '../support/page';
import { openForms, PALETTE_NODES } from '../support/inspector';

// A sort's directions are buttons beside its columns.
const SHOWN_ELSEWHERE = [...STRUCTURE_KEYS, 'muted', 'ascending'];

test('every item of the palette has a form with all its fields, which fits and passes axe', async ({ editor }) => {
  const { show, unfoldNarrow } = await openForms(editor, PALETTE_NODES);
  await editor.page.setViewportSize({ width: 900, height: 700 });

  for (const values of PALETTE_NODES) {
    await show(values.id);
    const { paths, overflow } = await unfoldNarrow();
    const expected = Object.entries(fieldsOf(values))
      .filter(([key, { inactive, isAlternative }]) => !inactive && !isAlternative && !SHOWN_ELSEWHERE.includes(key))
      .map(([key]) => JSON.stringify([key]));
    const what = JSON.stringify(values);
    expect.soft(paths, what).toEqual(expect.arrayContaining(expected));
    expect.soft(overflow, what).toBe(0);
    expect.soft(await editor.accessibilityViolations('.inspector-pane'), what).toEqual([]);
  }
});
