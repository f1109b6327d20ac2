/** A second warm Spark and a second Connect server, with the jars and settings for every server that tests start. */
import { FORMATS } from '../../core/catalog/formats/formats';
import type { Cluster } from '../../core/clusters/clusters';
import { mergeNeeds } from '../../core/clusters/start-configs';
import { connectorNeeds } from '../../runner/execution/execution';
import { Runner } from '../../runner/runner';
import { s3Server } from './s3';
import { scratchFolder } from './scratch';
import { shared } from './server-process';
import { startConnectServer, TEST_CONNECTORS, TINY_DATA_CONFIGS } from './servers';
import type { TestOptions } from './spark';

const CONNECTORS = FORMATS.filter(({ format }) => ['kafka', 'mysql', 'mariadb', 'mongodb'].includes(format));

const runner = new Runner({
  local: { connectors: TEST_CONNECTORS, configs: { ...TINY_DATA_CONFIGS, 'spark.sql.warehouse.dir': scratchFolder() } },
  idleMinutes: 0,
});

const needs = shared(async () =>
  mergeNeeds(...CONNECTORS.map((format) => connectorNeeds(format, '4')), (await s3Server()).needs),
);
const connectServer = shared(async () => startConnectServer(await needs()));

/** Options for `runJob`, `python` and `readRows`, under which Spark reaches Kafka, S3, MySQL, MariaDB and MongoDB. */
export async function withConnectors(options: TestOptions = {}): Promise<TestOptions> {
  const on = (name: string, profile: Cluster['profile']) => ({ runner, cluster: { name, profile, folder: '.' } });
  if (options.on !== 'connect') return { ...options, spark: on('local', { type: 'local', ...(await needs()) }) };
  const { url, token } = await connectServer();
  process.env.JOBGRAPH_CONNECTORS_TOKEN = token;
  return { ...options, spark: on('connect', { type: 'connect', url, token: '${env:JOBGRAPH_CONNECTORS_TOKEN}' }) };
}
