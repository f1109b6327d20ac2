import path from 'node:path';
import * as vscode from 'vscode';
import { JOB_SUFFIX } from '../../core/model/job';
import { asPlainText, counted } from '../../core/run/wording';
import type { Canvases } from '../canvas/canvas';
import type { Spark } from '../spark/spark';
import { askForJobFile, createFile } from './new-job';
import { activeFile, activeFolder, exists, folderOf } from '../workbench/active-files';

/** Makes a job from a file in Sparquet's JSON language. It lies beside that file, so that its paths still hold. */
export async function importJob(spark: Spark, canvases: Canvases, given?: vscode.Uri): Promise<void> {
  const spec = given ?? (await pickSpec());
  if (!spec) return;
  const folder = folderOf(spec);
  const source = (await vscode.workspace.openTextDocument(spec)).getText();
  const { text, notes } = await spark.ask('jobgraph/import', { text: source, folder: folder.fsPath });
  const name = path.posix.basename(spec.path, '.json');
  const beside = vscode.Uri.joinPath(folder, name + JOB_SUFFIX);
  const job = (await exists(beside)) ? await askForJobFile('Import Job', folder, name) : beside;
  if (!job) return;
  await createFile(job, text);
  await canvases.open(job);
  void showNotes(name, notes);
}

async function pickSpec(): Promise<vscode.Uri | undefined> {
  const active = activeFile();
  const isCandidate = active?.path.endsWith('.json') && !active.path.endsWith(JOB_SUFFIX);
  const picked = await vscode.window.showOpenDialog({
    title: 'Import a Sparquet Job',
    openLabel: 'Import',
    defaultUri: isCandidate ? active : activeFolder(),
    filters: { JSON: ['json'] },
  });
  return picked?.[0];
}

async function showNotes(name: string, notes: string[]): Promise<void> {
  if (notes.length <= 1) {
    await vscode.window.showInformationMessage(asPlainText([`Imported ${name}.`, ...notes].join(' ')));
    return;
  }
  const message = asPlainText(`Imported ${name}, with ${counted(notes.length, 'change')} of meaning.`);
  if (await vscode.window.showWarningMessage(message, 'Show Changes')) {
    const content = notes.map((note) => `- ${note}\n`).join('');
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ content }),
      vscode.ViewColumn.Beside,
    );
  }
}
