import { hasEnded, withReportLine, type ApplicationReport } from '../../core/clusters/applications';
import { rootCause, sentence } from '../../core/clusters/explain';
import { PlainError } from '../../core/run/failure';
import type { Execution, ExecutionEnd } from '../execution/execution';
import { notifyPhase } from '../system/observer';
import type { ClusterManager, ToolOutput } from './cluster-manager';

const CHECK = 'Check its destinations before you run it again.';

/** A submission as YARN or Kubernetes knows it. */
export class Application {
  private report: ApplicationReport = {};
  private readonly announced = new Set<string>();
  private killed: Promise<ToolOutput> | undefined;

  constructor(
    private readonly manager: ClusterManager,
    private readonly execution: Execution,
  ) {}

  get id(): string | undefined {
    return this.report.id;
  }

  /** YARN names an application before it decides whether to take it. */
  get wasTaken(): boolean {
    return this.report.state !== undefined;
  }

  /** Where the cluster ended it, that explains a failure better than the script can. */
  get loss(): PlainError | undefined {
    const { id, abortedFor } = this.report;
    if (!id || !abortedFor) return undefined;
    return new PlainError('cluster', `YARN ended ${id}: ${sentence(abortedFor)} ${this.readLog(id)}`);
  }

  /** Takes each line that spark-submit prints. */
  notice(line: string): void {
    const { name } = this.execution.cluster;
    const { id, state, reason } = (this.report = withReportLine(this.report, line));
    if (!id || this.execution.observer.signal?.aborted) return;
    if (state === 'running') this.announce('running', `Running on ${name} as ${id}`);
    if (state === 'waiting')
      this.announce('waiting', `Waiting for ${name} to start ${id}${reason ? `: ${reason}` : ''}`);
  }

  /** Says whether it is now known to be over. */
  async kill(): Promise<boolean> {
    const { id } = this.report;
    if (!id) return false;
    if (!this.killed && hasEnded(this.report)) return true;
    this.announce('stopping', `Stopping ${id}`);
    return !(await (this.killed ??= this.manager.kill(id))).problem;
  }

  /** For a driver on the cluster, once spark-submit has ended. Its output has to be fetched. */
  async outcome(id: string): Promise<ExecutionEnd> {
    const { observer, onLine } = this.execution;
    const cancelled = observer.signal?.aborted;
    if (cancelled && !(await this.kill())) {
      const cause = sentence((await this.killed)?.problem ?? '');
      return { doubt: `${id} could not be stopped, and may still be running: ${cause} Stop it on the cluster.` };
    }
    const { state, hasRun, reason } = this.report;
    const hasNothingToTell = cancelled && !hasRun;
    const onWait = (): void => this.announce('waiting', `Waiting for the log of ${id}`);
    const { lines, problem } = await this.manager.driverLog(id, hasNothingToTell ? undefined : onWait);
    for (const line of lines) onLine(line);

    const read = this.readLog(id);
    const unread = problem ? `its log could not be fetched: ${sentence(problem)}` : 'its log does not say how it went.';
    if (cancelled) return problem && hasRun ? { doubt: `${id} was stopped, but ${unread} ${CHECK}` } : { cancelled };
    if (this.loss) return { lost: this.loss };
    if (state === 'succeeded') return { doubt: `${id} has ended, but ${unread} ${read} ${CHECK}` };
    if (state !== 'failed') return { doubt: `${id} may still be running, and ${unread} ${read} ${CHECK}` };
    const cause = (problem ? undefined : rootCause(lines)) ?? reason ?? 'it gave no reason';
    return { crash: new PlainError('cluster', `The cluster reports that ${id} failed: ${sentence(cause)} ${read}`) };
  }

  private readLog(id: string): string {
    return `Read its log with "${this.manager.logCommand(id)}".`;
  }

  private announce(phase: Parameters<typeof notifyPhase>[1], message: string): void {
    if (!this.announced.has(message)) notifyPhase(this.execution.observer, phase, message);
    this.announced.add(message);
  }
}
