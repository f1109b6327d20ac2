import * as vscode from 'vscode';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import type { RunFailure } from '../../core/run/failure';
import { remediesFor, type Remedy } from '../../core/run/remedies';
import type { Outcome } from '../../core/run/sessions';
import { asPlainText } from '../../core/run/wording';
import { besideJob, showLine } from '../workbench/python-functions';
import { folderOf } from '../workbench/active-files';

/** What failed. A failure of no job, such as a cluster's test, has only a folder. */
export interface FailureContext {
  job?: vscode.Uri;
  folder?: vscode.Uri;
  failure?: RunFailure;
}

/** Running anyway is left to the caller, who knows what was being run. */
export async function applyRemedy(
  { action, secret, code }: Remedy,
  { job, failure, ...failureContext }: FailureContext = {},
): Promise<void> {
  if (action === 'code' && job && code) return showLine(besideJob(job, code.file), code.line - 1);
  const folder = job ? folderOf(job) : failureContext.folder;
  const calls: Partial<Record<Remedy['action'], [string, ...unknown[]]>> = {
    reveal: ['jobgraph.reveal', job, failure?.location?.node, failure?.location?.path],
    problems: ['workbench.panel.markers.view.focus'],
    secret: ['jobgraph.setToken', folder, secret],
    config: ['jobgraph.editClusters', folder],
    clusters: ['jobgraph.selectCluster', folder],
    doctor: ['jobgraph.doctor'],
    state: ['jobgraph.showState', job],
    refresh: ['jobgraph.fullRefresh', job],
    trust: ['workbench.trust.manage'],
  };
  const call = calls[action];
  if (call) await vscode.commands.executeCommand(...call);
}

/** Shows a failure with its next steps, and the caller's own actions after them. */
export async function showFailure(
  message: string,
  failureContext: FailureContext,
  { onForce, more = {} }: { onForce?: () => unknown; more?: Record<string, () => unknown> } = {},
): Promise<void> {
  const ofPipeline = isPipelineFile(failureContext.job?.path ?? '');
  const remedies = (failureContext.failure ? remediesFor(failureContext.failure, ofPipeline) : []).filter(
    // An edit is offered where it can be seen: on the canvas, and as a quick fix.
    ({ action }) => action !== 'fix' && (action !== 'force' || onForce),
  );
  const titles = [...remedies.map(({ title }) => title), ...Object.keys(more)];
  const choice = await vscode.window.showErrorMessage(asPlainText(message), ...titles);
  const remedy = remedies.find(({ title }) => title === choice);
  if (remedy) await (remedy.action === 'force' ? onForce?.() : applyRemedy(remedy, failureContext));
  else if (choice) await more[choice]?.();
}

export function showOutcome(outcome: Outcome, failureContext: FailureContext): void {
  if (outcome.status === 'succeeded') void vscode.window.showInformationMessage(asPlainText(outcome.message));
  if (outcome.status === 'failed')
    void showFailure(outcome.error.message, { ...failureContext, failure: outcome.error });
}
