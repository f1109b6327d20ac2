import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { applicationIn, reportsFailure, type Application } from '../../core/clusters/applications';
import type { SubmitProfile } from '../../core/clusters/config';
import { explainLaunchFailure, rootCause, sentence } from '../../core/clusters/explain';
import { embeddedRuntime, RUNTIME_PACKAGE } from '../../core/codegen/runtime';
import { EVENT_PREFIX } from '../../core/run/events';
import { PlainError } from '../../core/run/failure';
import { killTree, runProcess, startProcess, type ProcessExit } from '../system/processes';
import { supervisorIn, writeRuntime } from '../system/runtime-folder';
import { notifyPhase } from '../system/observer';
import { cancelDeadline } from '../execution/cancel-deadline';
import type { Execution, ExecutionEnd } from '../execution/execution';
import { planSubmission, type Submission } from './submission';

const TOOL_MS = 120_000;
const UNNAMED =
  'spark-submit was stopped before it named an application, so one may still be running. Look for it on the cluster.';

/** What spark-submit's output has told us. */
interface Progress {
  scriptStarted: boolean;
  application?: Application;
  driverFailed: boolean;
}

/** Runs a script through spark-submit, which is given one file that holds the runtime, the script and its parameters. */
export async function submit(profile: SubmitProfile, execution: Execution): Promise<ExecutionEnd> {
  const submission = await planSubmission(profile, execution);
  const folder = await mkdtemp(path.join(tmpdir(), 'jobgraph-submit-'));
  try {
    const { script, args, params } = execution;
    const cancelFile = submission.driverIsHere ? path.join(folder, 'cancelled') : null;
    const { secretConfigs } = submission;
    const request = { text: script.text, folder: execution.folder, args, params, secretConfigs, cancelFile };
    const application = [
      embeddedRuntime({ withHost: true }),
      `from ${RUNTIME_PACKAGE}.host.submitted import run_submitted`,
      `run_submitted(${JSON.stringify(JSON.stringify(request))})\n`,
    ];
    await writeFile(path.join(folder, 'job.py'), application.join('\n\n'));
    await writeRuntime(folder, { withHost: true });
    const progress: Progress = { scriptStarted: false, driverFailed: false };
    const ending = await follow(submission, folder, execution, progress);
    if (progress.application) return await endOfApplication(progress.application, progress, submission, execution);
    if (execution.observer.signal?.aborted) return submission.driverIsHere ? { cancelled: true } : { doubt: UNNAMED };
    if (ending.code === 0) return {};
    if (!progress.scriptStarted) return { crash: explainLaunchFailure(ending.output) };
    const cause = sentence(rootCause(ending.output) ?? 'the driver was killed');
    return { doubt: `The job ended without saying how: ${cause} Check its destinations before you run it again.` };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function follow(
  submission: Submission,
  folder: string,
  execution: Execution,
  progress: Progress,
): Promise<ProcessExit> {
  const { cluster, observer } = execution;
  const { python, sparkSubmit, options, master, driverIsHere, env } = submission;
  observer.signal?.throwIfAborted();
  notifyPhase(observer, 'starting', `Submitting to ${cluster.name}`);
  const supervisor = [...python, supervisorIn(folder), `--grace=${driverIsHere ? 8 : 0}`];
  const { child, ended } = startProcess([...supervisor, ...sparkSubmit, ...options, path.join(folder, 'job.py')], {
    cwd: folder,
    env,
    onLine(line) {
      execution.onLine(line);
      deadline.notice(line);
      if (line.startsWith(EVENT_PREFIX) && !progress.scriptStarted) {
        progress.scriptStarted = true;
        notifyPhase(observer, 'running', `Running on ${cluster.name}`);
      }
      if (line.includes('Initial job has not accepted any resources')) {
        notifyPhase(observer, 'waiting', `Waiting for ${cluster.name} to have a worker with free cores and memory`);
      }
      if (driverIsHere) return;
      progress.application ??= applicationIn(line, master, sparkSubmit);
      progress.driverFailed ||= reportsFailure(line);
    },
  });
  const kill = (): void => killTree(child);
  const deadline = cancelDeadline(observer, () => (progress.scriptStarted ? child.stdin.write('\n') : kill()), kill);
  const ending = await ended;
  deadline.clear();
  kill();
  return ending;
}

/** A driver on the cluster outlives spark-submit, and its output has to be fetched. */
async function endOfApplication(
  { id, logCommand, killCommand }: Application,
  { driverFailed }: Progress,
  { env }: Submission,
  { observer, onLine }: Execution,
): Promise<ExecutionEnd> {
  const succeeds = async (command: string[]): Promise<boolean> => {
    const ending = await runProcess(command, { env, onLine, signal: AbortSignal.timeout(TOOL_MS) }).catch(
      () => undefined,
    );
    return ending?.code === 0;
  };
  const cancelled = observer.signal?.aborted;
  if (cancelled) {
    notifyPhase(observer, 'stopping', `Stopping ${id}`);
    if (!(await succeeds(killCommand)))
      return { doubt: `${id} could not be stopped, and may still be running. Stop it on the cluster.` };
  }
  await succeeds(logCommand);
  if (cancelled) return { cancelled };
  const remedy = `Read its log with "${logCommand.join(' ')}".`;
  if (driverFailed) return { crash: new PlainError('cluster', `The cluster reports that ${id} failed. ${remedy}`) };
  return { doubt: `${id} was submitted, but its own account of the run could not be fetched. ${remedy}` };
}
