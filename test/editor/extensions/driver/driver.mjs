import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import process from 'node:process';
import { json } from 'node:stream/consumers';
import { runInThisContext } from 'node:vm';
import * as vscode from 'vscode';

/** Runs the functions that the tests send to a socket in their private folder. */
export function activate() {
  rmSync(process.env.DRIVER_SOCKET, { force: true });
  createServer(async (request, response) => {
    try {
      const { source, argument } = await json(request);
      response.end(JSON.stringify({ value: await runInThisContext(`(${source})`)(vscode, argument) }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error?.stack ?? error) }));
    }
  }).listen(process.env.DRIVER_SOCKET);
}
