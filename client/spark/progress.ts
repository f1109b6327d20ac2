import * as vscode from 'vscode';
import { asPlainText } from '../../core/run/wording';
import { activityIn, type TaskObserver } from './spark';

/** Shows work on Spark in a notification that has a Cancel button. */
export async function withProgress<Result>(
  title: string,
  work: (observer: Required<TaskObserver>) => Promise<Result>,
): Promise<Result> {
  const options = { title: asPlainText(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) =>
    work({
      token,
      onUpdates(updates) {
        const message = activityIn(updates);
        if (message !== undefined) progress.report({ message: asPlainText(message) });
      },
    }),
  );
}
