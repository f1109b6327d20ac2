/** Times a load of ten new files beside many loaded ones, against the same beside none. See docs/performance.md. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Runner } from '../runner/runner';
import { median } from './median';

const LOADED_FILES = 10_000;
const NEW_FILES = 10;
const ROWS_IN_FILE = 100;
const ROUNDS = 5;
const WARM_UP_ROUNDS = 2;

const root = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-'));
const runner = new Runner();

const JOB = {
  version: 1,
  nodes: [
    { id: 'rows', type: 'source', format: 'csv', path: 'landing', incremental: { by: 'file' } },
    { id: 'lake', type: 'destination', input: 'rows', format: 'delta', path: 'lake', mode: 'append' },
  ],
};

let delivered = 0;

function deliver(project: string, files: number, rows = ROWS_IN_FILE): void {
  mkdirSync(path.join(root, project, 'landing'), { recursive: true });
  writeFileSync(path.join(root, project, 'load.job.json'), JSON.stringify(JOB));
  for (let count = 0; count < files; count++) {
    const lines = Array.from({ length: rows }, (_, row) => `${delivered * rows + row},customer ${row},${row}.5\n`);
    writeFileSync(path.join(root, project, `landing/${delivered++}.csv`), `id,name,amount\n${lines.join('')}`);
  }
}

async function secondsToLoad(project: string, expected = 'succeeded'): Promise<number> {
  const started = performance.now();
  const { status, error } = await runner.run({ file: path.join(root, project, 'load.job.json') });
  if (status !== expected) throw new Error(`${status}: ${error?.message}`);
  return (performance.now() - started) / 1000;
}

async function main(): Promise<void> {
  deliver('full', LOADED_FILES, 1);
  console.log(`The first load of ${LOADED_FILES} files took ${(await secondsToLoad('full')).toFixed(1)} s.\n`);
  deliver('empty', 1);
  await secondsToLoad('empty');
  const times = { full: [] as number[], empty: [] as number[], idle: [] as number[] };
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    rmSync(path.join(root, 'empty/landing'), { recursive: true });
    for (const project of round % 2 ? (['full', 'empty'] as const) : (['empty', 'full'] as const)) {
      deliver(project, NEW_FILES);
      times[project].push(await secondsToLoad(project));
    }
    times.idle.push(await secondsToLoad('full', 'skipped'));
  }
  const [full = NaN, empty = NaN, idle = NaN] = Object.values(times).map((all) => median(all.slice(WARM_UP_ROUNDS)));
  console.log(
    `${NEW_FILES} new files beside ${LOADED_FILES}: ${full.toFixed(2)} s. Beside none: ${empty.toFixed(2)} s.`,
  );
  console.log(`Ratio: ${(full / empty).toFixed(2)}× (target 1.5×). With nothing new: ${idle.toFixed(2)} s.`);
}

void main().finally(async () => {
  await runner.dispose();
  rmSync(root, { recursive: true, force: true });
});
