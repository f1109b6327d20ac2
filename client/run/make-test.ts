import * as vscode from 'vscode';
import { parseTests, testFileOf } from '../../core/job-tests/test-file';
import { createFile } from '../files/new-job';
import { exists, folderOf } from '../workbench/active-files';
import type { Launcher } from './launcher';
import { withProgress } from '../spark/progress';
import type { Spark } from '../spark/spark';
import { rangeOf } from '../job-tests/test-explorer';

/** Adds a test of one node to the job's test file, from the first rows of its sources, and shows it. */
export async function makeTest(
  spark: Spark,
  launcher: Launcher,
  job: vscode.TextDocument,
  node: string,
): Promise<void> {
  const prepared = await launcher.prepare(job, { node });
  if (!prepared) return;
  const uri = job.uri.with({ path: testFileOf(job.uri.path) });
  const earlier = (await exists(uri)) ? await vscode.workspace.openTextDocument(uri) : undefined;
  const testsText = earlier?.getText() ?? '';
  const drafted = await withProgress(`Making a test of ${node}`, (observer) =>
    spark.start('jobgraph/draftTest', folderOf(uri), { ...prepared.request, node, testsText }, observer),
  );
  if (drafted.status === 'cancelled') return;
  if (drafted.status === 'failed') throw new Error(drafted.error.message);

  if (earlier) {
    if (earlier.getText() !== testsText) throw new Error('The test file changed meanwhile. Try again.');
    const edit = new vscode.WorkspaceEdit();
    edit.replace(uri, rangeOf(earlier, { offset: 0, length: testsText.length }), drafted.text);
    await vscode.workspace.applyEdit(edit);
  } else {
    await createFile(uri, drafted.text);
  }
  const document = await vscode.workspace.openTextDocument(uri);
  const { start } = rangeOf(document, parseTests(document.getText()).spanOf(['tests', drafted.index]));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start), preview: false });
  void vscode.window.showInformationMessage(
    'The test holds real rows from the sources. Look them over before you commit it.',
  );
}
