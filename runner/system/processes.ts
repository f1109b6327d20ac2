import { spawnSync, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
// Node's own cannot start a batch file on Windows, which az, gcloud and yarn are.
import { spawn } from 'cross-spawn';
import { onAbort } from './observer';

export const IS_WINDOWS = process.platform === 'win32';

const KEPT_LINES = 400;
const PIPE_DRAIN_MS = 500;

export interface ProcessOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Each line of standard output and of standard error. */
  onLine?: (line: string) => void;
}

export interface ProcessExit {
  /** Null where a signal ended it, or it never started. */
  code: number | null;
  /** Why it never started. */
  error?: NodeJS.ErrnoException;
  /** Its last lines. */
  output: string[];
}

export interface RunningProcess {
  child: ChildProcessWithoutNullStreams;
  ended: Promise<ProcessExit>;
}

/** Starts a program in a process group of its own, so that Ctrl+C reaches only us and `killTree` all of it. */
export function startProcess([program = '', ...args]: readonly string[], options: ProcessOptions = {}): RunningProcess {
  const child = spawn(program, args, { cwd: options.cwd, env: options.env, detached: !IS_WINDOWS, windowsHide: true });
  const output: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input, crlfDelay: Infinity }).on('line', (line) => {
      if (output.push(line) > KEPT_LINES) output.shift();
      options.onLine?.(line);
    });
  }
  // Writing to a process that has died is reported through `ended`.
  child.stdin.on('error', () => undefined);
  const ended = new Promise<ProcessExit>((resolve) => {
    child.on('error', (error) => resolve({ code: null, error, output }));
    child.on('close', (code) => resolve({ code, output }));
    // A daemon that it left behind may hold the pipes open for ever.
    child.on('exit', (code) => setTimeout(() => resolve({ code, output }), PIPE_DRAIN_MS).unref());
  });
  return { child, ended };
}

/** Runs a program to its end. Cancellation kills it, and rejects. */
export async function runProcess(
  command: readonly string[],
  options: ProcessOptions & { signal?: AbortSignal; onStart?: (pid: number | undefined) => void } = {},
): Promise<ProcessExit> {
  options.signal?.throwIfAborted();
  const { child, ended } = startProcess(command, options);
  options.onStart?.(child.pid);
  child.stdin.end();
  const ending = await ended.finally(onAbort(options.signal, () => killTree(child)));
  child.stdout.destroy();
  child.stderr.destroy();
  options.signal?.throwIfAborted();
  return ending;
}

export function killTree(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (IS_WINDOWS) {
    spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}
