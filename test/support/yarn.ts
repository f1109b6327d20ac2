/** Real YARN on loopback: the ResourceManager and NodeManager of Hadoop's minicluster jar, on the local disk. */
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { withDefaults } from '../../runner/config/settings';
import { withJars } from '../../runner/setup/jars';
import { sparkPython } from '../../runner/setup/python-environment';
import { writeFiles } from './scratch';
import { serverFolder, startServer } from './server-process';
import { freePorts, QUICK_JVM, quickStart, sparkJarsFolder, TINY_DATA_CONFIGS } from './servers';

export interface Yarn {
  /** For the machine that submits. `HADOOP_HOME` has the command `yarn`. */
  env: Record<string, string>;
  /** For a profile. */
  configs: Record<string, string | number | boolean>;
  hasStarted(id: string): boolean;
  applications(): Promise<Partial<Record<'name' | 'queue' | 'state' | 'finalStatus', string>>[]>;
  stop(): Promise<void>;
}

const run = promisify(execFile);

const PACKAGES = [
  'org.apache.hadoop:hadoop-client-minicluster:3.4.2',
  'org.bouncycastle:bcpkix-jdk18on:1.78.1',
  'javax.xml.bind:jaxb-api:2.3.1',
];

/** `full` takes applications, and never starts one. */
const QUEUES = {
  'yarn.scheduler.capacity.maximum-am-resource-percent': 1,
  'yarn.scheduler.capacity.root.queues': 'default,nightly,full',
  'yarn.scheduler.capacity.root.default.capacity': 50,
  'yarn.scheduler.capacity.root.nightly.capacity': 50,
  'yarn.scheduler.capacity.root.full.capacity': 0,
  'yarn.scheduler.capacity.root.full.maximum-capacity': 0,
  'yarn.scheduler.capacity.root.full.maximum-applications': 9,
};

const ADDRESSES = [
  'resourcemanager.webapp',
  'resourcemanager',
  'resourcemanager.scheduler',
  'resourcemanager.resource-tracker',
  'resourcemanager.admin',
  'nodemanager',
  'nodemanager.localizer',
  'nodemanager.webapp',
];

const logging = (level: string): string => `rootLogger.level = ${level}
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
`;

function hadoopXml(settings: Record<string, unknown>): string {
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property><name>${name}</name><value>${String(value)}</value></property>`,
  );
  return `<configuration>\n${properties.join('\n')}\n</configuration>\n`;
}

function yarnSite(folder: string, ports: number[]): Record<string, unknown> {
  return {
    ...Object.fromEntries(ADDRESSES.map((name, at) => [`yarn.${name}.address`, `127.0.0.1:${ports[at]}`])),
    'yarn.resourcemanager.hostname': '127.0.0.1',
    'yarn.nodemanager.hostname': '127.0.0.1',
    'yarn.nodemanager.env-whitelist': 'JAVA_HOME,PATH,SPARK_LOCAL_IP',
    'yarn.nodemanager.local-dirs': `${folder}/containers`,
    'yarn.nodemanager.log-dirs': `${folder}/logs`,
    'yarn.nodemanager.remote-app-log-dir': `${folder}/aggregated`,
    'yarn.log-aggregation-enable': true,
    // So an application's logs come only once those that started before it have ended.
    'yarn.nodemanager.logaggregation.threadpool-size-max': 1,
    'yarn.nodemanager.resource.memory-mb': 32_768,
    'yarn.nodemanager.resource.cpu-vcores': 32,
    'yarn.nodemanager.container-monitor.enabled': false,
    'yarn.nodemanager.disk-health-checker.enable': false,
    'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': 200,
    'yarn.resourcemanager.connect.retry-interval.ms': 200,
  };
}

export async function startYarn(): Promise<Yarn> {
  const settings = withDefaults();
  const { python } = await sparkPython(settings, {});
  const fetched = (await withJars({ packages: PACKAGES, configs: {} }, settings, python, {}))['spark.jars'] ?? '';
  const sparkJars = await sparkJarsFolder();
  const [folder, ports] = [serverFolder('yarn'), await freePorts(ADDRESSES.length)];
  // A JVM can use Spark's class-data archive if its class path begins as spark-submit's does.
  const logger = readdirSync(sparkJars).find((name) => name.startsWith('slf4j-api'));
  const sparkClassPath = `${sparkJars}/${logger}:${sparkJars}/*`;
  const quick = `${(await quickStart()).SPARK_SUBMIT_OPTS} ${QUICK_JVM}`;
  const classPath = [sparkClassPath, `${folder}/conf`, ...fetched.split(',').map((url) => fileURLToPath(url))];
  const java = [
    'java',
    `@${folder}/java-options`,
    '--add-opens=java.base/java.lang=ALL-UNNAMED',
    '-cp',
    classPath.join(':'),
  ];
  const tool = [...java, `-Dlog4j2.configurationFile=${folder}/tool.properties`].map((word) => `'${word}'`).join(' ');
  writeFiles(folder, {
    'conf/yarn-site.xml': hadoopXml(yarnSite(folder, ports)),
    'conf/core-site.xml': hadoopXml({ 'hadoop.tmp.dir': `${folder}/tmp` }),
    'conf/capacity-scheduler.xml': hadoopXml(QUEUES),
    'java-options': quick,
    'daemon.properties': logging('info'),
    'tool.properties': logging('error'),
    'bin/yarn': `#!/bin/sh
case $1 in
  logs) shift; exec ${tool} org.apache.hadoop.yarn.client.cli.LogsCLI "$@" ;;
  application) exec ${tool} org.apache.hadoop.yarn.client.cli.ApplicationCLI "$@" ;;
esac
exit 2
`,
  });
  chmodSync(`${folder}/bin/yarn`, 0o755);

  const { stderr } = await run('java', ['-XshowSettings:properties', '-version']);
  // Like most clusters' Python, the one behind our environment has no library at all.
  const ofContainers = [
    'SPARK_LOCAL_IP=127.0.0.1',
    `JAVA_HOME=${/java\.home = (.*)/.exec(stderr)?.[1]}`,
    `PATH=${path.dirname(realpathSync(python))}:${process.env.PATH}`,
  ];
  const daemon = (name: string, ready: RegExp, place: string) => {
    const options = ['-Xmx512m', `-Djava.io.tmpdir=${place}`, `-Dlog4j2.configurationFile=${folder}/daemon.properties`];
    const command = ['env', ...ofContainers, ...java, ...options, `org.apache.hadoop.yarn.server.${name}`];
    // Only a NodeManager that is asked to stop takes its containers along.
    return startServer(command, { folder: place, ready, stopSignal: 'SIGTERM' });
  };
  const [stopNode, stopManager] = await Promise.all([
    daemon('nodemanager.NodeManager', /Registered with ResourceManager/, folder),
    daemon('resourcemanager.ResourceManager', /Transitioned to active state/, serverFolder('yarn-manager')),
  ]);

  return {
    env: {
      HADOOP_HOME: folder,
      HADOOP_CONF_DIR: `${folder}/conf`,
      SPARK_LOCAL_IP: '127.0.0.1',
      SPARK_SUBMIT_OPTS: quick,
    },
    configs: {
      ...TINY_DATA_CONFIGS,
      'spark.ui.enabled': false,
      'spark.yarn.jars': `local:${sparkJars}/*`,
      'spark.yarn.stagingDir': `file://${folder}/staging`,
      'spark.yarn.report.interval': '200ms',
      'spark.yarn.am.waitTime': '600s',
      'spark.yarn.am.extraJavaOptions': quick,
      'spark.driver.extraJavaOptions': quick,
      'spark.executor.extraJavaOptions': quick,
      'spark.driver.extraClassPath': sparkClassPath,
      'spark.executor.extraClassPath': sparkClassPath,
      'spark.executor.instances': 1,
      'spark.scheduler.minRegisteredResourcesRatio': 0,
    },
    hasStarted: (id) => existsSync(`${folder}/logs/${id}`),
    async applications() {
      const { stdout } = await run(`${folder}/bin/yarn`, ['application', '-list', '-appStates', 'ALL']);
      return (stdout.match(/^application_.*/gm) ?? []).map((line) => {
        const [, name, , , queue, state, finalStatus] = line.split(/\s+/);
        return { name, queue, state, finalStatus };
      });
    },
    async stop() {
      await stopNode();
      await stopManager();
    },
  };
}
