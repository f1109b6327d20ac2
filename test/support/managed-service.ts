/** A real Spark 4.0 Connect server with Delta, behind a proxy that refuses what Databricks' serverless does. */
import { delta } from '../../core/catalog/formats/tables';
import { withDefaults } from '../../runner/config/settings';
import { sparkPython } from '../../runner/setup/python-environment';
import { runProcess, startProcess } from '../../runner/system/processes';
import { pythonWith } from '../../scripts/python-tools';
import { scratchFolder } from './scratch';
import { startConnectServer, type Server } from './servers';

export const OLDER_SPARK = '4.0.4';

export async function startManagedService(): Promise<Server & { token: string }> {
  const older = await pythonWith([`pyspark==${OLDER_SPARK}`]);
  const { output: home } = await runProcess([older, '-c', 'import pyspark; print(pyspark.__path__[0])']);
  const configs = {
    'spark.sql.warehouse.dir': `${scratchFolder()}/__unitystorage`,
    'spark.sql.sources.default': 'delta',
    // To compile a query takes longer than to interpret a few rows.
    'spark.sql.codegen.wholeStage': 'false',
    'spark.sql.codegen.factoryMode': 'NO_CODEGEN',
  };
  const server = await startConnectServer(
    { packages: ['io.delta:delta-spark_2.13:4.0.1'], configs },
    { connectors: [delta], env: { SPARK_HOME: home[0] } },
  );
  const { python } = await sparkPython(withDefaults(), {});
  return new Promise((resolve, reject) => {
    const kill = async (): Promise<void> => {
      proxy.child.stdin.end();
      await Promise.all([proxy.ended, server.kill()]);
    };
    const proxy = startProcess([python, 'test/support/refusing_proxy.py', new URL(server.url).port], {
      onLine(line) {
        const port = /^Listening on (\d+)/.exec(line)?.[1];
        if (port) resolve({ url: `sc://localhost:${port}`, token: server.token, kill });
      },
    });
    void proxy.ended.then(({ output }) => reject(new Error(`The proxy ended early:\n${output.join('\n')}`)));
  });
}
