import { setFlagsFromString } from 'node:v8';
import {
  MessageType,
  ShowMessageNotification,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type Range,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { LanguageNotifications } from '../core/protocol/language';
import type { ProjectNotifications } from '../core/protocol/project';
import { serveCanvasRequests } from './canvas-requests';
import { clientSupportOf } from './client-capabilities';
import type { ServerContext } from './documents/context';
import { diagnosticOf, IGNORE_IN_PROJECT_COMMAND, SHOW_RANGE_COMMAND } from './diagnostics';
import { EDITOR_CAPABILITIES, serveEditorFeatures } from './editor-features';
import { JobKind } from './documents/job-kind';
import { pipelineKind } from './documents/pipeline-kind';
import { serveProjectRequests } from './project-requests';
import { registerRunning } from './run/register';
import { keyOf, Workspace, type Snapshot } from './documents/workspace';
import { followFolders } from './documents/workspace-folders';
import { WorkspaceIndex } from './documents/workspace-index';

/** Each edit leaves a whole analysis behind as garbage, of which V8 by default lets several times the live data pile up. */
const THRIFTY_HEAP = '--heap-growing-percent=20 --semi-space-growth-factor=1';
/** With many files indexed, that would have the collector at work during every edit. */
const ROOMY_HEAP = '--heap-growing-percent=100';
const MANY_FILES = 100;

/** An old revision in a diff, and a rename's preview: their problems are nobody's to fix. */
const UNFIXABLE_SCHEME = /^(?:git$|vscode-bulkeditpreview)/;

export function startServer(connection: Connection): void {
  setFlagsFromString(THRIFTY_HEAP);
  const client = clientSupportOf({});
  const index = new WorkspaceIndex(announceIndex);
  const jobs = new JobKind(index.project);
  const workspace = new Workspace(connection, [jobs, pipelineKind(index.project)], index, publish);
  let wasPartial = false;
  const commands = new Map<string, (...args: unknown[]) => unknown>();
  const initializeListeners: ((options: unknown) => void)[] = [];
  const shutdownListeners: (() => void | Promise<void>)[] = [];

  function publish(uri: string, snapshot: Snapshot | undefined): void {
    const version = snapshot?.text.version ?? -1;
    if (!UNFIXABLE_SCHEME.test(URI.parse(uri).scheme)) {
      const diagnostics = snapshot?.service.problems.map((problem) => diagnosticOf(snapshot, problem, client)) ?? [];
      void connection.sendDiagnostics({ uri, version: version < 0 ? undefined : version, diagnostics });
    }
    const changed: LanguageNotifications['jobgraph/analysisChanged'] = { uri, version };
    if (client.ownClient && version >= 0) void connection.sendNotification('jobgraph/analysisChanged', changed);
  }

  function announceIndex(): void {
    if (index.project.size > MANY_FILES) setFlagsFromString(ROOMY_HEAP);
    const notice = index.project.partialNotice;
    if (notice && !wasPartial)
      void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message: notice });
    wasPartial = notice !== undefined;
    const changed: ProjectNotifications['jobgraph/projectChanged'] = {};
    if (client.ownClient) void connection.sendNotification('jobgraph/projectChanged', changed);
  }

  const context: ServerContext = {
    connection,
    onInitialize: (listener) => initializeListeners.push(listener),
    onShutdown: (listener) => shutdownListeners.push(listener),
    onCommand: (command, handler) => commands.set(command, handler),
    textOf: async (uri) => (await workspace.sourceOf(uri)).text,
    lintJob: async (uri) => (await jobs.modelOf(await workspace.sourceOf(uri))).linted,
    showRunFailure(uri, failure) {
      jobs.setFailure(keyOf(uri), failure);
      workspace.invalidate(uri);
    },
    learnedSchemasChanged: (uri) => workspace.invalidate(uri),
  };

  serveEditorFeatures(connection, workspace, client);
  serveCanvasRequests(connection, workspace);
  serveProjectRequests(connection, workspace);
  registerRunning(context);
  context.onCommand(IGNORE_IN_PROJECT_COMMAND, (uri, code) => workspace.ignoreInProject(String(uri), String(code)));
  context.onCommand(SHOW_RANGE_COMMAND, (uri, selection) =>
    connection.window.showDocument({ uri: String(uri), selection: selection as Range, takeFocus: true }),
  );

  connection.onInitialize((params: InitializeParams) => {
    Object.assign(client, clientSupportOf(params));
    for (const listener of initializeListeners) listener(params.initializationOptions);
    connection.onInitialized(() => {
      followFolders(connection, workspace, params)
        .catch((error) => connection.console.error(`Unopened files are not checked: ${String(error)}`))
        .finally(() => workspace.searched());
    });
    return {
      serverInfo: { name: 'jobgraph' },
      capabilities: {
        ...EDITOR_CAPABILITIES,
        textDocumentSync: TextDocumentSyncKind.Incremental,
        executeCommandProvider: { commands: [...commands.keys()] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onExecuteCommand(({ command, arguments: args = [] }) => commands.get(command)?.(...args));
  connection.onShutdown(async () => void (await Promise.all(shutdownListeners.map((listener) => listener()))));
  connection.listen();
}
