import { rootCause } from '../../core/clusters/explain';
import { runProcess, type ProcessOptions } from '../system/processes';
import { eitherSignal } from '../system/observer';

const TOOL_MS = 120_000;

/** What a tool printed. */
export interface ToolOutput {
  lines: string[];
  /** Why it did not do what was asked. */
  problem?: string;
}

/** YARN or Kubernetes, where an application outlives spark-submit. One serves one application. */
export interface ClusterManager {
  kill(id: string): Promise<ToolOutput>;
  /** What the driver printed, and so the job's events. `onWait` is called if that has yet to come; without it, none is awaited. */
  driverLog(id: string, onWait?: () => void): Promise<ToolOutput>;
  /** For a person to run. */
  logCommand(id: string): string;
}

/** Never rejects. */
export async function runTool(
  command: string[],
  { signal, env }: Pick<ProcessOptions, 'env'> & { signal?: AbortSignal },
): Promise<ToolOutput> {
  const lines: string[] = [];
  const options = { env, signal: eitherSignal(AbortSignal.timeout(TOOL_MS), signal) };
  const ending = await runProcess(command, { ...options, onLine: (line) => lines.push(line) }).catch(() => undefined);
  if (ending?.code === 0) return { lines };
  if (!ending) return { lines, problem: `there was no answer in ${TOOL_MS / 1000} seconds` };
  const said = ending.error?.message ?? rootCause(lines) ?? lines.findLast((line) => /^\S/.test(line));
  return { lines, problem: said ?? 'no reason was given' };
}
