import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { SubmitProfile } from '../../core/clusters/config';
import { explainLaunchFailure, rootCause, sentence } from '../../core/clusters/explain';
import { embeddedRuntime, RUNTIME_PACKAGE } from '../../core/codegen/runtime';
import { EVENT_PREFIX } from '../../core/run/events';
import { killTree, startProcess, type ProcessExit } from '../system/processes';
import { supervisorIn, writeRuntime } from '../system/runtime-folder';
import { notifyLog, notifyPhase } from '../system/observer';
import { cancelDeadline } from '../execution/cancel-deadline';
import type { Execution, ExecutionEnd } from '../execution/execution';
import { Application } from './application';
import { planSubmission, type Submission } from './submission';

const UNNAMED =
  'spark-submit was stopped before it named an application, so one may still be running. Look for it on the cluster.';
const UNREPORTED =
  'spark-submit named no application, so its log could not be fetched. Let spark-submit log at the level INFO, and check the destinations before you run it again.';

/** What spark-submit's output has told us. */
interface Progress {
  scriptStarted: boolean;
  /** On YARN and Kubernetes. */
  application?: Application;
}

/** Runs a script through spark-submit, which is given one file that holds the runtime, the script and its parameters. */
export async function submit(profile: SubmitProfile, execution: Execution): Promise<ExecutionEnd> {
  const folder = await mkdtemp(path.join(tmpdir(), 'jobgraph-submit-'));
  try {
    const submission = await planSubmission(profile, execution, folder);
    const { script, args, params } = execution;
    const cancelFile = submission.driverIsHere ? path.join(folder, 'cancelled') : null;
    const { driverConfigs: configs, logLevel, manager } = submission;
    const request = { text: script.text, folder: execution.folder, args, params, configs, logLevel, cancelFile };
    const program = [
      embeddedRuntime({ withHost: true }),
      `from ${RUNTIME_PACKAGE}.host.submitted import run_submitted`,
      `run_submitted(${JSON.stringify(JSON.stringify(request))})\n`,
    ];
    await writeFile(path.join(folder, 'job.py'), program.join('\n\n'));
    await writeRuntime(folder, { withHost: true });
    const progress: Progress = { scriptStarted: false, application: manager && new Application(manager, execution) };
    const ending = await follow(submission, folder, execution, progress);
    return await (submission.driverIsHere ? endOfDriver : endOfApplication)(ending, progress, execution);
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
  const { python, sparkSubmit, options, driverIsHere, env } = submission;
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
      progress.application?.notice(line);
    },
  });
  const kill = (): void => killTree(child);
  const cancel = async (): Promise<void> => {
    if (progress.scriptStarted) child.stdin.write('\n');
    // A spark-submit that sees its application end says whether that had begun, and removes what it uploaded.
    else if (driverIsHere || !(await progress.application?.kill())) kill();
  };
  const deadline = cancelDeadline(observer, () => void cancel(), kill);
  const ending = await ended;
  deadline.clear();
  kill();
  return ending;
}

async function endOfDriver(
  { code, output }: ProcessExit,
  { scriptStarted, application }: Progress,
  { observer }: Execution,
): Promise<ExecutionEnd> {
  if (observer.signal?.aborted) {
    // One that waits in a queue has no driver to miss, and would go on waiting.
    if (!scriptStarted && application?.id && !(await application.kill()))
      notifyLog(
        observer,
        `${application.id} could not be stopped. It has no driver, and will fail when its turn comes.`,
      );
    return { cancelled: true };
  }
  if (code === 0) return {};
  if (application?.loss) return { lost: application.loss };
  if (!scriptStarted) return { crash: explainLaunchFailure(output) };
  const cause = sentence(rootCause(output) ?? 'the driver was killed');
  return { doubt: `The job ended without saying how: ${cause} Check its destinations before you run it again.` };
}

async function endOfApplication(
  { code, output }: ProcessExit,
  { application }: Progress,
  { observer }: Execution,
): Promise<ExecutionEnd> {
  const wasRefused = !application?.wasTaken && code !== 0 && rootCause(output) !== undefined;
  if (application?.id && !wasRefused) return application.outcome(application.id);
  if (observer.signal?.aborted) return { doubt: UNNAMED };
  return code === 0 ? { doubt: UNREPORTED } : { crash: explainLaunchFailure(output) };
}
