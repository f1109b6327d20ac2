import * as vscode from 'vscode';
import { asPlainText } from '../../core/run/wording';

/** Registers each handler as `jobgraph.NAME`. What a handler throws is shown as it is worded. */
export function registerCommands(
  context: vscode.ExtensionContext,
  handlers: Record<string, (...args: never[]) => unknown>,
): void {
  for (const [name, handler] of Object.entries(handlers)) {
    const guarded = async (...args: never[]): Promise<unknown> => {
      try {
        return await handler(...args);
      } catch (error) {
        const gaveUp = error instanceof vscode.CancellationError;
        if (!gaveUp) void vscode.window.showErrorMessage(asPlainText((error as Error).message));
        return undefined;
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`jobgraph.${name}`, guarded));
  }
}
