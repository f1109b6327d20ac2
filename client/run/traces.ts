import type * as vscode from 'vscode';
import {
  cancelSuggestRequest,
  cancelTraceRequest,
  suggestRequest,
  traceActivityNotice,
  traceRequest,
} from '../../core/protocol/trace-canvas';
import type { Canvases } from '../canvas/canvas';
import type { Spark } from '../spark/spark';
import { folderOf } from '../workbench/active-files';
import { CanvasWork } from './canvas-work';
import type { Launcher } from './launcher';

const CANCELLED = { status: 'cancelled' } as const;

/** Answers a canvas's requests to trace rows and to suggest rules. */
export function serveTraces(
  context: vscode.ExtensionContext,
  spark: Spark,
  canvases: Canvases,
  launcher: Launcher,
): void {
  const traces = new CanvasWork(context, canvases, (canvas, activity) =>
    canvas.notify(traceActivityNotice, { activity }),
  );
  canvases.handle(cancelTraceRequest, (_, canvas) => traces.cancel(canvas));
  canvases.handle(traceRequest, async (request, canvas) => {
    const outcome = await traces.start(canvas, async (observer) => {
      const prepared = (await launcher.prepare(canvas.document))?.request;
      return (
        prepared && spark.start('jobgraph/trace', folderOf(canvas.document.uri), { ...prepared, ...request }, observer)
      );
    });
    return outcome ?? CANCELLED;
  });

  const suggestions = new CanvasWork(context, canvases);
  canvases.handle(cancelSuggestRequest, (_, canvas) => suggestions.cancel(canvas));
  canvases.handle(suggestRequest, async (request, canvas) => {
    const outcome = await suggestions.start(canvas, async (observer) => {
      const prepared = (await launcher.prepare(canvas.document, { node: request.node }))?.request;
      return (
        prepared &&
        spark.start('jobgraph/suggest', folderOf(canvas.document.uri), { ...prepared, ...request }, observer)
      );
    });
    return outcome ?? CANCELLED;
  });
}
