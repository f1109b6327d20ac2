import path from 'node:path';
import {
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type Connection,
  type InitializeParams,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { MAX_FOLDERS_SEARCHED } from '../../runner/project/index-project';
import { findFiles, isSkippedFolder } from '../../runner/system/find-files';
import { isWithin, type Workspace } from './workspace';

/** To lint a pipeline is to lint all its jobs, so it is slow to give its problems. */
const pipelinesLast = (files: string[]): string[] =>
  files.toSorted((first, second) => Number(isPipelineFile(first)) - Number(isPipelineFile(second)));

/** Has every document in the editor's folders linted, and linted again as files change. */
export async function followFolders(
  connection: Connection,
  workspace: Workspace,
  params: InitializeParams,
): Promise<void> {
  const suffixes = workspace.kinds.map(({ suffix }) => suffix);
  const uris = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
  const roots = new Set(uris.map((uri) => URI.parse(uri).fsPath));
  const isSearched = (folder: string): boolean =>
    [...roots].some(
      (root) => isWithin(folder, root) && !path.relative(root, folder).split(path.sep).some(isSkippedFolder),
    );
  workspace.covers = (file) =>
    suffixes.some((suffix) => file.toLowerCase().endsWith(suffix)) && isSearched(path.dirname(file));

  const lintAllIn = (folder: string): Promise<void> =>
    workspace.add(findFiles(folder, suffixes, MAX_FOLDERS_SEARCHED).then(pipelinesLast));

  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri, type } of changes) {
      const file = URI.parse(uri).fsPath;
      workspace.fileChanged(file, type !== FileChangeType.Changed);
      if (type === FileChangeType.Deleted) continue;
      if (workspace.covers(file)) workspace.invalidate(uri);
      // A folder that is moved in comes as one event.
      else if (type === FileChangeType.Created && isSearched(file)) void lintAllIn(file);
    }
  });
  const supports = params.capabilities.workspace;
  if (supports?.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const folder of removed.map(({ uri }) => URI.parse(uri).fsPath)) {
        roots.delete(folder);
        workspace.fileChanged(folder);
      }
      for (const folder of added.map(({ uri }) => URI.parse(uri).fsPath)) {
        roots.add(folder);
        void lintAllIn(folder);
      }
    });
  }
  if (supports?.didChangeWatchedFiles?.dynamicRegistration) {
    await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
  }
  for (const root of roots) await lintAllIn(root);
}
