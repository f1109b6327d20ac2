import * as vscode from 'vscode';
import type { JsonPath } from '../../core/syntax/json';
import { COMMAND_PREFIX, commandNotice, revealNotice } from '../../core/protocol/canvas';
import { contributes } from '../../package.json';
import type { Canvas } from './canvas';
import type { CanvasEditor } from './canvas-editor';

const { registerCommand } = vscode.commands;

export function registerCanvasCommands(jobs: CanvasEditor, others: readonly CanvasEditor[]): vscode.Disposable[] {
  const active = (): Canvas | undefined => [jobs, ...others].find((editor) => editor.active)?.active;
  const editorOf = (uri: vscode.Uri): CanvasEditor => others.find(({ kind }) => uri.path.endsWith(kind.suffix)) ?? jobs;
  const pageCommands = contributes.commands
    .filter(({ command }) => command.startsWith(COMMAND_PREFIX))
    .map(({ command }) => command.slice(COMMAND_PREFIX.length));
  return [
    ...pageCommands.map((command) =>
      registerCommand(COMMAND_PREFIX + command, () => active()?.notify(commandNotice, { command })),
    ),
    registerCommand('jobgraph.openAsText', async (uri = active()?.document.uri) => {
      if (uri instanceof vscode.Uri) await editorOf(uri).openAsText(uri);
    }),
    registerCommand('jobgraph.openCanvas', async (uri = vscode.window.activeTextEditor?.document.uri) => {
      if (uri instanceof vscode.Uri) await editorOf(uri).open(uri);
    }),
    registerCommand('jobgraph.reveal', reveal.bind(undefined, editorOf)),
  ];
}

/** With `inText`, a user who is editing the file as text stays there, and is offered the field's completions. */
async function reveal(
  editorOf: (uri: vscode.Uri) => CanvasEditor,
  file: vscode.Uri | string,
  node?: string | null,
  path?: JsonPath | null,
  inText?: { line: number; character: number },
): Promise<void> {
  const uri = typeof file === 'string' ? vscode.Uri.parse(file) : file;
  const textEditor = vscode.window.activeTextEditor;
  if (inText && textEditor?.document.uri.toString() === uri.toString()) {
    const place = new vscode.Position(inText.line, inText.character);
    await vscode.window.showTextDocument(textEditor.document, { selection: new vscode.Range(place, place) });
    await vscode.commands.executeCommand('editor.action.triggerSuggest');
  } else {
    (await editorOf(uri).open(uri)).notify(revealNotice, { node: node ?? undefined, path: path ?? undefined });
  }
}
