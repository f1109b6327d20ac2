/** A real MongoDB server on loopback, from conda-forge. */
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { condaPackage } from '../../scripts/python-tools';
import { withClients } from './python-client';
import { serverFolder, shared, startServer } from './server-process';
import { freePort } from './servers';

export interface Collection {
  /** The fields of a source or destination for it. */
  node: { format: 'mongodb'; path: string; options: { 'connection.uri': string; database: string } };
  /** Runs Python that finds PyMongo's `collection`, and gives what it leaves in `result`. */
  run<T>(code: string): Promise<T>;
}

const server = shared(async (): Promise<string> => {
  const mongod = path.join(await condaPackage('mongodb', '8.0.23'), 'bin', 'mongod');
  const [folder, port] = [serverFolder('mongodb'), await freePort()];
  const settings = `--dbpath . --bind_ip 127.0.0.1 --port ${port} --nounixsocket --wiredTigerCacheSizeGB 0.25`;
  await startServer([mongod, ...settings.split(' ')], { folder, ready: /Waiting for connections/ });
  return `mongodb://127.0.0.1:${port}`;
});

/** A collection that does not exist yet, in a database of its own. */
export async function newCollection(): Promise<Collection> {
  const options = { 'connection.uri': await server(), database: `test_${randomUUID().slice(0, 8)}` };
  const open = `import pymongo; collection = pymongo.MongoClient(args["connection.uri"])[args["database"]].orders`;
  return {
    node: { format: 'mongodb', path: 'orders', options },
    run: (code) => withClients(`${open}; import textwrap; exec(textwrap.dedent(args["code"]))`, { ...options, code }),
  };
}
