import { spawn } from 'node:child_process';
import parseCommand from 'cross-spawn/lib/parse';

/** A script whose runner has died gets this long to tidy up: see the runtime's host/supervisor.py. */
const GRACE_MS = 8_000;

// Its input ends when this process does, however that ends. The last line of it counts.
const WATCHDOG_SCRIPT = `
const [fs, { spawn }] = [require('node:fs'), require('node:child_process')];
require('node:stream/consumers').text(process.stdin).then((text) => {
  const { command, args, options, lockFolder, starter } = JSON.parse(text.trim().split('\\n').pop());
  const attempt = (act) => { try { act(); } catch {} };
  const holdLock = () => attempt(() => {
    fs.mkdirSync(lockFolder, { recursive: true });
    fs.utimesSync(lockFolder, new Date(), new Date());
  });
  const leave = () => (attempt(() => fs.rmdirSync(lockFolder)), process.exit());
  holdLock();
  setInterval(holdLock, 1000);
  if (starter) attempt(() => process.kill(-starter, 'SIGKILL'));
  setTimeout(() => spawn(command, args, options).on('error', leave).on('exit', leave), ${GRACE_MS});
});`;

export interface StopCommand {
  command: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeout: number;
  /** The cluster's lock, which the watchdog keeps until it is done, so that it cannot stop the next run's cluster. */
  lockFolder: string;
}

/** A small process of its own that runs a cluster's `stop` if this one dies before it has done so. */
export class StopWatchdog {
  // In VS Code our executable is Electron.
  private readonly child = spawn(process.execPath, ['-e', WATCHDOG_SCRIPT], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });

  constructor(private readonly stopCommand: StopCommand) {
    // A run does not fail for want of its watchdog.
    for (const emitter of [this.child, this.child.stdin]) emitter.on('error', () => undefined);
    this.setStarter(undefined);
  }

  /** The process of a `start` that is under way. It must not go on to bring the cluster up behind `stop`. */
  setStarter(starter: number | undefined): void {
    const {
      command: [program = '', ...args],
      lockFolder,
      ...place
    } = this.stopCommand;
    const call = parseCommand(program, args, { ...place, killSignal: 'SIGKILL', stdio: 'ignore', windowsHide: true });
    this.child.stdin.write(`${JSON.stringify({ ...call, lockFolder, starter })}\n`);
  }

  dismiss(): void {
    this.child.kill('SIGKILL');
  }
}
