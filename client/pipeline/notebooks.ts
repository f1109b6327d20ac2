import path from 'node:path';
import * as vscode from 'vscode';
import { isSourceNotebook } from '../../core/pipeline/model/notebook-source';
import { draftOfVersions, isPublishedFile } from '../../core/pipeline/model/published';
import { notebooksNotice, publishRequest, type PublishedNotebook } from '../../core/protocol/pipeline-editor';
import type { Canvas, Canvases } from '../canvas/canvas';
import { asPlainText } from '../../core/run/wording';
import { folderOf, pickFile, projectOf } from '../workbench/active-files';
import type { Spark } from '../spark/spark';

const VERSIONS = '**/*.versions/v*.ipynb';
const MOST_VERSIONS = 20_000;

/** Publishes notebooks, and keeps each pipeline editor told of those that are published. */
export class Notebooks {
  constructor(
    context: vscode.ExtensionContext,
    private readonly spark: Spark,
    private readonly editors: Canvases,
  ) {
    // A folder that comes or goes whole, as at a checkout, may be reported without its files.
    const watcher = vscode.workspace.createFileSystemWatcher(`{${VERSIONS},**/*.versions}`, false, true);
    context.subscriptions.push(
      watcher,
      watcher.onDidCreate(() => this.notifyAll()),
      watcher.onDidDelete(() => this.notifyAll()),
      editors.onDidLoad(notify),
    );
    editors.handle(publishRequest, () => this.publish());
  }

  /** The notebook toolbar passes its editor, the Explorer a file, and the palette nothing. */
  async publish(given?: vscode.Uri | { notebookEditor?: { notebookUri?: vscode.Uri } }): Promise<void> {
    const named = given instanceof vscode.Uri ? given : given?.notebookEditor?.notebookUri;
    const draft = named ?? vscode.window.activeNotebookEditor?.notebook.uri ?? activeSource() ?? (await pickDraft());
    if (!draft) return;
    if (draft.scheme !== 'file')
      throw new Error('Save the notebook as an .ipynb file first. Its versions go beside it.');
    const open = [...vscode.workspace.notebookDocuments, ...vscode.workspace.textDocuments];
    for (const unsaved of open.filter(({ uri, isDirty }) => isDirty && uri.toString() === draft.toString())) {
      if (!(await unsaved.save())) throw new Error('The notebook could not be saved, so nothing was published.');
    }
    const { version, isNew } = await this.spark.ask('jobgraph/publishNotebook', { file: draft.fsPath });
    this.notifyAll();
    const name = path.posix.basename(draft.path);
    const message = isNew
      ? `Published ${name} as version ${version}. A step runs it once you choose that version.`
      : `${name} has not changed since version ${version}, so nothing was published.`;
    void vscode.window.showInformationMessage(asPlainText(message));
  }

  private notifyAll(): void {
    for (const { uri } of vscode.workspace.textDocuments)
      for (const editor of this.editors.showing(uri)) void notify(editor);
  }
}

function activeSource(): vscode.Uri | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && isSourceNotebook(document.lineAt(0).text) ? document.uri : undefined;
}

function pickDraft(): Promise<vscode.Uri | undefined> {
  return pickFile('.ipynb', {
    question: 'Which notebook should be published?',
    ifNone: 'This workspace has no notebook. Make one with Create: New Jupyter Notebook, and save it.',
    keep: (uri) => !isPublishedFile(uri.path),
  });
}

async function notify(editor: Canvas): Promise<void> {
  const folder = folderOf(editor.document.uri);
  if (folder.scheme !== 'file') return;
  const pattern = new vscode.RelativePattern(projectOf(folder), VERSIONS);
  const drafts = new Map<string, number[]>();
  for (const file of await vscode.workspace.findFiles(pattern, '**/node_modules/**', MOST_VERSIONS)) {
    const [, stem, version] = /^(.*)\.versions\/v([1-9]\d*)\.ipynb$/.exec(file.path) ?? [];
    if (stem === undefined) continue;
    const draft = path
      .relative(folder.fsPath, file.with({ path: draftOfVersions(stem) }).fsPath)
      .replaceAll(path.sep, '/');
    drafts.set(draft, [...(drafts.get(draft) ?? []), Number(version)]);
  }
  const notebooks = [...drafts].map(([draft, versions]): PublishedNotebook => ({
    path: draft,
    versions: versions.sort((a, b) => b - a),
  }));
  editor.notify(notebooksNotice, { notebooks: notebooks.sort((a, b) => a.path.localeCompare(b.path)) });
}
