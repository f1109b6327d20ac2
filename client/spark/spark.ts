import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import {
  PROGRESS,
  SESSIONS_CHANGED,
  TRUST_GRANTED,
  UNTRUSTED_MESSAGE,
  type Access,
  type WorkspaceRequests,
  type Progress,
  type SessionsChanged,
  type SparkRequests,
  type SparkSettings,
} from '../../core/protocol/run';
import { TRUST_REMEDY } from '../../core/run/remedies';
import type { RunUpdate } from '../../core/run/result';
import type { SessionInfo } from '../../core/run/sessions';
import type { StoredSecrets } from './stored-secrets';
import { projectOf } from '../workbench/active-files';
import { applyRemedy } from './remedies';

export interface TaskObserver {
  token?: vscode.CancellationToken;
  onUpdates?(updates: RunUpdate[]): void;
}

/** The extension's one way to Spark: the language server, to which it passes trust, settings and secrets. */
export class Spark {
  private readonly observers = new Map<number, TaskObserver>();
  private readonly sessionsChanged = new vscode.EventEmitter<void>();
  private lastTask = 0;

  sessions: readonly SessionInfo[] = [];
  readonly onDidChangeSessions = this.sessionsChanged.event;

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: BaseLanguageClient,
    private readonly secrets: StoredSecrets,
  ) {
    const showSessions = ({ sessions }: SessionsChanged): void => {
      this.sessions = sessions;
      this.sessionsChanged.fire();
    };
    context.subscriptions.push(
      this.sessionsChanged,
      client.onNotification(PROGRESS, ({ task, updates }: Progress) => this.observers.get(task)?.onUpdates?.(updates)),
      client.onNotification(SESSIONS_CHANGED, showSessions),
      client.onDidChangeState(() => client.isRunning() || showSessions({ sessions: [] })),
      vscode.workspace.onDidGrantWorkspaceTrust(() => client.sendNotification(TRUST_GRANTED)),
    );
  }

  ask<Method extends keyof WorkspaceRequests>(
    method: Method,
    params: WorkspaceRequests[Method]['params'],
  ): Promise<WorkspaceRequests[Method]['result']> {
    return this.client.sendRequest(method, params);
  }

  /** `folder` decides which settings and secrets apply. Rejects with a `CancellationError` if cancelled before it began. */
  async start<Method extends keyof SparkRequests>(
    method: Method,
    folder: vscode.Uri,
    params: SparkRequests[Method]['params'],
    observer: TaskObserver = {},
  ): Promise<SparkRequests[Method]['result']> {
    const task = ++this.lastTask;
    const access: Access = { task, settings: settingsFor(folder), secrets: await this.secrets.of(folder) };
    this.observers.set(task, observer);
    try {
      // An undefined token would travel as a second parameter.
      const token = observer.token ?? new vscode.CancellationTokenSource().token;
      return await this.client.sendRequest(method, { ...params, ...access }, token);
    } catch (error) {
      throw observer.token?.isCancellationRequested ? new vscode.CancellationError() : error;
    } finally {
      this.observers.delete(task);
    }
  }
}

/** Tells the user where it is not. The server refuses by itself too. */
export function isTrusted(refusal = UNTRUSTED_MESSAGE): boolean {
  if (vscode.workspace.isTrusted) return true;
  void vscode.window
    .showWarningMessage(refusal, TRUST_REMEDY.title)
    .then((choice) => (choice ? applyRemedy(TRUST_REMEDY) : undefined));
  return false;
}

/** What the latest of these updates says is going on, if any does. It is empty once the work itself has begun. */
export function activityIn(updates: readonly RunUpdate[]): string | undefined {
  const latest = updates.findLast((update) => update.type === 'phase');
  return latest?.phase === 'running' ? '' : latest?.message;
}

function settingsFor(folder: vscode.Uri): SparkSettings {
  const settings = vscode.workspace.getConfiguration('jobgraph.spark', folder);
  const project = projectOf(folder).fsPath;
  const resolved = (value: string): string =>
    path.resolve(
      project,
      value.replace(/^~(?=[/\\])/, homedir).replace('${workspaceFolder}', () => project),
    );
  const [python, cacheFolder] = [settings.get('python', ''), settings.get('cacheFolder', '')];
  return {
    // A bare name is looked up in PATH.
    python: /[/\\]/.test(python) ? resolved(python) : python,
    cacheFolder: cacheFolder && resolved(cacheFolder),
    mavenMirror: settings.get('mavenMirror'),
    idleMinutes: settings.get('idleMinutes'),
  };
}
