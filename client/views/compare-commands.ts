import * as vscode from 'vscode';
import { JOB_SUFFIX } from '../../core/model/job';
import { isTrusted } from '../spark/spark';
import { jobFor } from '../workbench/active-files';
import { registerCommands } from '../workbench/commands';
import { CompareView, type CompareServices } from './compare-view';
import { pickRef } from './pick-ref';

const UNTRUSTED = 'To compare versions starts git, which does not run in Restricted Mode. Trust this workspace first.';

export function registerComparing(context: vscode.ExtensionContext, services: CompareServices): void {
  const views = new Map<string, CompareView>();

  /** A menu passes its own context after the file, and other code may pass a ref there. */
  async function compareWith(given?: vscode.Uri, named?: unknown): Promise<void> {
    if (!isTrusted(UNTRUSTED)) return;
    const shown = given?.path.endsWith(JOB_SUFFIX) ? given : (await jobFor(undefined))?.uri;
    // An old revision stands for its file.
    const job = shown?.scheme === 'git' ? vscode.Uri.file(shown.fsPath) : shown;
    if (!job) return;
    if (job.scheme !== 'file') throw new Error('Only a job on disk has versions in git. Save it first.');
    await services.canvases.flush(job);
    const ref = typeof named === 'string' ? named : await pickRef(services.spark, job);
    if (ref === undefined) return;
    const key = job.toString();
    if (!views.has(key)) {
      const view = new CompareView(context.extensionUri, services, job);
      view.subscriptions.push({ dispose: () => views.delete(key) });
      views.set(key, view);
    }
    views.get(key)?.show(ref);
  }

  registerCommands(context, {
    compareWith,
    compareChangeWith: ({ resourceUri }: vscode.SourceControlResourceState) => compareWith(resourceUri),
  });
}

/** Source Control's menu cannot go by a file's name, so its entry shows wherever the workspace has a job. */
export function followHavingJobs(context: vscode.ExtensionContext): void {
  const pattern = `**/*${JOB_SUFFIX}`;
  const found = (): void => void vscode.commands.executeCommand('setContext', 'jobgraph.hasJobs', true);
  const watcher = vscode.workspace.createFileSystemWatcher(pattern, false, true, true);
  context.subscriptions.push(watcher, watcher.onDidCreate(found));
  void vscode.workspace.findFiles(pattern, '**/node_modules/**', 1).then(([job]) => job && found());
}
