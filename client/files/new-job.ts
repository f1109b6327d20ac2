import * as vscode from 'vscode';
import { JOB_VERSION } from '../../core/job/job';
import type { Canvases } from '../canvas/canvas';
import { exists, JOB_SUFFIX, jobName, requireFolder } from './places';

/** The Explorer passes the folder that was clicked. */
export async function newJob(canvases: Canvases, folder: vscode.Uri = requireFolder()): Promise<void> {
  const uri = await askForJobFile('New Job', folder, '');
  if (!uri) return;
  const job = { version: JOB_VERSION, name: jobName(uri), nodes: [] };
  await createFile(uri, `${JSON.stringify(job, null, 2)}\n`);
  await canvases.open(uri);
}

/** Asks for a name that no file in the folder has yet. */
export async function askForJobFile(title: string, folder: vscode.Uri, value: string): Promise<vscode.Uri | undefined> {
  const fileFor = (name: string): vscode.Uri =>
    vscode.Uri.joinPath(folder, name.trim().replace(/(\.job)?(\.json)?$/, JOB_SUFFIX));
  const name = await vscode.window.showInputBox({
    title,
    value,
    prompt: `Name the job. It becomes NAME${JOB_SUFFIX} in ${vscode.workspace.asRelativePath(folder, true)}.`,
    placeHolder: 'orders',
    ignoreFocusOut: true,
    validateInput: async (name) => {
      if (!/^[^./\\:*?"<>|][^/\\:*?"<>|]*$/.test(name.trim()))
        return 'Enter a file name, with none of / \\ : * ? " < > |';
      return (await exists(fileFor(name))) ? 'A job of this name is here already. Choose another name.' : undefined;
    },
  });
  return name === undefined ? undefined : fileFor(name);
}

/** Never replaces a file. */
export async function createFile(uri: vscode.Uri, text: string): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(uri, { contents: Buffer.from(text) });
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new Error(`${uri.fsPath} could not be made. Check that its folder is writable and has no file of that name.`);
  }
}
