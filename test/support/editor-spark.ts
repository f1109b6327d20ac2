/** What the editor tests that reach Spark share. */
import type { Locator } from 'playwright-core';
import type { EditorWindow } from './editor-window';
import { TINY_DATA_CONFIGS } from './servers';
import { UI_TIMEOUT } from './waiting';

/** Spark's start, and on a new machine its installation, may fall within a wait. */
export const SPARK = { timeout: 12 * UI_TIMEOUT };

export const COPY_JOB = {
  version: 1,
  name: 'copy',
  nodes: [
    { id: 'rows', type: 'source', format: 'csv', path: 'rows.csv' },
    { id: 'result', type: 'destination', input: 'rows', format: 'json', path: 'out' },
  ],
};

/** A `jobgraph.json` whose `local` cluster is the same in every test, so that they share one warm session. */
export function clustersFile(others: Record<string, object> = {}): object {
  return { clusters: { local: { type: 'local', configs: TINY_DATA_CONFIGS }, ...others } };
}

export function clusterItem(editor: EditorWindow): Locator {
  return editor.statusBar.getByRole('button', { name: /^Spark:/ });
}

/** Runs the active job from the Command Palette, and gives the notification that tells how it went. */
export async function runFromPalette(editor: EditorWindow): Promise<Locator> {
  await editor.command('notifications.clearAll');
  await editor.palette('Jobgraph: Run Job');
  return outcomeNotification(editor);
}

export async function outcomeNotification(editor: EditorWindow): Promise<Locator> {
  const outcome = editor.notification(/ wrote | failed| has an error|was cancelled|unknown/);
  await outcome.waitFor(SPARK);
  return outcome;
}
