import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { RUN_COMMAND } from '../../core/protocol/run';
import { openCanvas } from '../support/canvas';
import { EditorWindow, eventually } from '../support/editor';
import { clusterItem, clustersFile, COPY_JOB, SPARK } from '../support/editor-spark';

test('nothing starts until the workspace is trusted and asked, and no Spark outlives the editor', async () => {
  const marker = randomUUID();
  const editor = await EditorWindow.launch({ untrusted: true, env: { JOBGRAPH_TEST_MARKER: marker } });
  onTestFinished(() => editor.close());
  const started = (): boolean => existsSync(editor.path('started'));
  const costly = { type: 'local', start: ['touch', 'started'] };
  await editor.write({
    'jobgraph.json': { ...clustersFile({ costly }), default_cluster: 'costly' },
    'rows.csv': 'id\n1\n',
  });
  const canvas = await openCanvas(editor, 'copy.job.json', COPY_JOB);
  const uri = editor.uri('copy.job.json');

  await (await canvas.openPanel('Issues')).locator('.issue').first().waitFor();
  await (await canvas.openPanel('Run')).getByRole('button', { name: 'Manage Workspace Trust' }).waitFor();
  expect(await canvas.panel.getByRole('button', { name: 'Run', exact: true }).isDisabled()).toBe(true);
  for (const name of ['runJob', 'checkJob', 'previewNode', 'learnColumns', 'testCluster', 'doctor']) {
    await editor.command('notifications.clearAll');
    await editor.command(`jobgraph.${name}`);
    // VS Code drops toasts that come in quick succession, but lists them all.
    await editor.command('notifications.showList');
    await editor.page.locator('.notifications-center').getByText('Spark does not start in Restricted Mode').waitFor();
  }
  await editor.command('jobgraph.compareWith');
  await editor.page.locator('.notifications-center').getByText('does not run in Restricted Mode').waitFor();
  await expect(editor.command(RUN_COMMAND, uri)).rejects.toThrow('Restricted Mode');
  await editor.command('notifications.clearAll');
  expect([started(), sparkPrograms(marker)]).toEqual([false, []]);

  await canvas.panel.getByRole('button', { name: 'Manage Workspace Trust' }).click();
  await editor.page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust(?! Parent)/ })
    .first()
    .click();
  await eventually(() => editor.evaluate((vscode) => vscode.workspace.isTrusted)).toBe(true);
  await editor.command('workbench.action.closeActiveEditor');
  await editor.open('copy.job.json');
  await canvas.openPanel('Run');
  await eventually(() => canvas.panel.getByRole('button', { name: 'Run', exact: true }).isDisabled()).toBe(false);
  expect([started(), sparkPrograms(marker)]).toEqual([false, []]);

  await canvas.panel.getByRole('combobox', { name: 'Cluster' }).selectOption('local');
  await eventually(() => clusterItem(editor).innerText()).toMatch(/^Spark: local/);
  await editor.palette('Jobgraph: Test Cluster');
  await eventually(() => sparkPrograms(marker), SPARK.timeout).toContain('java');
  await editor.command('jobgraph.stopSpark');
  await eventually(() => sparkPrograms(marker)).toEqual([]);

  await editor.palette('Jobgraph: Test Cluster');
  await eventually(() => clusterItem(editor).getAttribute('aria-label'), SPARK.timeout).toContain('Spark is warm');
  expect(sparkPrograms(marker)).toContain('java');

  // The hardest way out: the extension gets no chance to clean up.
  process.kill(await editor.evaluate(() => process.pid), 'SIGKILL');
  await eventually(() => sparkPrograms(marker), 60_000).toEqual([]);
});

/** The Pythons and Javas that descend from the editor whose environment has this marker. */
function sparkPrograms(marker: string): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const program = readFileSync(`/proc/${pid}/comm`, 'utf8').trim();
      return /^(python|java)/.test(program) && readFileSync(`/proc/${pid}/environ`).includes(marker) ? [program] : [];
    } catch {
      // It is no process, or has just ended.
      return [];
    }
  });
}
