/** The editor tests share one window of code-server, with the packaged extension installed. */
import type { Locator } from 'playwright-core';
import { test as base, expect } from 'vitest';
import { EditorWindow, UI_TIMEOUT } from './editor-window';

export { centreOf, EditorWindow } from './editor-window';

let shared: Promise<EditorWindow> | undefined;

/** `test('…', async ({ editor }) => …)` starts with an empty workspace and no open editor. */
export const test = base.extend<{ editor: EditorWindow }>({
  editor: async ({ task }, use) => {
    const editor = await (shared ??= EditorWindow.launch());
    await editor.reset();
    await use(editor);
    if (task.result?.state === 'fail') {
      console.error(
        [await editor.screenshot(`failed ${task.name}`), ...editor.consoleErrors, await editor.log()].join('\n'),
      );
    }
  },
});

/** `await eventually(() => locator.textContent()).toBe('…')` asks again until the answer holds. */
export function eventually<Value>(read: () => Value, timeout = UI_TIMEOUT): ReturnType<typeof expect.poll<Value>> {
  return expect.poll(read, { timeout, interval: 50 });
}

/** Waits until keys go to this element or to one inside it. A webview keeps its active element without the focus. */
export async function focusArrives(target: Locator): Promise<void> {
  const hasFocus = () => target.evaluate((element) => document.hasFocus() && element.contains(document.activeElement));
  await eventually(hasFocus).toBe(true);
}
