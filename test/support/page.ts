/** The page tests share one bare page and one language server. */
import { test as base, expect } from 'vitest';
import { BarePage } from './bare-page';

export { centreOf, eventually, focusArrives } from './waiting';

/** Typing over coloured text, Chromium itself tries to keep the colour, which the page's policy rightly blocks. */
const TYPING_STYLE = /^Applying inline style violates .* http:\/\/127\.0\.0\.1\/$/;

let shared: Promise<BarePage> | undefined;

/** `test('…', async ({ editor }) => …)` starts with an empty workspace, and fails if the page logs an error. */
export const test = base.extend<{ editor: BarePage }>({
  editor: async ({ task }, use) => {
    const editor = await (shared ??= BarePage.launch());
    await editor.reset();
    await use(editor);
    if (task.result?.state === 'fail') console.error(await editor.screenshot(`failed ${task.name}`));
    expect(editor.consoleErrors.filter((error) => !TYPING_STYLE.test(error))).toEqual([]);
  },
});
