/** Edit to diagnostics, beside VS Code's JSON validation of the same text against our schema, and the server's memory. */
import { setTimeout } from 'node:timers/promises';
import { getLanguageService, TextDocument } from 'vscode-json-languageservice';
import { NO_FILES } from '../core/model/files';
import { lintJob } from '../core/diagnostics/lint-job';
import { jobSchema } from '../core/service/json-schema';
import { jobText } from './chain-job';
import { startServer } from './language-server';
import { median } from './median';

const KEY_MS = 100;
const WARM_UP_ROUNDS = 10;
const ROUNDS = 31;
const URI = 'untitled:bench.job.json';

async function timeChecks(): Promise<{ ours: number; theirs: number; large: number }> {
  const service = getLanguageService({});
  service.configure({
    schemas: [{ uri: 'job.schema.json', fileMatch: ['*.job.json'], schema: JSON.parse(JSON.stringify(jobSchema())) }],
  });
  const ours = async (text: string): Promise<object[]> => (await lintJob(text, NO_FILES)).problems;
  const theirs = async (text: string): Promise<object[]> => {
    const document = TextDocument.create('file:///bench.job.json', 'json', 1, text);
    return service.doValidation(document, service.parseJSONDocument(document));
  };
  const broken = jobText(200, 0).replace('"condition"', '"condtion"');
  if ((await theirs(broken)).length === 0 || (await ours(broken)).length === 0)
    throw new Error('A check missed a fault.');

  const contenders = [
    [ours, 200],
    [theirs, 200],
    [ours, 2_000],
  ] as const;
  const times = contenders.map((): number[] => []);
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [index, [check, size]] of contenders.entries()) {
      const text = jobText(size, round);
      const started = performance.now();
      const [problem] = await check(text);
      if (round >= 0) times[index]?.push(performance.now() - started);
      if (problem) throw new Error(`The job is not clean: ${JSON.stringify(problem)}`);
    }
  }
  const [own = 0, other = 0, large = 0] = times.map(median);
  return { ours: own, theirs: other, large };
}

/** The real server's peak resident memory, in MB, over a spell of editing the large job. */
async function peakMemory(): Promise<number> {
  const server = await startServer();
  for (let edit = 1; edit <= ROUNDS; edit++) await server.edit(URI, jobText(2_000, edit));
  return (await server.stop()).megabytes;
}

/** The server's time on the processors for edits that each ask for completions, as typing does. */
async function typingCost(edits: number): Promise<number> {
  const server = await startServer();
  const texts = [0, 1].map((edit) => jobText(5_000, edit));
  await server.edit(URI, jobText(5_000, 2));
  const pending: Promise<unknown>[] = [];
  for (let edit = 0; edit < edits; edit++) {
    const position = { line: 9, character: 70 };
    pending.push(
      server.edit(URI, texts[edit % 2] ?? ''),
      server.connection.sendRequest('textDocument/completion', { textDocument: { uri: URI }, position }).catch(String),
    );
    await setTimeout(KEY_MS);
  }
  await Promise.all(pending);
  return (await server.stop()).cpuSeconds;
}

async function main(): Promise<void> {
  // First, since on Linux a process's peak starts at the size of its parent.
  const megabytes = await peakMemory();
  const { ours, theirs, large } = await timeChecks();
  const [single, typed] = [await typingCost(1), await typingCost(100)];
  const ms = (time: number): string => `${time.toFixed(1)} ms`;
  console.log(`| Measure | Result | Target |
|---|---|---|
| 200 nodes | ${ms(ours)}; JSON validation ${ms(theirs)}: ${(ours / theirs).toFixed(2)}× | at most 2× |
| 2,000 nodes | ${ms(large)}: ${(large / ours).toFixed(1)}× that of 200 | at most 12× |
| Server's peak memory at 2,000 nodes | ${megabytes.toFixed(0)} MB | under 150 MB |
| 100 edits with completions at 5,000 nodes | ${typed.toFixed(1)} s of CPU; one takes ${single.toFixed(1)} s | |`);
}

void main();
