import * as vscode from 'vscode';
import { CONFIG_FILE } from '../../core/clusters/config';
import { configProblems } from '../../core/clusters/config-problems';

/** VS Code checks `jobgraph.json` against its schema. This adds what depends on several keys. */
export function showConfigProblems(context: vscode.ExtensionContext): void {
  const collection = vscode.languages.createDiagnosticCollection('jobgraph.json');
  const check = (document: vscode.TextDocument): void => {
    if (!document.uri.path.endsWith(`/${CONFIG_FILE}`)) return;
    const diagnostics = configProblems(document.getText()).map(({ span: { offset, length }, message }) => {
      const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
      return { range, message, severity: vscode.DiagnosticSeverity.Warning, source: 'jobgraph' };
    });
    collection.set(document.uri, diagnostics);
  };
  vscode.workspace.textDocuments.forEach(check);
  context.subscriptions.push(
    collection,
    vscode.workspace.onDidOpenTextDocument(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => collection.delete(uri)),
  );
}
