import type * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { registerAssistant } from './assistant/register';
import { registerCanvas } from './canvas/register';
import { ClusterChoice } from './spark/cluster-choice';
import { clusterCommands } from './clusters/cluster-commands';
import { showConfigProblems } from './clusters/config-diagnostics';
import { showClusterStatus } from './clusters/status-item';
import { StoredSecrets } from './spark/stored-secrets';
import { registerCommands } from './workbench/commands';
import { CompiledDocuments } from './files/compiled-documents';
import { importJob } from './files/import-job';
import { newJob, newJobFromFile } from './files/new-job';
import type { JobArgument } from './workbench/active-files';
import { TestExplorer } from './job-tests/test-explorer';
import { createLanguageClient } from './language-client';
import { registerLoads } from './loads/register';
import { pipelineEditor } from './pipeline/editor';
import { registerPipelines } from './pipeline/register';
import { registerRunning } from './run/register';
import { Spark } from './spark/spark';
import { followHavingJobs, registerComparing } from './views/compare-commands';
import { registerLineage } from './views/lineage-view';

// VS Code gives an extension five seconds to end.
const SHUTDOWN_MS = 4_500;

let client: LanguageClient | undefined;

export function activate(context: vscode.ExtensionContext): void {
  client = createLanguageClient(context);
  const pipelines = pipelineEditor(context, client);
  const canvases = registerCanvas(context, client, [pipelines]);
  const secrets = new StoredSecrets(context.secrets);
  const spark = new Spark(context, client, secrets);
  const choice = new ClusterChoice(context, spark);
  const compiled = new CompiledDocuments(context, client, canvases);

  new TestExplorer(context, spark);
  const running = registerRunning(context, spark, canvases, choice, pipelines);
  registerAssistant(context, client, running);
  const pipelineLauncher = registerPipelines(context, client, running, pipelines);
  registerLoads(context, { ...running, pipelineLauncher, pipelines });
  registerComparing(context, running);
  followHavingJobs(context);
  registerLineage(context, { client, jobs: canvases, pipelines });
  registerCommands(context, {
    ...clusterCommands(spark, choice, secrets),
    newJob: (given?: vscode.Uri | string) => newJob(canvases, given),
    newJobFromFile: (file?: vscode.Uri) => newJobFromFile(canvases, file),
    importJob: (spec?: vscode.Uri) => importJob(spark, canvases, spec),
    showCompiledJson: (job: JobArgument) => compiled.show('json', job),
    showSparquetJob: (job: JobArgument) => compiled.show('sparquet', job),
    showPySpark: (job: JobArgument) => compiled.show('pyspark', job),
  });
  void client.start();
  showClusterStatus(context, spark, choice);
  showConfigProblems(context);
}

/** The server cancels its runs and ends Spark before it answers. */
export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop(SHUTDOWN_MS);
}
