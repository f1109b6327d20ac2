import * as vscode from 'vscode';
import type { Canvas, Canvases } from '../canvas/canvas';
import { activityIn, type TaskObserver } from '../spark/spark';

/** One kind of work on Spark, of which each canvas has at most one in progress. It ends when the canvas closes. */
export class CanvasWork {
  private readonly inProgress = new Map<Canvas, vscode.CancellationTokenSource>();

  constructor(
    context: vscode.ExtensionContext,
    canvases: Canvases,
    private readonly onActivity?: (canvas: Canvas, activity: string) => void,
  ) {
    context.subscriptions.push(
      vscode.window.tabGroups.onDidChangeTabs(() => {
        for (const canvas of this.inProgress.keys())
          if (!canvases.showing(canvas.document.uri).includes(canvas)) this.cancel(canvas);
      }),
    );
  }

  cancel(canvas: Canvas): void {
    this.inProgress.get(canvas)?.cancel();
  }

  /** Cancels the canvas's earlier work. Gives undefined if this is cancelled before Spark has it. */
  async start<Result>(canvas: Canvas, work: (observer: TaskObserver) => Promise<Result>): Promise<Result | undefined> {
    const cancellation = new vscode.CancellationTokenSource();
    const isLatest = (): boolean => this.inProgress.get(canvas) === cancellation;
    this.cancel(canvas);
    this.inProgress.set(canvas, cancellation);
    try {
      return await work({
        token: cancellation.token,
        onUpdates: (updates) => {
          const activity = activityIn(updates);
          if (activity !== undefined && isLatest()) this.onActivity?.(canvas, activity);
        },
      });
    } catch (error) {
      if (error instanceof vscode.CancellationError) return undefined;
      throw error;
    } finally {
      if (isLatest()) this.inProgress.delete(canvas);
    }
  }
}
