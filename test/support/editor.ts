/** The editor tests share one window of code-server, with the packaged extension installed. */
import { test as base } from 'vitest';
import { EditorWindow } from './editor-window';

export { EditorWindow } from './editor-window';
export { centreOf, eventually, focusArrives } from './waiting';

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
