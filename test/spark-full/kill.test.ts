import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parseJob } from '../../core/model/job';
import { compileToPySpark } from '../../core/codegen/compile';
import { quickStart } from '../support/servers';
import { python, runJob, scratchFolder, writeFiles } from '../support/spark';
import { destination, ending, ids, job, lines, source } from '../spark/run/jobs';

const OLD = lines([{ id: 9 }]);

it('keeps the old data when the run is killed during an overwrite, and the next run cleans up', async () => {
  const folder = scratchFolder({ 'in.json': lines([{ id: 1 }]), 'out/main/part-0.json': OLD });
  const out = path.join(folder, 'out');
  const endless = { id: 'endless', type: 'sql', query: 'SELECT id FROM range(1000000000000) WHERE id % 100000 = 0' };
  const { job: slow } = parseJob(JSON.stringify(job([source('id INT'), endless, destination('main')])));
  writeFiles(folder, { 'slow.py': compileToPySpark(slow, { standalone: true }).text });

  const executable = await python<string>('result = sys.executable');
  const env = { ...process.env, ...(await quickStart()) };
  const child = spawn(executable, ['slow.py'], { cwd: folder, env, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const staged = (): string[] => readdirSync(out, { recursive: true, encoding: 'utf8' });
  await expect.poll(() => staged().some((file) => /jobgraph.*part-/.test(file)), { timeout: 180_000 }).toBe(true);

  // While that run lives, another leaves its staging folder alone.
  const other = job([source('id INT'), destination('main', { mode: 'ignore' })]);
  expect(ending(await runJob(folder, other))).toBe('succeeded');
  expect(readdirSync(path.join(out, 'main/.jobgraph-commit'))).toHaveLength(1);

  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(ids(folder, 'main')).toEqual([9]);

  expect(ending(await runJob(folder, job([source('id INT'), destination('main')])))).toBe('succeeded');
  expect([staged().filter((file) => file.includes('jobgraph')), ids(folder, 'main')]).toEqual([[], [1]]);
});

it('gives a source the old rows whole after a death among the moves', async () => {
  // Hadoop's FileContext makes the moves here, as it does on HDFS.
  const folder = scratchFolder({ 'days/day=a/part-0.json': OLD, 'days/day=b/part-0.json': OLD });
  const code = `
    from jobgraph_runtime.stores.atomic_folder import HdfsFolder
    from jobgraph_runtime.stores.commit_lock import CommitLock, Owner
    from jobgraph_runtime.stores.file_system import HadoopFiles
    from jobgraph_runtime.writers.staging import Staging

    class Dying(HdfsFolder):
        def rename(self, source, destination):
            if destination == "day=b":
                raise SystemExit
            super().rename(source, destination)

    folder = Dying(HadoopFiles(new_run(), args, {}))
    staging = Staging(CommitLock(folder, Owner(Owner.of_run("").machine, 2**22 + 1, "dead")))
    staging.open()
    spark.sql("SELECT 1 AS id, explode(array('a', 'b')) AS day").write.partitionBy("day").json(f"{args}/{staging.new}")
    try:
        staging.commit("partitions", set(folder.walk()))
    except SystemExit:
        result = [name for name in folder.entries("") if "=" in name]`;
  expect(await python(code, { args: path.join(folder, 'days') })).toEqual(['day=a']);
  const reading = job([source('id INT', { path: 'days/day=*' }), destination('main')]);
  expect([ending(await runJob(folder, reading)), ids(folder, 'main')]).toEqual(['succeeded', [9, 9]]);
});

it('lists a folder of a file system that, like S3A, has a class of its own for what it finds', async () => {
  const code = `
    from types import SimpleNamespace
    from jobgraph_runtime.stores.file_system import HadoopFiles

    run = new_run()
    files = HadoopFiles(run, args, {})
    located = spark.sparkContext._gateway.new_array(spark._jvm.org.apache.hadoop.fs.LocatedFileStatus, 1)
    located[0] = files._files.listLocatedStatus(files._path(args)).next()
    files._files = SimpleNamespace(listStatus=lambda path: located)
    result = files.names(args)`;
  expect(await python(code, { args: scratchFolder({ 'a, b.txt': '' }) })).toEqual(['a, b.txt']);
});
