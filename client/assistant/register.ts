import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { converse } from '../../core/assistant/converse';
import {
  askRequest,
  findModelRequest,
  modelsRequest,
  progressNotice,
  stopRequest,
} from '../../core/protocol/assistant';
import { fileStem } from '../../core/protocol/canvas';
import type { Canvas, Canvases } from '../canvas/canvas';
import { lintDraft } from './lint-draft';
import { idOf, inPlainWords, replyOf } from './model';
import { registerProjectTools, type ToolServices } from './project-tools';
import { registerTools } from './tools';

/** Lets a canvas talk to the user's own language model, and gives coding agents our tools. */
export function registerAssistant(
  context: vscode.ExtensionContext,
  client: BaseLanguageClient,
  services: ToolServices & { canvases: Canvases },
): void {
  const { canvases } = services;
  const underWay = new Map<Canvas, vscode.CancellationTokenSource>();
  const stop = (canvas: Canvas): void => underWay.get(canvas)?.cancel();

  canvases.handle(modelsRequest, async () =>
    (await vscode.lm.selectChatModels()).map((model) => ({ id: idOf(model), name: model.name })),
  );
  canvases.handle(stopRequest, (_, canvas) => stop(canvas));
  canvases.handle(findModelRequest, async () => {
    await vscode.commands.executeCommand('workbench.extensions.search', '@tag:language-models');
  });

  canvases.handle(askRequest, async ({ model: modelId, ...question }, canvas) => {
    stop(canvas);
    const source = new vscode.CancellationTokenSource();
    const { token } = source;
    underWay.set(canvas, source);
    try {
      const model = (await vscode.lm.selectChatModels()).find((found) => idOf(found) === modelId);
      if (!model) throw new Error('That model is no longer available. Choose another.');
      await canvas.flush();
      const { uri } = canvas.document;
      const answer = await converse(question, {
        text: canvas.document.getText(),
        name: fileStem(uri.toString()),
        maxInputTokens: model.maxInputTokens,
        send: (messages) => replyOf(model, messages, token),
        lint: (draft) => lintDraft(client, uri, draft),
        onProgress: (progress) => void (token.isCancellationRequested || canvas.notify(progressNotice, progress)),
      });
      return token.isCancellationRequested ? null : answer;
    } catch (error) {
      if (token.isCancellationRequested) return null;
      throw new Error(inPlainWords(error), { cause: error });
    } finally {
      source.cancel();
      source.dispose();
      if (underWay.get(canvas) === source) underWay.delete(canvas);
    }
  });

  context.subscriptions.push(
    canvases.onDidLoad(stop),
    vscode.window.tabGroups.onDidChangeTabs(() => {
      for (const canvas of underWay.keys()) if (!canvases.showing(canvas.document.uri).includes(canvas)) stop(canvas);
    }),
    ...registerTools(client),
    ...registerProjectTools(client, services),
  );
}
