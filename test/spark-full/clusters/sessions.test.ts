import { existsSync, readdirSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { ConnectProfile } from '../../../core/clusters/config';
import type { RunUpdate } from '../../../core/run/result';
import { plainScript } from '../../../runner/clusters/probe';
import { Runner, type RunnerOptions } from '../../../runner/runner';
import { descendantsOf, isRunning, listeningAddresses } from '../../support/processes';
import { freePort, TINY_DATA_CONFIGS } from '../../support/servers';
import { ENGINES, python, runScript, scratchFolder, testCluster, testRunner, writeFiles } from '../../support/spark';
import {
  ENDLESS_QUERY,
  endlessOnConnect,
  isWriting,
  PATIENTLY,
  project,
  queryJob,
  SOURCE,
} from '../../spark/runner/jobs';

const ENDLESS = { 'a.job.json': queryJob(ENDLESS_QUERY) };

// A regex that backtracks never looks whether its task has been killed. The same expression says that it has begun.
const STUBBORN_TASKS = `import threading, time
from pyspark.sql import SparkSession
spark = SparkSession.active()
def announce():
    while not spark._jvm.System.getProperty("matching"):
        time.sleep(0.05)
    print("busy")
threading.Thread(target=announce, daemon=True).start()
text = "concat(reflect('java.lang.System', 'setProperty', 'matching', 'yes'), repeat('a', 200))"
spark.sql(f"SELECT {text} RLIKE '(.*a){{50}}b' FROM range(1)").collect()`;

afterEach(() => vi.unstubAllEnvs());

function ownRunner(options: RunnerOptions = {}): Runner {
  const runner = new Runner({ local: { connectors: [], configs: TINY_DATA_CONFIGS }, ...options });
  onTestFinished(() => runner.dispose());
  return runner;
}

async function connectProfile(): Promise<ConnectProfile> {
  return (await testCluster('connect')).profile as ConnectProfile;
}

/** A server on loopback. The function that it gives closes it and cuts its connections. */
async function listen(onSocket: (socket: Socket) => void): Promise<{ url: string; cut: () => void }> {
  const [port, sockets] = [await freePort(), new Set<Socket>()];
  const server = createServer((socket) => onSocket(socket.on('error', () => undefined)));
  await new Promise<void>((resolve) =>
    server.on('connection', (socket) => sockets.add(socket)).listen(port, '127.0.0.1', resolve),
  );
  const cut = (): void => [...sockets].forEach((socket) => socket.destroy(), server.close());
  onTestFinished(cut);
  return { url: `sc://localhost:${port}`, cut };
}

describe.each(ENGINES)('the warm session on %s', (on) => {
  test('cancels a run, and one that waits behind it, and stays warm', async () => {
    const folder = await project(on, ENDLESS);
    const before = await python('import os; result = os.getpid()', { on });
    const [first, second] = [new AbortController(), new AbortController()];
    const updates: RunUpdate[] = [];
    const file = `${folder}/a.job.json`;
    const isBusy = on === 'connect' ? await endlessOnConnect() : () => updates.some(isWriting);
    const running = testRunner.run({ file }, { signal: first.signal, onUpdate: (update) => updates.push(update) });
    await vi.waitUntil(isBusy, PATIENTLY);
    const waiting = await testRunner.run({ file }, { signal: second.signal, onUpdate: () => second.abort() });
    expect(waiting).toMatchObject({ status: 'cancelled', sparkVersion: null });
    first.abort();
    expect(await running).toMatchObject({ status: 'cancelled', written: [], error: null });
    expect(readdirSync(folder).sort()).toEqual(['.jobgraph', 'a.job.json', 'jobgraph.json', 'rows.csv']);
    // This would wait for ever if the endless tasks still held the cores.
    expect(await python('import os; spark.range(9).count(); result = os.getpid()', { on })).toBe(before);
  });

  test('says how to get a jar that the cluster lacks', async () => {
    const script = 'from pyspark.sql import SparkSession; SparkSession.active().read.format("absent").load().schema';
    const advice = on === 'connect' ? 'Start the server of "connect" with' : 'to "packages" of the cluster "local"';
    expect((await runScript(script, { on })).error?.message).toContain(advice);
  });

  test("keeps one script's secrets, input and mistakes from the next", async () => {
    const code = 'import os, sys; print(os.environ["KEY"], repr(sys.stdin.read()), end=""); raise ValueError("no")';
    const failed = await runScript(code, { on, secrets: { KEY: 'hunter22' } });
    expect(failed).toMatchObject({
      status: 'failed',
      error: { message: 'ValueError: no' },
      log: expect.stringContaining("*** ''"),
    });
    expect(await python('import os; result = "KEY" in os.environ', { on })).toBe(false);
    expect((await runScript('pass', { on })).status).toBe('unknown');
  });
});

describe('the local Spark', () => {
  test('listens on loopback only', async () => {
    const pid = await python<number>('result = spark._jvm.ProcessHandle.current().pid()');
    const addresses = listeningAddresses(pid);
    expect(addresses.length).toBeGreaterThan(2);
    expect(addresses.filter((address) => !/0100007F$|^0{24}01000000$/.test(address))).toEqual([]);
  });

  test('says when it dies in a run, starts again as its profile asks, and ends when its tasks ignore a cancellation', async () => {
    const runner = ownRunner();
    const folder = await project({ type: 'local' }, ENDLESS);
    const killJava = (): void => {
      const java = descendantsOf(runner.sessions()[0]!.pid!).find(({ commandLine }) =>
        commandLine.includes('SparkSubmit'),
      );
      process.kill(java!.pid, 'SIGKILL');
    };
    const record = await runner.run(
      { file: `${folder}/a.job.json` },
      { onUpdate: (update) => isWriting(update) && killJava() },
    );
    expect(record).toMatchObject({
      status: 'failed',
      error: { kind: 'cluster', message: expect.stringMatching(/^Spark stopped/) },
    });
    expect(runner.sessions()).toEqual([]);

    const profile = {
      type: 'local' as const,
      python_packages: ['cowsay==6.1'],
      configs: { 'spark.hadoop.key': 'a ${env:KEY}', 'spark.hadoop.password': 'hunter33' },
    };
    const lease = runner.lease({ name: 'own', profile, folder }, { secrets: { KEY: 'hunter22' } });
    const code = `from pyspark.sql import SparkSession
context = SparkSession.active().sparkContext
print("worker has", context.parallelize([1], 1).map(lambda _: __import__("cowsay").__name__).first())
print("key is", context._jsc.hadoopConfiguration().get("key"))
print("password ends in", context._jsc.hadoopConfiguration().get("password")[-2:])`;
    const log: string[] = [];
    await lease.run(plainScript(code), {}, { onUpdate: (update) => update.type === 'log' && log.push(update.text) });
    expect(log).toEqual(expect.arrayContaining(['worker has cowsay', 'key is a ***', 'password ends in 33']));
    const processes = descendantsOf(runner.sessions()[0]!.pid!);
    expect(JSON.stringify(processes)).not.toMatch(/hunter(22|33)/);

    const cancellation = new AbortController();
    const onUpdate = (update: RunUpdate) => update.type === 'log' && update.text === 'busy' && cancellation.abort();
    const stubborn = await lease.run(plainScript(STUBBORN_TASKS), {}, { signal: cancellation.signal, onUpdate });
    expect(stubborn.status).toBe('cancelled');
    await vi.waitUntil(() => processes.every(({ pid }) => !isRunning(pid)), PATIENTLY);
  });

  test('heeds a signal that does not wake the main thread, as none does on Windows', async () => {
    const code = `
      import signal, threading
      from jobgraph_runtime.engine.signals import cancellable, tagged

      run = new_run()
      run.cancellation.deferred = True
      with cancellable(run), tagged(run):
          threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
          try:
              spark.sql(args).collect()
          except Exception as error:
              result = str(error)`;
    expect(await python(code, { args: ENDLESS_QUERY })).toContain('cancelled');
  });

  test('takes no signal to a child of the script for a cancellation', async () => {
    const code = `
      import os, signal
      from jobgraph_runtime.engine.signals import cancellable

      run = new_run()
      run.cancellation.deferred = True
      with cancellable(run):
          if (child := os.fork()) == 0:
              signal.raise_signal(signal.SIGTERM)
              os._exit(0)
          os.waitpid(child, 0)
      result = run.cancellation.requested`;
    expect(await python(code)).toBe(false);
  });

  test('names a jar that cannot be had, and keeps the session that it has', async () => {
    await python('pass');
    const before = testRunner.sessions();
    const repository = scratchFolder();
    const resolver = `<filesystem name="empty"><artifact pattern="${repository}/[artifact].[ext]"/></filesystem>`;
    writeFiles(repository, {
      'ivy.xml': `<ivysettings><settings defaultResolver="empty"/><resolvers>${resolver}</resolvers></ivysettings>`,
    });
    const profile = {
      type: 'local' as const,
      packages: ['org.example:absent:1.0'],
      configs: { 'spark.jars.ivySettings': `${repository}/ivy.xml` },
    };
    const { error } = await testRunner.lease({ name: 'local', profile, folder: '.' }).run(plainScript('pass'));
    expect(error?.message).toMatch(/org.example:absent:1.0.* could not be fetched. Check/);
    expect(testRunner.sessions()).toEqual(before);
  });

  test('names a missing Java', async () => {
    vi.stubEnv('JAVA_HOME', scratchFolder());
    expect(await ownRunner().testCluster(scratchFolder())).toMatchObject({
      error: {
        kind: 'setup',
        message: expect.stringMatching(/needs Java 17 or 21, and there is none in JAVA_HOME/),
      },
    });
  });
});

describe('a Spark Connect cluster', () => {
  const failureOn = async (profile: object, secrets = {}) => {
    const outcome = await ownRunner().testCluster(await project(profile), { secrets });
    return outcome.status === 'failed' ? outcome.error : outcome;
  };

  test('that is unreachable, is something else, or refuses the token, says so', async () => {
    const { url } = await connectProfile();
    const token = '${env:JOBGRAPH_OTHER_TOKEN}';
    const byAddress = url.replace('localhost', '127.0.0.1');
    const other = await listen((socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));
    const failures = await Promise.all([
      failureOn({ type: 'connect', url: `sc://127.0.0.1:${await freePort()}` }),
      failureOn({ type: 'connect', url: other.url }),
      failureOn({ type: 'connect', url }),
      failureOn({ type: 'connect', url: byAddress, token }, { JOBGRAPH_OTHER_TOKEN: 'hunter22' }),
      failureOn({ type: 'connect', url, token }),
      failureOn({ type: 'connect', url, token }, { JOBGRAPH_OTHER_TOKEN: 'hunter22' }),
    ]);
    expect(failures).toEqual([
      { kind: 'cluster', message: expect.stringMatching(/cannot be reached at sc:.*nothing listens there. Check/) },
      { kind: 'cluster', message: expect.stringContaining('does not answer as a Spark Connect server') },
      { kind: 'config', message: expect.stringContaining('wants a token') },
      { kind: 'config', message: expect.stringContaining(`If the server has no TLS, write ${url} in "url".`) },
      { kind: 'secret', secret: 'JOBGRAPH_OTHER_TOKEN', message: expect.stringContaining('has no value') },
      {
        kind: 'secret',
        secret: 'JOBGRAPH_OTHER_TOKEN',
        message: `${url} refused the token. Give JOBGRAPH_OTHER_TOKEN a valid one.`,
      },
    ]);
  });

  test('that goes away in a run says so', async () => {
    const profile = await connectProfile();
    const port = Number(profile.url.split(':').at(-1));
    const relay = await listen((socket) =>
      socket.pipe(connect(port, '127.0.0.1').on('error', () => undefined)).pipe(socket),
    );
    const folder = await project({ ...profile, url: relay.url }, { 'a.job.json': queryJob('SELECT * FROM t') });
    const record = await ownRunner().run(
      { file: `${folder}/a.job.json` },
      { onUpdate: (update) => isWriting(update) && relay.cut() },
    );
    expect(record).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('was lost during the run') },
    });
  });

  test('gets a new session after a crash or a change of settings, and lets an idle one go', async () => {
    const runner = ownRunner();
    const profile = await connectProfile();
    const pidWith = async (changes: object): Promise<number> => {
      expect(await runner.testCluster(await project({ ...profile, ...changes }))).toMatchObject({
        status: 'succeeded',
      });
      return runner.sessions()[0]!.pid!;
    };
    const first = await pidWith({});
    expect(await pidWith({ description: 'The same cluster' })).toBe(first);
    process.kill(first, 'SIGKILL');
    const second = await pidWith({});
    runner.configure({ idleMinutes: 0.01 });
    const third = await pidWith({ configs: { 'spark.sql.caseSensitive': true } });
    expect(new Set([first, second, third]).size).toBe(3);
    await vi.waitUntil(() => runner.sessions().length === 0 && !isRunning(third), PATIENTLY);
  });

  test('goes on starting for a request that takes the place of a cancelled one', async () => {
    const [runner, folder, older] = [ownRunner(), await project('connect'), new AbortController()];
    expect(await runner.testCluster(folder, {}, { signal: older.signal, onUpdate: () => older.abort() })).toEqual({
      status: 'cancelled',
    });
    const phases: string[] = [];
    await runner.testCluster(
      folder,
      {},
      { onUpdate: (update) => update.type === 'phase' && phases.push(update.phase) },
    );
    expect(phases).toEqual(['waiting', 'running']);
  });

  test('writes to the catalog that each run’s parameters name', async () => {
    const configs = {
      'spark.sql.catalog.lake': 'org.apache.iceberg.spark.SparkCatalog',
      'spark.sql.catalog.lake.type': 'hadoop',
      'spark.sql.catalog.lake.warehouse': '{place}',
    };
    const out = { id: 'out', type: 'destination', input: 'rows', format: 'iceberg', path: 'lake.db.t' };
    const folder = await project('connect', { 'a.job.json': { version: 1, spark: { configs }, nodes: [SOURCE, out] } });
    const runner = ownRunner();
    for (const place of [`${folder}/prod`, `${folder}/dev`]) {
      expect((await runner.run({ file: `${folder}/a.job.json`, paramTexts: { place } })).error).toBeNull();
      expect(readdirSync(`${place}/db/t/metadata`).filter((name) => name.startsWith('snap'))).toHaveLength(1);
    }
  });

  test('starts relative paths at its base_path', async () => {
    const base = scratchFolder({ 'rows.csv': 'id\n1\n' });
    const folder = await project(
      { ...(await connectProfile()), base_path: base },
      { 'a.job.json': queryJob('SELECT * FROM t') },
    );
    expect(await ownRunner().run({ file: `${folder}/a.job.json` })).toMatchObject({ written: [{ rows: 1 }] });
    expect([existsSync(`${base}/out`), existsSync(`${folder}/out`)]).toEqual([true, false]);
  });
});
