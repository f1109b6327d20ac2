/** Real Spark servers on loopback. Each ends with the process that started it, however that ends. */

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';

import { FORMATS } from '../../core/catalog/formats/formats';
import { delta } from '../../core/catalog/formats/tables';
import { mergeNeeds, type StartNeeds } from '../../core/clusters/start-configs';
import { connectorNeeds } from '../../runner/execution/execution';
import { runProcess, startProcess } from '../../runner/system/processes';
import { supervisorIn, writeRuntime } from '../../runner/system/runtime-folder';
import { sparkEnvironment } from '../../runner/config/spark-environment';
import { withDefaults } from '../../runner/config/settings';
import { confArguments } from '../../runner/config/spark-submit';
import { pathOption, sparkJavaOptions } from '../../runner/setup/class-archive';
import { sparkTool, withJars } from '../../runner/setup/jars';
import { sparkPython } from '../../runner/setup/python-environment';
import { scratchFolder } from './scratch';

export interface Server {
  url: string;
  /** Ends it at once, as a crash would. */
  kill(): Promise<void>;
}

export const QUICK_JVM = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=512m -Xverify:none';

/** Tiny data is done before the optimising compiler, or a second task, could pay for itself. */
export const TINY_DATA_CONFIGS = {
  'spark.driver.extraJavaOptions': QUICK_JVM,
  'spark.driver.memory': '2g',
  'spark.sql.shuffle.partitions': '2',
  'spark.databricks.delta.snapshotPartitions': '1',
};

/** Every connector that the tests use, so that none of them restarts Spark. */
export const TEST_CONNECTORS = FORMATS.filter(({ format }) =>
  ['delta', 'iceberg', 'avro', 'postgresql'].includes(format),
);

/** Variables for a Spark that a test starts by itself. */
export async function quickStart(): Promise<{ SPARK_LOCAL_IP: string; SPARK_SUBMIT_OPTS: string }> {
  const settings = withDefaults();
  const { python, sparkVersion } = await sparkPython(settings, {});
  const { 'spark.jars': jars } = await withJars(connectorNeeds(delta, sparkVersion), settings, python, {});
  const archive = await sparkJavaOptions({ settings, python, jars }, {});
  return { SPARK_LOCAL_IP: '127.0.0.1', SPARK_SUBMIT_OPTS: `${archive} -XX:TieredStopAtLevel=1` };
}

/** Different ports on loopback where nothing listens. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export const freePort = async (): Promise<number> => (await freePorts(1))[0]!;

export async function sparkJarsFolder(): Promise<string> {
  const { python } = await sparkPython(withDefaults(), {});
  const findSpark = 'import importlib.util; print(importlib.util.find_spec("pyspark").submodule_search_locations[0])';
  return `${(await runProcess([python, '-c', findSpark])).output[0]}/jars`;
}

export async function startConnectServer(
  more: Partial<StartNeeds> = {},
  { connectors = TEST_CONNECTORS, env = {} } = {},
): Promise<Server & { token: string; log: string[] }> {
  const log: string[] = [];
  const [port, token] = [await freePort(), randomUUID()];
  const settings = withDefaults();
  const { python, sparkVersion } = await sparkPython(settings, {});
  const needs = mergeNeeds(...connectors.map((format) => connectorNeeds(format, sparkVersion)), more);
  const configs = {
    ...TINY_DATA_CONFIGS,
    ...(await withJars(needs, settings, python, {})),
    'spark.ui.enabled': 'false',
    'spark.connect.grpc.binding.address': '127.0.0.1',
    'spark.connect.grpc.binding.port': String(port),
  };
  const kill = await startDaemon(
    'spark-submit',
    [
      ...['--class', 'org.apache.spark.sql.connect.service.SparkConnectServer', '--master', 'local[2]'],
      ...confArguments(configs),
      'spark-internal',
    ],
    /Spark Connect server started/,
    { SPARK_CONNECT_AUTHENTICATE_TOKEN: token, ...env },
    log,
  );
  // The client sends a token without TLS only to this name.
  return { url: `sc://localhost:${port}`, token, log, kill };
}

/** A standalone master with one worker, whose executors work in `workFolder`. */
export async function startStandalone(): Promise<Server & { workFolder: string }> {
  const [port, workFolder] = [await freePort(), scratchFolder()];
  const url = `spark://127.0.0.1:${port}`;
  const common = ['--host', '127.0.0.1', '--webui-port', '0'];
  const env = { SPARK_MASTER_OPTS: '-Dspark.master.rest.enabled=false' };
  const master = ['org.apache.spark.deploy.master.Master', ...common, '--port', String(port)];
  const killMaster = await startDaemon('spark-class', master, /I have been elected leader/, env);
  const worker = [
    'org.apache.spark.deploy.worker.Worker',
    url,
    ...common,
    '--cores',
    '2',
    '--memory',
    '2g',
    '--work-dir',
    workFolder,
  ];
  const killWorker = await startDaemon('spark-class', worker, /Successfully registered with master/, env);
  return { url, workFolder, kill: async () => void (await Promise.all([killWorker(), killMaster()])) };
}

const DAEMON_LOGGING = `rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
logger.deploy.name = org.apache.spark.deploy
logger.deploy.level = info
logger.tasks.name = org.apache.spark.scheduler.TaskSchedulerImpl
logger.tasks.level = info
logger.executor.name = org.apache.spark.executor.Executor
logger.executor.level = info
logger.connect.name = org.apache.spark.sql.connect.service.SparkConnectServer
logger.connect.level = info
`;

async function startDaemon(
  tool: Parameters<typeof sparkTool>[1],
  args: string[],
  ready: RegExp,
  extra: NodeJS.ProcessEnv,
  log: string[] = [],
): Promise<Server['kill']> {
  const settings = withDefaults();
  const { python } = await sparkPython(settings, {});
  const folder = scratchFolder({ 'log4j2.properties': DAEMON_LOGGING });
  await writeRuntime(folder, { withHost: true });
  // Not by SPARK_CONF_DIR, which would change the class path that the archive was made for.
  const logging = pathOption('-Dlog4j2.configurationFile', path.join(folder, 'log4j2.properties'));
  const quick = await quickStart();
  const javaOptions = `${quick.SPARK_SUBMIT_OPTS} ${logging}`;
  const env = {
    ...sparkEnvironment(settings, python),
    SPARK_LOCAL_DIRS: folder,
    ...quick,
    SPARK_SUBMIT_OPTS: javaOptions,
    SPARK_DAEMON_JAVA_OPTS: javaOptions,
    ...extra,
  };
  const command = [python, supervisorIn(folder), '--grace=0', ...sparkTool(python, tool), ...args];
  return new Promise((resolve, reject) => {
    const kill = async (): Promise<void> => {
      child.stdin.end();
      await ended;
    };
    const { child, ended } = startProcess(command, {
      cwd: folder,
      env,
      onLine(line) {
        log.push(line);
        if (ready.test(line)) resolve(kill);
      },
    });
    void ended.then(({ output }) => reject(new Error(`${tool} ended early:\n${output.join('\n')}`)));
  });
}
