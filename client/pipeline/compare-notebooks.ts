/** Compares what two notebooks' cells say. A diff of the notebooks themselves opens on their metadata and outputs. */
import path from 'node:path';
import * as vscode from 'vscode';
import { cellsText, parseNotebook } from '../../core/pipeline/model/notebook';
import { versionPath } from '../../core/pipeline/model/published';

const SCHEME = 'jobgraph-cells';

export function provideCellTexts(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      async provideTextDocumentContent({ query }) {
        const bytes = await vscode.workspace.fs.readFile(vscode.Uri.parse(query));
        return cellsText(parseNotebook(new TextDecoder().decode(bytes)));
      },
    }),
  );
}

export async function compareWithDraft(draft: vscode.Uri, version: number): Promise<void> {
  await vscode.workspace.notebookDocuments.find(({ uri, isDirty }) => isDirty && uri.path === draft.path)?.save();
  // VS Code keeps a document that it has once been given, so each comparison has its own.
  const cellsOf = (file: vscode.Uri): vscode.Uri =>
    vscode.Uri.from({ scheme: SCHEME, path: `${file.path}.py`, query: file.toString(), fragment: String(Date.now()) });
  const published = draft.with({ path: versionPath(draft.path, version) });
  const title = `${path.posix.basename(draft.path)} (version ${version} ↔ draft)`;
  await vscode.commands.executeCommand('vscode.diff', cellsOf(published), cellsOf(draft), title);
}
