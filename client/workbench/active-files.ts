/** The job and the folder that a command is about. */
import path from 'node:path';
import * as vscode from 'vscode';
import { JOB_SUFFIX } from '../../core/model/job';
import { STATE_FOLDER } from '../../core/run/record';

/** A menu passes a URI, a code lens its text, and the palette nothing. */
export type JobArgument = vscode.Uri | string | undefined;

export function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

/** The job named, or else the active one, or else the one that the user picks. */
export async function jobFor(argument: JobArgument): Promise<vscode.TextDocument | undefined> {
  const named = typeof argument === 'string' ? vscode.Uri.parse(argument) : argument;
  const active = activeFile();
  const uri = named ?? (active?.path.endsWith(JOB_SUFFIX) ? active : await pickJob());
  return uri && vscode.workspace.openTextDocument(uri);
}

function pickJob(): Promise<vscode.Uri | undefined> {
  return pickFile(JOB_SUFFIX, {
    question: 'Which job?',
    ifNone: 'This workspace has no job. Make one with Jobgraph: New Job.',
  });
}

interface FileQuestion {
  question: string;
  ifNone: string;
  keep?(uri: vscode.Uri): boolean;
}

/** Asks for one of the workspace's files whose names end in `suffix`. */
export async function pickFile(
  suffix: string,
  { question, ifNone, keep }: FileQuestion,
): Promise<vscode.Uri | undefined> {
  const found = (await vscode.workspace.findFiles(`**/*${suffix}`, '**/node_modules/**', 2_000)).filter(
    keep ?? Boolean,
  );
  if (found.length === 0) throw new Error(ifNone);
  const items = found.map((uri) => ({
    label: path.posix.basename(uri.path, suffix),
    description: vscode.workspace.asRelativePath(uri),
    uri,
  }));
  items.sort((a, b) => a.description.localeCompare(b.description));
  return (await vscode.window.showQuickPick(items, { placeHolder: question, matchOnDescription: true }))?.uri;
}

export function jobName(uri: vscode.Uri): string {
  return path.posix.basename(uri.path, JOB_SUFFIX);
}

export function folderOf(file: vscode.Uri): vscode.Uri {
  return vscode.Uri.joinPath(file, '..');
}

/** The folder of the active file if that is a job or lies in the workspace, or else the workspace's first. */
export function activeFolder(): vscode.Uri | undefined {
  const file = activeFile();
  const counts =
    file?.scheme === 'file' && (file.path.endsWith(JOB_SUFFIX) || vscode.workspace.getWorkspaceFolder(file));
  if (!counts) return vscode.workspace.workspaceFolders?.[0]?.uri;
  // A run's log counts as a file of its project.
  const [project = '', state] = file.path.split(`/${STATE_FOLDER}/`);
  return state === undefined ? folderOf(file) : file.with({ path: project });
}

export function requireFolder(): vscode.Uri {
  const folder = activeFolder();
  if (!folder) throw new Error('Open a folder first: jobs and their clusters are files in it.');
  return folder;
}

/** The workspace folder that holds a folder. One outside the workspace stands for itself. */
export function projectOf(folder: vscode.Uri): vscode.Uri {
  return vscode.workspace.getWorkspaceFolder(folder)?.uri ?? folder;
}

export async function exists(uri: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}
