import * as vscode from 'vscode';
import { placeholderNames } from '../../core/syntax/placeholders';
import { parsePipeline } from '../../core/pipeline/model/pipeline';
import { previewTableRequest } from '../../core/protocol/pipeline-editor';
import { cancelPreviewRequest } from '../../core/protocol/run-canvas';
import { pipelineParamFields } from '../../core/pipeline/model/pipeline-params';
import type { PreviewOutcome } from '../../core/run/preview';
import type { Canvas, Canvases } from '../canvas/canvas';
import { folderOf } from '../workbench/active-files';
import type { RunServices } from '../run/run-panel';
import { isTrusted } from '../spark/spark';

const CANCELLED: PreviewOutcome = { status: 'cancelled' };

/** Answers the Tables panel. An editor reads one table at a time. */
export function serveTables({ spark, choice, parameters }: RunServices, editors: Canvases): void {
  const latest = new WeakMap<Canvas, vscode.CancellationTokenSource>();
  editors.handle(cancelPreviewRequest, (_, editor) => latest.get(editor)?.cancel());
  editors.handle(previewTableRequest, async ({ table, limit }, editor) => {
    if (!isTrusted()) return CANCELLED;
    const cancellation = new vscode.CancellationTokenSource();
    latest.get(editor)?.cancel();
    latest.set(editor, cancellation);
    await editor.flush();
    const { uri } = editor.document;
    const { pipeline } = parsePipeline(editor.document.getText());
    const { clusters, name } = await choice.in(folderOf(uri));
    const cluster = pipeline.cluster ?? name;
    const inWarehouse = placeholderNames(pipeline.catalog ?? pipeline.warehouse, 'param');
    const fields = pipelineParamFields(pipeline, clusters.all.find((other) => other.name === cluster)?.params);
    const values = await parameters.valuesOf(
      uri,
      fields.filter((field) => inWarehouse.includes(field.name)),
    );
    if (!values) return CANCELLED;
    const params = { uri: uri.toString(), cluster, paramTexts: values.texts, table, limit };
    return spark
      .start('jobgraph/previewTable', folderOf(uri), params, { token: cancellation.token })
      .catch((error: unknown) => (error instanceof vscode.CancellationError ? CANCELLED : Promise.reject(error)));
  });
}
