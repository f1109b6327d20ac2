import path from 'node:path';
import * as vscode from 'vscode';
import {
  fieldCompletionsRequest,
  fieldProblemsRequest,
  lineageRequest,
  openFunctionRequest,
  pickPathRequest,
} from '../../core/protocol/fields';
import { openFunction } from '../workbench/python-functions';
import type { Canvases } from './canvas';

/** Lets the inspector's fields reach the language server and the file dialog. */
export function registerFields(canvases: Canvases): void {
  canvases.forward(fieldProblemsRequest);
  canvases.forward(fieldCompletionsRequest);
  canvases.forward(lineageRequest);
  canvases.handle(openFunctionRequest, ({ file, ...wanted }, { document }) => openFunction(document.uri, file, wanted));
  canvases.handle(pickPathRequest, async ({ kind }, { document }) => {
    const folder = vscode.Uri.joinPath(document.uri, '..');
    const picked = await vscode.window.showOpenDialog({
      title: `Choose a ${kind}`,
      openLabel: 'Choose',
      defaultUri: folder,
      canSelectFiles: kind === 'file',
      canSelectFolders: kind === 'folder',
    });
    if (!picked?.[0]) return null;
    // Outside the workspace, a relative path would break as soon as the project moves.
    const travelsWithJob = vscode.workspace.getWorkspaceFolder(picked[0]) !== undefined;
    const relative = path.relative(folder.fsPath, picked[0].fsPath) || '.';
    return (travelsWithJob || !relative.startsWith('..') ? relative : picked[0].fsPath).replaceAll(path.sep, '/');
  });
}
