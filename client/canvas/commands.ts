import * as vscode from 'vscode';
import type { JsonPath } from '../../core/job/json';
import { COMMAND_PREFIX, commandNotice, revealNotice } from '../../core/protocol/canvas';
import { contributes } from '../../package.json';
import type { CanvasEditor } from './canvas-editor';

const { registerCommand } = vscode.commands;

export function registerCanvasCommands(editor: CanvasEditor): vscode.Disposable[] {
  const pageCommands = contributes.commands
    .filter(({ command }) => command.startsWith(COMMAND_PREFIX))
    .map(({ command }) => command.slice(COMMAND_PREFIX.length));
  return [
    ...pageCommands.map((command) =>
      registerCommand(COMMAND_PREFIX + command, () => editor.active?.notify(commandNotice, { command })),
    ),
    registerCommand('jobgraph.openAsText', async (uri = editor.active?.document.uri) => {
      if (uri instanceof vscode.Uri) await editor.openAsText(uri);
    }),
    registerCommand('jobgraph.openCanvas', async (uri = vscode.window.activeTextEditor?.document.uri) => {
      if (uri instanceof vscode.Uri) await editor.open(uri);
    }),
    registerCommand('jobgraph.reveal', async (uri: vscode.Uri | string, node?: string | null, path?: JsonPath) => {
      const canvas = await editor.open(typeof uri === 'string' ? vscode.Uri.parse(uri) : uri);
      canvas.notify(revealNotice, { node: node ?? undefined, path: path ?? undefined });
    }),
  ];
}
