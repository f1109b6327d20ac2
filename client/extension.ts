import * as vscode from 'vscode';
import { registerCanvas } from './canvas/register';
import { createLanguageClient } from './language-client';

export function activate(context: vscode.ExtensionContext): void {
  const client = createLanguageClient(context);
  context.subscriptions.push(client);
  registerCanvas(context, client);
  void client.start();
  const status = vscode.window.createStatusBarItem('jobgraph.cluster', vscode.StatusBarAlignment.Left);
  status.text = 'Spark: local';
  status.show();
}
