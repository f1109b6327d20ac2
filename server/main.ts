import { createConnection } from 'vscode-languageserver/node';
import { startServer } from './server';

// The command line chooses the transport: --stdio or --node-ipc.
startServer(createConnection());
