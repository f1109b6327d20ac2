import * as z from 'zod';
import { RUN_COMMAND, SESSIONS_CHANGED, type SessionsChanged } from '../../core/protocol/run';
import { wentWell } from '../../core/run/result';
import { asPlainText, outcomeText } from '../../core/run/wording';
import { refsOf } from '../../runner/diff/git';
import { Runner } from '../../runner/runner';
import type { ServerContext } from '../documents/context';
import { serveJobTests } from './job-tests';
import { servePipelineRuns } from './pipeline-runs';
import { fileOf, Jobs } from './jobs';
import { serveWorkspaceRequests } from './workspace-requests';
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

  gate.serve('jobgraph/run', (params, observer) => jobs.run(params, observer));
  gate.serve('jobgraph/preview', (params, observer) => jobs.preview(params, observer));
  gate.serve('jobgraph/state', (params, observer) => jobs.state(params, observer));
  gate.serve('jobgraph/trace', (params, observer) => jobs.trace(params, observer));
  gate.serve('jobgraph/suggest', (params, observer) => jobs.suggest(params, observer));
  gate.serve('jobgraph/learnColumns', (params, observer) => jobs.learnColumns(params, observer));
  gate.serve('jobgraph/diff', (params, observer) => jobs.compare(params, observer));
  gate.serve('jobgraph/gitRefs', ({ uri }) => refsOf(fileOf(uri)));
  gate.serve('jobgraph/testCluster', ({ folder, ...request }, observer) =>
    runner.testCluster(folder, request, observer),
  );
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

  serveWorkspaceRequests(context, runner);
}
