import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { RUNTIME_PACKAGE } from '../../core/codegen/runtime';
import { killTree, startProcess, type RunningProcess } from '../system/processes';
import { writeRuntime } from '../system/runtime-folder';
import { hostReply, REPLY_PREFIX, type HostReply, type HostRequest } from './host-messages';

const STOP_GRACE_MS = 6_000;

/** The process that keeps a session. It ends when its standard input closes, so it never outlives this one. */
export class Host {
  /** Resolves once the process and its folder are gone. */
  readonly gone: Promise<void>;
  private readonly process: RunningProcess;
  private asking: { onLine: (line: string) => void; answer: (reply: HostReply | undefined) => void } | undefined;
  private ended = false;

  static async launch(python: string, environmentFor: (folder: string) => NodeJS.ProcessEnv): Promise<Host> {
    const folder = await mkdtemp(path.join(tmpdir(), 'jobgraph-session-'));
    await writeRuntime(folder, { withHost: true });
    return new Host(python, folder, environmentFor(folder));
  }

  private constructor(
    python: string,
    readonly folder: string,
    env: NodeJS.ProcessEnv,
  ) {
    const onLine = (line: string): void => {
      if (line.startsWith(REPLY_PREFIX))
        this.asking?.answer(hostReply.parse(JSON.parse(line.slice(REPLY_PREFIX.length))));
      else if (line !== '') this.asking?.onLine(line);
    };
    this.process = startProcess([python, '-m', `${RUNTIME_PACKAGE}.host.server`], { cwd: folder, env, onLine });
    this.gone = this.process.ended.then(async () => {
      this.ended = true;
      // The JVM may have survived its Python.
      killTree(this.process.child);
      this.asking?.answer(undefined);
      await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
    });
  }

  get pid(): number | undefined {
    return this.process.child.pid;
  }

  /** One request at a time. There is no reply where the process ends first. */
  ask(request: HostRequest, onLine: (line: string) => void = () => undefined): Promise<HostReply | undefined> {
    if (this.ended) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const answer = (reply: HostReply | undefined): void => {
        this.asking = undefined;
        resolve(reply);
      };
      this.asking = { onLine, answer };
      this.notify(request);
    });
  }

  notify(request: HostRequest): void {
    this.process.child.stdin.write(`${JSON.stringify(request)}\n`);
  }

  async stop(): Promise<void> {
    this.process.child.stdin.end();
    const timer = setTimeout(() => this.kill(), STOP_GRACE_MS);
    await this.gone.finally(() => clearTimeout(timer));
  }

  kill(): void {
    if (!this.ended) killTree(this.process.child);
  }
}
