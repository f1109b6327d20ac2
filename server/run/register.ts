import { LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { z } from 'zod';
import { printJob } from '../../core/edit/print-json';
import { RUN_COMMAND, SESSIONS_CHANGED, type PlainRequests, type SessionsChanged } from '../../core/protocol/run';
import { wentWell } from '../../core/run/result';
import { asPlainText, outcomeText } from '../../core/run/wording';
import { importJob } from '../../core/sparquet/import';
import { diskFiles } from '../../runner/disk-files';
import { listRuns, logFileOf, readRunLog } from '../../runner/history/history';
import { readLearnedSchemas } from '../../runner/history/learned-schemas';
import { Runner } from '../../runner/runner';
import type { ServerContext } from '../context';
import { serveJobTests } from '../job-tests';
import { servePipelineRuns } from '../pipeline-runs';
import { listClusters } from './cluster-list';
import { dataStamp } from './data-stamp';
import { fileOf, Jobs } from './jobs';
import { SparkGate } from './spark-gate';

const commandArguments = z.tuple([
  z.string(),
  z
    .strictObject({
      cluster: z.string(),
      params: z.record(z.string(), z.json()),
      check: z.boolean(),
      force: z.boolean(),
    })
    .partial()
    .optional(),
]);

/** The half of the server that reaches Spark. Registering it starts nothing. */
export function registerRunning(context: ServerContext): void {
  const { connection } = context;
  const runner = new Runner({
    onSessionsChanged: (sessions) =>
      void connection.sendNotification(SESSIONS_CHANGED, { sessions } satisfies SessionsChanged),
  });
  const gate = new SparkGate(context, runner);
  const jobs = new Jobs(context, runner);
  context.onShutdown(() => runner.dispose());
  context.provideLearnedSchemas((uri) => (uri.startsWith('file:') ? readLearnedSchemas(fileOf(uri)) : new Map()));

  gate.serve('jobgraph/run', (params, watch) => jobs.run(params, watch));
  gate.serve('jobgraph/preview', (params, watch) => jobs.preview(params, watch));
  gate.serve('jobgraph/learnColumns', (params, watch) => jobs.learnColumns(params, watch));
  gate.serve('jobgraph/testCluster', ({ folder, ...request }, watch) => runner.testCluster(folder, request, watch));
  gate.serve('jobgraph/doctor', ({ folder }) => runner.doctor(folder));
  serveJobTests(context, gate, runner);
  servePipelineRuns(context, gate, runner);

  context.onCommand(RUN_COMMAND, async (...args) => {
    gate.requireTrust();
    const parsed = commandArguments.safeParse(args);
    if (!parsed.success) throw new Error(`${RUN_COMMAND} takes a job's URI. ${z.prettifyError(parsed.error)}`);
    const record = await jobs.run({ uri: parsed.data[0], ...parsed.data[1] }, {});
    void connection.window[wentWell(record.status) ? 'showInformationMessage' : 'showErrorMessage'](
      asPlainText(outcomeText(record)),
    );
    return record;
  });

  function serve<Method extends keyof PlainRequests>(
    method: Method,
    answer: (params: PlainRequests[Method]['params']) => Promise<PlainRequests[Method]['result']>,
  ): void {
    connection.onRequest(method, answer);
  }

  serve('jobgraph/clusters', ({ folder }) => listClusters(folder));
  serve('jobgraph/dataStamp', async ({ uri, node }) => dataStamp((await context.checkJob(uri)).job, node, fileOf(uri)));
  serve('jobgraph/stopSpark', () => runner.stopSessions().then(() => null));
  serve('jobgraph/runLog', async (run) => ({ path: logFileOf(run), text: await readRunLog(run) }));
  serve('jobgraph/import', async ({ text, folder }) => {
    const { job, notes } = await importJob(text, diskFiles(folder)).catch((error: Error) => {
      throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
    });
    return { text: printJob(job), notes };
  });
  serve('jobgraph/runs', async ({ folders, limit }) => {
    const records = (await Promise.all(folders.map((folder) => listRuns(folder, { limit })))).flat();
    // Two folders of a workspace may lie in one project.
    const distinct = new Map(records.map((record) => [record.id, record]));
    return [...distinct.values()].sort((a, b) => b.id.localeCompare(a.id)).slice(0, limit);
  });
}
