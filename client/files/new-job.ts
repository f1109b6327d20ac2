import path from 'node:path';
import * as vscode from 'vscode';
import { printJob } from '../../core/syntax/print-json';
import { JOB_VERSION } from '../../core/model/job';
import { fromDataFile, fromTemplate, TEMPLATES, type Template } from '../../core/edit/templates';
import { asPlainText } from '../../core/run/wording';
import type { Canvases } from '../canvas/canvas';
import { activeFile, exists, folderOf, jobName, requireFolder } from '../workbench/active-files';

const EMPTY = { key: '', title: 'Empty job', description: 'Draw it from the palette.' };

/** The Explorer passes the folder that was clicked, and a link may name a template by its key. */
export async function newJob(canvases: Canvases, given?: vscode.Uri | string): Promise<void> {
  const folder = given instanceof vscode.Uri ? given : requireFolder();
  const template = TEMPLATES.find(({ key }) => key === given) ?? (await pickTemplate());
  const uri = template && (await askForJobFile('New Job', folder, template.key));
  if (!uri) return;
  const name = jobName(uri);
  const { job, data } =
    template === EMPTY
      ? { job: printJob({ version: JOB_VERSION, name, nodes: [] }), data: {} }
      : fromTemplate(template.key, name);
  for (const [file, text] of Object.entries(data)) {
    const sample = vscode.Uri.joinPath(folder, file);
    if (!(await exists(sample))) await createFile(sample, text);
  }
  await createFile(uri, job);
  await canvases.open(uri);
}

async function pickTemplate(): Promise<Template | undefined> {
  const items = [EMPTY, ...TEMPLATES].map((template) => ({
    label: template.title,
    detail: template.description,
    template,
  }));
  const options = {
    title: 'New Job',
    placeHolder: 'A template that reads files comes with sample data, and runs at once',
  };
  return (await vscode.window.showQuickPick(items, options))?.template;
}

export async function newJobFromFile(canvases: Canvases, file = activeFile()): Promise<void> {
  const { base, name } = path.posix.parse(file?.path ?? '');
  if (!file || !fromDataFile(base, name))
    throw new Error('Choose this command on a CSV, JSON or Parquet file in the Explorer.');
  const uri = await askForJobFile('New Job from This File', folderOf(file), name);
  const job = uri && fromDataFile(base, jobName(uri));
  if (!job) return;
  await createFile(uri, job);
  await canvases.open(uri);
}

/** Asks for a name that no file in the folder has yet. */
export async function askForJobFile(
  title: string,
  folder: vscode.Uri,
  value: string,
  kind: 'job' | 'pipeline' = 'job',
): Promise<vscode.Uri | undefined> {
  const suffix = `.${kind}.json`;
  const fileFor = (name: string): vscode.Uri =>
    vscode.Uri.joinPath(folder, name.trim().replace(new RegExp(`(\\.${kind})?(\\.json)?$`), suffix));
  const name = await vscode.window.showInputBox({
    title,
    value,
    prompt: asPlainText(
      `Name the ${kind}. It becomes NAME${suffix} in ${vscode.workspace.asRelativePath(folder, true)}.`,
    ),
    placeHolder: 'orders',
    ignoreFocusOut: true,
    validateInput: async (name) => {
      if (!/^[^./\\:*?"<>|][^/\\:*?"<>|]*$/.test(name.trim()))
        return 'Enter a file name, with none of / \\ : * ? " < > |';
      return (await exists(fileFor(name))) ? `A ${kind} of this name is here already. Choose another name.` : undefined;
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
