import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parseJob } from '../../../core/model/job';
import { compileToPySpark } from '../../../core/codegen/compile';
import { python, runJob, scratchFolder, writeFiles } from '../../support/spark';
import { destination, ending, ids, job, lines, snapshot, source } from './jobs';

const OLD = lines([{ id: 9 }]);

it('keeps the old data when the run is killed during an overwrite, and the next run cleans up', async () => {
  const folder = scratchFolder({ 'in.json': lines([{ id: 1 }]), 'out/main/part-0.json': OLD });
  const out = path.join(folder, 'out');
  const endless = { id: 'endless', type: 'sql', query: 'SELECT id FROM range(1000000000000) WHERE id % 100000 = 0' };
  const { job: slow } = parseJob(JSON.stringify(job([source('id INT'), endless, destination('main')])));
  writeFiles(folder, { 'slow.py': compileToPySpark(slow, { standalone: true }).text });

  const executable = await python<string>('result = sys.executable');
  const env = { ...process.env, SPARK_LOCAL_IP: '127.0.0.1', JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1' };
  const child = spawn(executable, ['slow.py'], { cwd: folder, env, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const staged = (): string[] => readdirSync(out, { recursive: true, encoding: 'utf8' });
  await expect.poll(() => staged().some((file) => /jobgraph.*part-/.test(file)), { timeout: 180_000 }).toBe(true);

  // While that run lives, another leaves its staging folder alone.
  const other = job([source('id INT'), destination('main', { mode: 'ignore' })]);
  expect(ending(await runJob(folder, other))).toBe('succeeded');
  expect(readdirSync(out)).toHaveLength(2);

  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(snapshot(path.join(out, 'main'))).toEqual({ 'part-0.json': OLD });

  expect(ending(await runJob(folder, job([source('id INT'), destination('main')])))).toBe('succeeded');
  expect([readdirSync(out), ids(folder, 'main')]).toEqual([['main'], [1]]);
});

it('puts the old data back after a death at any move of a swap', async () => {
  const before = { 'main/day=a/part-0.json': 'a', 'main/day=b/part-0.json': 'b', 'main/day=c/part-0.json': 'c' };
  const swaps = { replace_all: 2, replace_partitions: 5, add_files: 3 };
  // The first move puts the journal in place, and the last death comes after every move.
  const deaths = Object.entries(swaps).flatMap(([swap, moves]) =>
    Array.from({ length: moves + 1 }, (_, index) => ({ swap, after: index + 1, folder: scratchFolder(before) })),
  );
  const untouched = snapshot(scratchFolder(before));
  const died = await python<number>(
    `
    from jobgraph_runtime.stores.file_system import HadoopFiles
    from jobgraph_runtime.writers.staging import Staging

    class Dying(HadoopFiles):
        def move(self, source, destination):
            super().move(source, destination)
            self.moves_left -= 1
            if self.moves_left == 0:
                raise SystemExit

    run = new_run()
    result = 0
    for death in args:
        files = Dying(run, death["folder"] + "/main", {})
        files.moves_left = death["after"]
        staging = Staging(files, "first")
        staging.open()
        for day in "bcd":
            files.write_text(f"{staging.new}/day={day}/part-1.json", "new")
        try:
            getattr(staging, death["swap"])()
        except SystemExit:
            result += 1
        Staging(HadoopFiles(run, death["folder"] + "/main", {}), "second").recover()
    `,
    { args: deaths },
  );
  expect(died).toBe(deaths.length);
  for (const { folder, ...death } of deaths) expect(snapshot(folder), JSON.stringify(death)).toEqual(untouched);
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
