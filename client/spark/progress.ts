import * as vscode from 'vscode';
import { asPlainText } from '../../core/run/wording';
import { activityIn, type TaskObserver } from './spark';

/** VS Code shows no more than three notifications within this time, so that of quick work could crowd out its outcome. */
const QUIET_MILLISECONDS = 800;

/** Shows work on Spark that takes a while in a notification that has a Cancel button. */
export async function withProgress<Result>(
  title: string,
  work: (observer: Required<TaskObserver>) => Promise<Result>,
): Promise<Result> {
  const cancellation = new vscode.CancellationTokenSource();
  let activity = '';
  let shown: vscode.Progress<{ message: string }> | undefined;
  const report = (): void => shown?.report({ message: asPlainText(activity) });
  const result = work({
    token: cancellation.token,
    onUpdates(updates) {
      activity = activityIn(updates) ?? activity;
      report();
    },
  });
  const options = { title: asPlainText(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => cancellation.cancel());
      shown = progress;
      report();
      return Promise.allSettled([result]);
    });
  }, QUIET_MILLISECONDS);
  return result.finally(() => clearTimeout(timer));
}
