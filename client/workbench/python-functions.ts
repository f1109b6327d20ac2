import path from 'node:path';
import * as vscode from 'vscode';
import { placeFunction, type FunctionToOpen } from '../../core/edit/python-stub';

export const besideJob = (job: vscode.Uri, file: string): vscode.Uri =>
  path.isAbsolute(file) ? vscode.Uri.file(file) : vscode.Uri.joinPath(job, '..', file);

/** Shows a function of a `python` node, and first writes it, or its file, if that is missing. */
export async function openFunction(job: vscode.Uri, file: string, wanted: FunctionToOpen): Promise<void> {
  const uri = besideJob(job, file);
  const creating = new vscode.WorkspaceEdit();
  creating.createFile(uri, { ignoreIfExists: true });
  await vscode.workspace.applyEdit(creating);
  const document = await vscode.workspace.openTextDocument(uri);
  const { line, append } = placeFunction(document.getText(), wanted);
  if (append) {
    const appending = new vscode.WorkspaceEdit();
    appending.insert(uri, document.positionAt(document.getText().length), append);
    await vscode.workspace.applyEdit(appending);
    await document.save();
  }
  await showLine(uri, line);
}

/** `line` counts from 0. */
export async function showLine(uri: vscode.Uri, line: number): Promise<void> {
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(uri, { selection, viewColumn: vscode.ViewColumn.Beside, preview: false });
}
