import type { Command } from 'commander';
import { createConnection } from 'vscode-languageserver/node';
import { startServer } from '../server/server';

export function registerLsp(program: Command): void {
  program
    .command('lsp')
    .description('start the language server on standard input and output, for any editor')
    // Editors add options of their own, such as --stdio and --clientProcessId.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => startServer(createConnection(process.stdin, process.stdout)));
}
