import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { runInThisContext } from 'node:vm';
import * as vscode from 'vscode';

/** Runs the functions that the tests send to a socket beside the workspace, in their private folder. */
export function activate() {
  const socket = `${vscode.workspace.workspaceFolders[0].uri.fsPath}.sock`;
  rmSync(socket, { force: true });
  createServer(async (request, response) => {
    try {
      const { source, argument } = await json(request);
      response.end(JSON.stringify({ value: await runInThisContext(`(${source})`)(vscode, argument) }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error?.stack ?? error) }));
    }
  }).listen(socket);
}
