/** An edit's diagnostics in a workspace of 1,000 jobs against one of a single job, during the first index and after it. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { URI } from 'vscode-uri';
import type { ProjectGraph } from '../core/project/project-graph';
import { jobText } from './chain-job';
import { startServer, type LanguageServer } from './language-server';
import { median } from './median';

const JOBS = 1_000;
const NODES = 23;
const STEPS_IN_A_PIPELINE = 50;
const WARM_UP_ROUNDS = 30;
const ROUNDS = 61;
/** Longer than the pause after which the server goes back to its index, so that every edit meets that work. */
const KEY_MS = 150;

/** Job 0 writes a table that ten jobs read, and so on down a tree. Every job is a step of a pipeline. */
function makeWorkspace(jobs: number): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'jobgraph-bench-'));
  mkdirSync(path.join(folder, 'jobs'));
  const steps = Array.from({ length: jobs }, (_, at) => {
    const from = at === 0 ? undefined : `silver.t${Math.floor((at - 1) / 10)}`;
    writeFileSync(path.join(folder, `jobs/${at}.job.json`), jobText(NODES, 0, { from, to: `silver.t${at}` }));
    return {
      id: `job${at}`,
      layer: 'silver',
      type: 'job',
      job: `jobs/${at}.job.json`,
      params: { since: '2026-01-01' },
    };
  });
  for (let first = 0; first < jobs; first += STEPS_IN_A_PIPELINE) {
    const pipeline = { version: 1, warehouse: 'lake', steps: steps.slice(first, first + STEPS_IN_A_PIPELINE) };
    writeFileSync(path.join(folder, `${first}.pipeline.json`), JSON.stringify(pipeline));
  }
  return folder;
}

const uriOf = (folder: string, job: number): string => URI.file(path.join(folder, `jobs/${job}.job.json`)).toString();

const graphOf = (server: LanguageServer): Promise<ProjectGraph> =>
  server.connection.sendRequest('jobgraph/projectGraph', {});

/** With `added`, the job's table gets another column each time, which reaches its readers. */
async function timeEdit(server: LanguageServer, folder: string, edit: number, added = false): Promise<number> {
  const plain = jobText(NODES, edit, { to: 'silver.t0' });
  const text = added ? plain.replaceAll('"c29"', `"c29", "1 AS new${edit}"`) : plain;
  await setTimeout(KEY_MS);
  const started = performance.now();
  const { diagnostics } = await server.edit(uriOf(folder, 0), text);
  const time = performance.now() - started;
  if (diagnostics.length > 0) throw new Error(`The job is not clean: ${JSON.stringify(diagnostics[0])}`);
  return time;
}

async function main(): Promise<void> {
  const folders = [makeWorkspace(1), makeWorkspace(JOBS)] as const;
  const [one, many] = [await startServer(folders[0]), await startServer(folders[1])];
  const started = performance.now();
  let indexMs: number | undefined;
  const indexed = graphOf(many).then((graph) => {
    indexMs = performance.now() - started;
    if (graph.units.length !== JOBS || !graph.tables.every(({ complete }) => complete))
      throw new Error('The index has gaps.');
  });

  let edit = 0;
  /** The two servers take turns. */
  const compare = async (goesOn: (round: number) => boolean, added = false): Promise<string> => {
    const [alone, among]: [number[], number[]] = [[], []];
    for (let round = 0; goesOn(round); round++) {
      alone.push(await timeEdit(one, folders[0], ++edit, added));
      among.push(await timeEdit(many, folders[1], edit, added));
    }
    const [small, large] = [median(alone), median(among)];
    const slowest = `slowest ${Math.max(...among.slice(1)).toFixed(0)} ms against ${Math.max(...alone.slice(1)).toFixed(0)} ms`;
    return `${(large / small).toFixed(2)}× (${large.toFixed(1)} ms against ${small.toFixed(1)} ms; ${slowest})`;
  };
  const during = await compare((round) => indexMs === undefined || round < 2);
  await indexed;
  await compare((round) => round < WARM_UP_ROUNDS);
  const after = await compare((round) => round < ROUNDS);
  const reaching = await compare((round) => round < ROUNDS, true);

  await many.edit(uriOf(folders[1], 10), readFileSync(path.join(folders[1], 'jobs/10.job.json'), 'utf8'));
  const broken = many.published(({ uri, diagnostics }) => uri === uriOf(folders[1], 10) && diagnostics.length > 0);
  const breaking = performance.now();
  await many.edit(uriOf(folders[1], 0), jobText(NODES, 0, { to: 'silver.t0' }).replace(/,\s*"c29"/g, ''));
  await broken;
  const readerMs = performance.now() - breaking;
  const [, { megabytes }] = [await one.stop(), await many.stop()];
  for (const folder of folders) rmSync(folder, { recursive: true });

  console.log(`| Among ${JOBS} jobs of ${NODES} nodes | Result | Target |
|---|---|---|
| An edit's diagnostics, against a workspace of one | ${after} | at most 1.5× |
| The same where each edit changes the table's columns | ${reaching} | at most 1.5× |
| The same during the first index | ${during} | never blocked |
| The first index, with typing all along | ${((indexMs ?? 0) / 1000).toFixed(1)} s | |
| From a column's removal to the error in an open reader | ${readerMs.toFixed(0)} ms | |
| The server's peak memory | ${megabytes.toFixed(0)} MB | under 400 MB |`);
}

void main();
