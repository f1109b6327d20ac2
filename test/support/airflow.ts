/** A real Airflow on loopback: its API server and its scheduler, with SQLite. */
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { pythonWithAirflow } from '../../scripts/python-tools';
import { scratchFolder } from './scratch';
import { serverFolder, startServer } from './server-process';
import { freePort } from './servers';

const run = promisify(execFile);

const QUERY = `import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1], timeout=60).execute(sys.argv[2]).fetchall()))`;

export async function newAirflow(dagsFolder: string) {
  const [python, port, home] = [await pythonWithAirflow(), await freePort(), scratchFolder()];
  const address = `http://127.0.0.1:${port}`;
  const settings = {
    AIRFLOW_HOME: home,
    AIRFLOW__CORE__DAGS_FOLDER: dagsFolder,
    AIRFLOW__CORE__LOAD_EXAMPLES: 'False',
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: 'False',
    AIRFLOW__CORE__PARALLELISM: '1',
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: `${address}/execution/`,
    AIRFLOW__API__BASE_URL: address,
    AIRFLOW__USAGE_DATA_COLLECTION__ENABLED: 'False',
    SCARF_ANALYTICS: 'false',
    DO_NOT_TRACK: '1',
    NO_PROXY: '127.0.0.1,localhost',
    PYTHONUNBUFFERED: '1',
  };
  const envArguments = (variables: Record<string, string> = {}): string[] => [
    ...Object.entries({ ...settings, ...variables }).map((pair) => pair.join('=')),
    ...[python, '-m', 'airflow'],
  ];
  const cli = (...args: string[]) => run('env', [...envArguments(), ...args], { maxBuffer: 2 ** 24 });
  await cli('db', 'migrate');
  await cli('dags', 'reserialize');
  return {
    cli,
    /** Its tasks get `variables` in their environment. Gives the function that stops it. */
    async start(variables: Record<string, string>): Promise<() => Promise<unknown>> {
      const serve = (ready: RegExp, ...args: string[]) =>
        startServer(['env', ...envArguments(variables), ...args], {
          folder: serverFolder('airflow'),
          ready,
          stopSignal: 'SIGTERM',
        });
      const api = ['--apps', 'execution', '--host', '127.0.0.1', '--port', String(port)];
      // The scheduler's log server would listen on every address.
      const stops = await Promise.all([
        serve(/Uvicorn running/, 'api-server', ...api),
        serve(/Starting the scheduler/, 'scheduler', '--skip-serve-logs'),
      ]);
      return () => Promise.all(stops.map((stop) => stop()));
    },
    query: async (sql: string): Promise<unknown[][]> =>
      JSON.parse((await run(python, ['-S', '-c', QUERY, path.join(home, 'airflow.db'), sql])).stdout),
    taskLog(): string {
      const names = readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((name) =>
        /attempt=\d+\.log$/.test(name),
      );
      const events = (name: string) =>
        readFileSync(path.join(home, name), 'utf8').match(/(?<="event":")(?:\\.|[^"])*/g) ?? [];
      return names.flatMap((name) => [name, ...events(name)]).join('\n');
    },
  };
}
