import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';
import {
  PROGRESS,
  TRUST_GRANTED,
  UNTRUSTED_MESSAGE,
  type Access,
  type Progress,
  type RunOptions,
  type SparkRequests,
} from '../../core/protocol/run';
import type { RunUpdate } from '../../core/run/result';
import type { Runner } from '../../runner/runner';
import type { Observer } from '../../runner/system/observer';
import type { ServerContext } from '../documents/context';

// A job that prints thousands of lines a second must not flood the editor with messages.
const PROGRESS_INTERVAL_MS = 100;

/** Every request that may start a process passes here, for trust, settings, cancellation and progress. */
export class SparkGate {
  private trusted = false;

  constructor(
    private readonly context: ServerContext,
    private readonly runner: Runner,
  ) {
    context.onInitialize((options) => (this.trusted = (options as RunOptions | undefined)?.trusted !== false));
    context.connection.onNotification(TRUST_GRANTED, () => void (this.trusted = true));
  }

  requireTrust(): void {
    if (!this.trusted) throw new ResponseError(LSPErrorCodes.RequestFailed, UNTRUSTED_MESSAGE);
  }

  serve<Method extends keyof SparkRequests>(
    method: Method,
    work: (
      params: SparkRequests[Method]['params'] & Access,
      observer: Observer,
    ) => Promise<SparkRequests[Method]['result']>,
  ): void {
    this.context.connection.onRequest(
      method,
      async (params: SparkRequests[Method]['params'] & Access, token: CancellationToken) => {
        this.requireTrust();
        this.runner.configure(params.settings ?? {});
        const progress = this.progressOf(params.task);
        try {
          return await work(params, { signal: signalOf(token), onUpdate: progress.add });
        } finally {
          progress.flush();
        }
      },
    );
  }

  private progressOf(task: number | undefined): { add(update: RunUpdate): void; flush(): void } {
    const waiting: RunUpdate[] = [];
    const flush = (): void => {
      const updates = waiting.splice(0);
      if (task === undefined || updates.length === 0) return;
      void this.context.connection.sendNotification(PROGRESS, { task, updates } satisfies Progress);
    };
    const add = (update: RunUpdate): void => {
      // A preview's rows come with its answer.
      if (update.type === 'result' || update.type === 'schema') return;
      if (waiting.push(update) === 1) setTimeout(flush, PROGRESS_INTERVAL_MS);
    };
    return { add, flush };
  }
}

function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
