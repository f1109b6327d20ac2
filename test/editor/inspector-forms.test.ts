import { expect } from 'vitest';
import { fieldsOf, PALETTE, STRUCTURE_KEYS } from '../../core/catalog/catalog';
import { test } from '../support/editor';
import { openForms } from '../support/inspector';

// A sort's directions are buttons beside its columns.
const SHOWN_ELSEWHERE = [...STRUCTURE_KEYS, 'muted', 'ascending'];
const THEMES = ['light', 'high-contrast', 'dark'] as const;

test('every item of the palette has a form with all its fields, which fits and passes axe', async ({ editor }) => {
  const nodes = PALETTE.map(({ values }, index) => ({ id: `n${index}`, input: undefined, ...values }));
  const { show, inspector } = await openForms(editor, nodes);
  await inspector.page().setViewportSize({ width: 900, height: 700 });

  for (const [index, values] of nodes.entries()) {
    // Each theme gets a third of the forms.
    const third = (index * THEMES.length) / nodes.length;
    if (third % 1 < THEMES.length / nodes.length) await editor.theme(THEMES[Math.floor(third)] ?? 'dark');
    await show(values.id);
    const { paths, overflow } = await inspector.evaluate(async (pane) => {
      pane.style.width = '280px';
      const closed = (): HTMLElement | null => pane.querySelector('.fold-title[aria-expanded=false]');
      for (let fold = closed(); fold; fold = closed()) await Promise.resolve(fold.click());
      const body = pane.querySelector('.inspector-body') ?? pane;
      const fields = [...pane.querySelectorAll<HTMLElement>('.field:has(.cm-content, select, input, button)')];
      return { paths: fields.map((field) => field.dataset.path), overflow: body.scrollWidth - body.clientWidth };
    });
    const expected = Object.entries(fieldsOf(values))
      .filter(([key, { inactive }]) => !inactive && !SHOWN_ELSEWHERE.includes(key))
      .map(([key]) => JSON.stringify([key]));
    const what = JSON.stringify(values);
    expect.soft(paths, what).toEqual(expect.arrayContaining(expected));
    expect.soft(overflow, what).toBe(0);
    expect.soft(await editor.accessibilityViolations('.inspector-pane'), what).toEqual([]);
  }
});
