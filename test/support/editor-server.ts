/** A code-server with a fresh profile and the packaged extension, and a Chromium to show it. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Browser } from 'playwright-core';
import { findChromium, findCodeServer, packageExtension, ROOT, run } from './editor-tools';

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** In the job of this name, X deletes and Delete does not. Keys are read at the start, so the profile has them. */
export const REBOUND_JOB = 'rebound.job.json';
const KEYBINDINGS = [
  { key: 'delete', command: '', when: `resourceFilename == ${REBOUND_JOB}` },
  { key: 'x', command: 'jobgraph.canvas.delete', when: `resourceFilename == ${REBOUND_JOB}` },
];

// The shell leads a process group of its own. When its input closes, as it does however the tests end, it ends that group.
const KEEPER = 'folder=$1; shift; "$@" </dev/null & read -r _; trap "" TERM; kill 0; wait; sleep 1; rm -rf "$folder"';

export interface CodeServer {
  host: string;
  /** Holds the profile, the logs and the workspace. */
  folder: string;
  workspace: string;
  /** Where the driver extension listens. */
  driverSocket: string;
  stop(): Promise<void>;
}

export interface CodeServerOptions {
  /** Opens the workspace in Restricted Mode. */
  untrusted?: boolean;
  env?: Record<string, string>;
}

/** Every folder in test/editor/extensions is installed beside the product. */
export async function startCodeServer({ untrusted, env: extraEnv }: CodeServerOptions = {}): Promise<CodeServer> {
  const [program, vsix] = await Promise.all([findCodeServer(), packageExtension()]);
  const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'jobgraph-editor-')));
  const inFolder = (name: string): string => path.join(folder, name);
  await mkdir(inFolder('workspace'));
  await mkdir(inFolder('user/User'), { recursive: true });
  await writeFile(inFolder('user/User/settings.json'), JSON.stringify(SETTINGS));
  await writeFile(inFolder('user/User/keybindings.json'), JSON.stringify(KEYBINDINGS));
  await cp(path.join(ROOT, 'test/editor/extensions'), inFolder('extensions'), { recursive: true });

  const env = {
    ...process.env,
    ...extraEnv,
    PATH: path.dirname(program) + path.delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: inFolder('config'),
    XDG_DATA_HOME: inFolder('data'),
  };
  const profile = ['--user-data-dir', inFolder('user'), '--extensions-dir', inFolder('extensions')];
  await run(program, [...profile, '--install-extension', vsix], { env });

  const flags = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-update-check'];
  flags.push('--disable-proxy', ...(untrusted ? [] : ['--disable-workspace-trust']));
  const log = openSync(inFolder('server.log'), 'w');
  const keeper = spawn('sh', ['-c', KEEPER, 'sh', folder, program, ...profile, ...flags], {
    env,
    detached: true,
    stdio: ['pipe', log, log],
  });
  const ended = once(keeper, 'exit');
  return {
    host: await listeningHost(inFolder('server.log')),
    folder,
    workspace: inFolder('workspace'),
    driverSocket: inFolder('workspace.sock'),
    async stop() {
      keeper.stdin?.end();
      await ended;
    },
  };
}

async function listeningHost(logFile: string): Promise<string> {
  let log = '';
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(100)) {
    log = await readFile(logFile, 'utf8');
    const host = /listening on http:\/\/([\d.:]+)/.exec(log)?.[1];
    if (host) return host;
  }
  throw new Error(`code-server did not start:\n${log}`);
}

let browser: Promise<Browser> | undefined;

/** Chromium talks to the tests through a pipe, and ends when that closes. */
export function sharedBrowser(): Promise<Browser> {
  return (browser ??= findChromium().then((executablePath) =>
    chromium.launch({
      executablePath,
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    }),
  ));
}
