import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { blankPipeline } from '../../core/pipeline/edit/pipeline-edits';
import { printJob } from '../../core/syntax/print-json';
import { isPipelineFile, PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import { fileStem } from '../../core/protocol/canvas';
import { runPipelineRequest } from '../../core/protocol/pipeline-editor';
import { showRunPanelNotice } from '../../core/protocol/run-canvas';
import type { Canvases } from '../canvas/canvas';
import { registerCommands } from '../workbench/commands';
import { askForJobFile, createFile } from '../files/new-job';
import { activeFile, pickFile, requireFolder, type JobArgument } from '../workbench/active-files';
import { serveRunPanel, type RunServices } from '../run/run-panel';
import { provideCellTexts } from './compare-notebooks';
import { PipelineLauncher } from './launcher';
import { Notebooks } from './notebooks';
import { serveTables } from './tables';

/** The commands that make and run pipelines and publish notebooks. `services` are those that run jobs. */
export function registerPipelines(
  context: vscode.ExtensionContext,
  client: BaseLanguageClient,
  services: RunServices,
  editors: Canvases,
): PipelineLauncher {
  const launcher = new PipelineLauncher(context, client, services, editors);
  const notebooks = new Notebooks(context, services.spark, editors);
  serveRunPanel(context, { ...services, canvases: editors, launcher });
  provideCellTexts(context);
  serveTables(services, editors);
  editors.handle(runPipelineRequest, async (scope, { document }) => void (await launcher.launch(document, scope)));

  registerCommands(context, {
    publishNotebook: (given?: vscode.Uri) => notebooks.publish(given),

    async runPipeline(argument: JobArgument) {
      const uri = await pipelineFor(argument);
      if (!uri) return undefined;
      const editor = await editors.open(uri);
      editor.notify(showRunPanelNotice, {});
      return launcher.launch(editor.document, launcher.chosenScope(editor.document));
    },

    async newPipeline(folder?: vscode.Uri) {
      const place = folder instanceof vscode.Uri ? folder : requireFolder();
      const uri = await askForJobFile('New Pipeline', place, '', 'pipeline');
      if (!uri) return;
      await createFile(uri, printJob(blankPipeline(fileStem(uri.toString()))));
      await editors.open(uri);
    },
  });
  return launcher;
}

async function pipelineFor(argument: JobArgument): Promise<vscode.Uri | undefined> {
  const uri = (typeof argument === 'string' ? vscode.Uri.parse(argument) : argument) ?? activeFile();
  if (uri && isPipelineFile(uri.path)) return uri;
  const ifNone = 'This workspace has no pipeline. Make one with Jobgraph: New Pipeline.';
  return pickFile(PIPELINE_SUFFIX, { question: 'Which pipeline?', ifNone });
}
