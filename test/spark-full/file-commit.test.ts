/** Real mounts, a full disk and a real kill. Each test has a mount namespace of its own, so nothing stays mounted. */
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { compileToPySpark } from '../../core/codegen/compile';
import { parseJob } from '../../core/model/job';
import { withDefaults } from '../../runner/config/settings';
import { sparkPython } from '../../runner/setup/python-environment';
import { pytestCommand } from '../../scripts/python-tools';
import { destination, job, source, type Node } from '../spark/run/jobs';
import { scratchFolder } from '../support/scratch';
import { quickStart } from '../support/servers';

function inNamespace(command: string[], env: NodeJS.ProcessEnv, cwd?: string) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
  return promisify(execFile)('unshare', ['--map-root-user', '--mount', '--uts', ...command], options);
}

test.concurrent('a commit to a mount point survives a kill or a pause at every step', async () => {
  const { command, env } = await pytestCommand((await sparkPython(withDefaults(), {})).python);
  const { stdout } = await inNamespace([...command, 'python/tests/writers/test_commit.py'], {
    ...env,
    JOBGRAPH_TEST_MOUNTS: 'true',
  });
  expect(stdout).toMatch(/\d+ passed/);
});

test.concurrent(
  'Spark overwrites a mount point, and loses nothing to a full disk or to a kill on another host',
  async () => {
    const script = (nodes: Node[]) => {
      const params = { rows: { type: 'integer' }, tag: { type: 'string' } };
      return compileToPySpark(parseJob(JSON.stringify(job(nodes, { params }))).job).text;
    };
    const query = 'SELECT id % 3 AS day, {tag} AS tag, sha2(string(id), 256) AS filling FROM range({rows})';
    const rows = [source('id INT'), { id: 'rows', type: 'sql', query }];
    const folder = scratchFolder({
      'in.json': '{"id": 1}',
      'whole.py': script([...rows, destination('bound', { path: 'bound' })]),
      'days.py': script([...rows, destination('small', { path: 'small', partition_by: ['day'] })]),
    });
    const { python } = await sparkPython(withDefaults(), {});
    const env = {
      PYTHONPATH: path.resolve('python'),
      ...(await quickStart()),
    };
    const { stdout } = await inNamespace([python, path.resolve('test/spark-full/mounted_runs.py')], env, folder);
    const seen = stdout.split('\n').flatMap((line) => (line.startsWith('seen ') ? [JSON.parse(line.slice(5))] : []));
    expect(seen, stdout).toEqual([
      ['first', 0, { first: 3 }],
      ['second', 0, { second: 6 }],
      ['old', 0, { old: 3 }],
      ['huge', 1, { old: 3 }],
      ['roomy', 0, { roomy: 6000 }],
      ['killed', -9, { killed: 1 }],
      ['later', 0, { later: 1, roomy: 4000 }],
    ]);
    expect(stdout).toMatch(/A disk filled up while small was being written, and no data was lost/);
  },
);
