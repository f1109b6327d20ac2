/** Edit to diagnostics, beside VS Code's JSON validation of the same text against our schema, and the server's memory. */
import { spawn } from 'node:child_process';
import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { build } from 'esbuild';
import { getLanguageService, TextDocument } from 'vscode-json-languageservice';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { printJob } from '../core/syntax/print-json';
import { NO_FILES } from '../core/model/files';
import type { JsonObject } from '../core/syntax/json';
import { lintJob } from '../core/diagnostics/lint-job';
import { jobSchema } from '../core/service/json-schema';
import { forNode } from '../scripts/bundling';

const WARM_UP_ROUNDS = 10;
const ROUNDS = 31;
const URI = 'untitled:bench.job.json';

const COLUMNS = Array.from({ length: 30 }, (_, index) => `c${index}`);

/** Ten nodes in a row, by turns. `edit` changes a number in every condition, so that nothing can be remembered. */
function jobText(size: number, edit: number): string {
  const schema = ['id INT', 'name STRING', 'day DATE', ...COLUMNS.map((name) => `${name} DOUBLE`)].join(', ');
  const steps = (at: number): JsonObject[] => [
    { type: 'filter', condition: `c${at % 30} > ${edit + at} AND day >= {since} AND name IS NOT NULL` },
    { type: 'with_column', column: 'total', expression: `round(coalesce(c1, 0) * c2 + ${at}, 2)` },
    { type: 'cast', columns: { c3: 'decimal(10,2)' } },
    { type: 'join', with: 'lookup', on: ['id'], how: 'semi' },
    { type: 'rename', mappings: { total: 'amount' } },
    { type: 'quality_gate', rules: [{ rule: 'missing_percent', column: 'amount', must_be: '< 5%' }] },
    { type: 'sql', query: `SELECT * FROM _df WHERE amount BETWEEN ${at} AND 1e9` },
    { type: 'drop', columns: ['amount'] },
    { type: 'sort', columns: ['day', 'id'] },
    { type: 'select', columns: ['id', 'upper(trim(name)) AS name', 'day', ...COLUMNS] },
  ];
  const chain = Array.from({ length: size - 3 }, (_, at) => ({
    id: `n${at + 1}`,
    input: `n${at}`,
    ...steps(at)[at % 10],
  }));
  const nodes: JsonObject[] = [
    { id: 'n0', type: 'source', format: 'parquet', path: 'in', schema },
    { id: 'lookup', type: 'source', format: 'parquet', path: 'lookup', schema: 'id INT' },
    ...chain,
    { id: 'out', type: 'destination', input: `n${chain.length}`, format: 'delta', path: 'out' },
  ];
  const layout = Object.fromEntries(nodes.map(({ id }, at) => [id, [at * 280, 0]]));
  return printJob({ version: 1, name: 'bench', params: { since: { type: 'date' } }, nodes, layout });
}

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
  const [own = 0, other = 0, large = 0] = times.map(
    (list) => list.sort((first, second) => first - second)[ROUNDS >> 1],
  );
  return { ours: own, theirs: other, large };
}

/** The real server's peak resident memory, in MB, over a spell of editing the large job. */
async function peakMemory(): Promise<number> {
  const outfile = path.resolve('.scratch/bench-server.js');
  const report = "process.on('exit', () => require('fs').writeSync(2, String(process.resourceUsage().maxRSS)));";
  await build({ ...forNode, entryPoints: ['server/main.ts'], outfile, minify: true, banner: { js: report } });
  const server = spawn(process.execPath, [outfile, '--stdio']);
  const kilobytes = readAll(server.stderr);
  const connection = createProtocolConnection(server.stdout, server.stdin);
  let published = (): void => undefined;
  connection.onNotification('textDocument/publishDiagnostics', () => published());
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, capabilities: {} });
  for (let version = 1; version <= ROUNDS; version++) {
    const text = jobText(2_000, version);
    await new Promise<void>((resolve) => {
      published = resolve;
      const textDocument = { uri: URI, version };
      void (version === 1
        ? connection.sendNotification('textDocument/didOpen', {
            textDocument: { ...textDocument, languageId: 'jobgraph', text },
          })
        : connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] }));
    });
  }
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  return Number(await kilobytes) / 1024;
}

async function main(): Promise<void> {
  const { ours, theirs, large } = await timeChecks();
  const ms = (time: number): string => `${time.toFixed(1)} ms`;
  console.log(`| Measure | Result | Target |
|---|---|---|
| 200 nodes | ${ms(ours)}; JSON validation ${ms(theirs)}: ${(ours / theirs).toFixed(2)}× | at most 2× |
| 2,000 nodes | ${ms(large)}: ${(large / ours).toFixed(1)}× that of 200 | at most 12× |
| Server's peak memory at 2,000 nodes | ${(await peakMemory()).toFixed(0)} MB | under 150 MB |`);
}

void main();
