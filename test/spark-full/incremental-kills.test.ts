/** The scripts are Spark Connect clients here, so that one can be killed outright and the next need not start Spark. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { editState, loaded, scriptOf } from '../support/loads';
import { python, readRows, runJob, scratchFolder, testCluster, writeFiles } from '../support/spark';
import { destination, job, type Node } from '../spark/run/jobs';

const on = 'connect';

/** Calls `stop()` at the state's nth write, which is `begun` or `done`, before it or after it. */
const stopping = (moment: string, nth: number, stop: string): string => `
import os, signal, sys
from jobgraph_runtime.loads.state_log import StateLog
write, seen = StateLog.write, []
def reach(moment):
    seen.append(moment)
    if moment == ${JSON.stringify(moment)} and seen.count(moment) == ${nth}:
        ${stop}
def write_and_stop(self, attempt, kind, **content):
    reach("before " + kind)
    write(self, attempt, kind, **content)
    reach("after " + kind)
StateLog.write = write_and_stop
`;

const KILL = 'os.kill(os.getpid(), signal.SIGKILL)';
const PAUSE = 'print("paused", flush=True); sys.stdin.readline()';

class Lake {
  readonly folder = scratchFolder();
  readonly job: object;
  files = 0;

  constructor(private readonly destinations: Record<string, Node>) {
    const landing = path.join(this.folder, 'landing');
    const source = { id: 'in', type: 'source', format: 'json', path: landing, schema: 'id INT' };
    const all = Object.entries(destinations).map(([id, fields]) =>
      destination(id, { mode: 'append', path: path.join(this.folder, id), ...fields }),
    );
    this.job = job([{ ...source, incremental: { by: 'file' } }, ...all]);
  }

  deliver(): void {
    writeFiles(this.folder, { [`landing/${++this.files}.json`]: `{"id": ${this.files}}\n` });
  }

  async start(prelude: string) {
    const { profile } = await testCluster(on);
    const remote = `${'url' in profile ? profile.url : ''}/;token=${process.env.JOBGRAPH_TEST_TOKEN}`;
    const checkout = scratchFolder({ 'job.py': prelude + scriptOf(this.job).text });
    const env = { ...process.env, SPARK_REMOTE: remote, PYTHONPATH: path.resolve('python') };
    const child = spawn(await python<string>('result = sys.executable', { on }), ['job.py'], { cwd: checkout, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
    return { child, ended: once(child, 'close'), output: () => output };
  }

  async kill(moment: string, nth: number): Promise<void> {
    const { ended, output } = await this.start(stopping(moment, nth, KILL));
    expect(await ended, output()).toEqual([null, 'SIGKILL']);
  }

  /** From a checkout of its own. */
  async rerun(): Promise<string> {
    return loaded(await runJob(scratchFolder(), this.job, { on }));
  }

  async expectEachRowOnce(): Promise<void> {
    const all = Array.from({ length: this.files }, (_, index) => ({ id: index + 1 }));
    for (const [id, { format = 'json' }] of Object.entries(this.destinations))
      expect(await readRows(String(format), path.join(this.folder, id), { on, orderBy: ['id'] }), id).toEqual(all);
  }
}

it('leaves every row once in Delta and in Iceberg after a kill at each point, from the first load on', async () => {
  const lake = new Lake({ delta: { format: 'delta' }, iceberg: { format: 'iceberg' } });
  const points = [
    ['before done', 1, 'succeeded, iceberg 1'],
    ['after begun', 1, 'succeeded, delta 1, iceberg 1'],
    ['after done', 1, 'succeeded, iceberg 1'],
    ['after begun', 2, 'succeeded, iceberg 1'],
    ['before done', 2, 'skipped'],
  ] as const;
  for (const [moment, nth, outcome] of points) {
    lake.deliver();
    await lake.kill(moment, nth);
    expect(await lake.rerun(), `${moment} ${nth}`).toBe(outcome);
  }
  await lake.expectEachRowOnce();
});

it('merges a doubtful batch again, and adds one to plain files only when told that it did not arrive', async () => {
  const lake = new Lake({ merged: { format: 'delta', mode: 'merge', merge_keys: ['id'] }, files: {} });
  lake.deliver();
  await lake.kill('before done', 1);
  await lake.kill('before done', 2);
  lake.deliver();
  expect(await lake.rerun()).toMatch(/cannot be told whether the rows arrived.*--resolve written/);
  await editState(scratchFolder(), lake.job, { resolve: 'written' }, { on });
  await lake.kill('after begun', 2);
  expect((await editState(scratchFolder(), lake.job, undefined, { on })).marks).toMatchObject([
    { destination: 'merged', text: '2 files', isDoubtful: false },
    { destination: 'files', text: '1 file', isDoubtful: true },
  ]);
  await editState(scratchFolder(), lake.job, { resolve: 'unwritten' }, { on });
  lake.deliver();
  expect(await lake.rerun()).toBe('succeeded, files 1, merged 1, files 1');
  await lake.expectEachRowOnce();
});

it.each(['delta', 'iceberg'])(
  'keeps a run that wakes late out of a batch that another has put in %s',
  async (format) => {
    const lake = new Lake({ table: { format } });
    lake.deliver();
    await lake.rerun();
    lake.deliver();
    // It has claimed the batch, and found no rival.
    const pausing = `
import sys
from jobgraph_runtime.writers.${format} import ${format === 'delta' ? 'DeltaTarget' : 'IcebergTarget'} as Target
commit = Target.commit
def commit_later(*arguments):
    ${PAUSE}
    return commit(*arguments)
Target.commit = commit_later
`;
    const sleeper = await lake.start(pausing);
    await expect.poll(sleeper.output, { timeout: 120_000 }).toContain('paused');
    lake.deliver();
    expect(await lake.rerun()).toBe('succeeded, table 2');
    sleeper.child.stdin.end('\n');
    await sleeper.ended;
    expect(sleeper.output()).toContain('Another run has taken this batch');
    await lake.expectEachRowOnce();
  },
);
