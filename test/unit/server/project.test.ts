import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { FileChangeType, type Location, type TextDocumentEdit, type WorkspaceEdit } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { ProjectGraph } from '../../../core/project/project-graph';
import { printJob } from '../../../core/syntax/print-json';
import { builtCli, startClient } from '../../support/lsp-client';
import { chain, pipelineOf } from '../../support/projects';
import { scratchFolder, writeFiles } from '../../support/scratch';

const SOURCE = { format: 'csv', path: 'in.csv', schema: 'id INT, price INT' };
const bronze = (column: string): string =>
  printJob(chain(SOURCE, [{ type: 'with_column', column, expression: 'price * 2' }], 'bronze.orders'));
const FILES = {
  'bronze.job.json': bronze('amount'),
  'jobs/gold.job.json': printJob(
    chain('silver.orders', [{ type: 'select', columns: ['amount / 100 AS euros'] }], 'gold.euros'),
  ),
  'p.pipeline.json': printJob(
    pipelineOf('bronze.job.json', ['silver.orders', 'SELECT * FROM bronze.orders'], {
      id: 'gold',
      layer: 'gold',
      type: 'job',
      job: 'jobs/gold.job.json',
    }),
  ),
};
const GOLD = 'jobs/gold.job.json';

const folder = scratchFolder(FILES);
const client = await startClient(folder, {
  capabilities: { workspace: { workspaceEdit: { changeAnnotationSupport: {} } } },
});
const { connection, uriOf } = client;
afterAll(() => client.stop());

const documentOf = (name: keyof typeof FILES): TextDocument => TextDocument.create(uriOf(name), '', 0, FILES[name]);
const at = (name: keyof typeof FILES, word: string) => ({
  textDocument: { uri: uriOf(name) },
  position: documentOf(name).positionAt(FILES[name].indexOf(word) + 1),
});
const shown = ({ uri, range }: Location): string => {
  const name = uri.slice(uriOf('').length + 1) as keyof typeof FILES;
  return `${name} ${documentOf(name).getText(range)}`;
};
let version = 1;
const change = (name: string, text: string): Promise<void> =>
  connection.sendNotification('textDocument/didChange', {
    textDocument: { uri: uriOf(name), version: ++version },
    contentChanges: [{ text }],
  });

test('an unsaved edit of a writer reaches its readers, and so does its undoing', async () => {
  await client.open('bronze.job.json', bronze('paid'));
  await client.diagnostics(GOLD, ['unknown-column']);
  await client.diagnostics('p.pipeline.json', ['broken-job']);
  const [broken] = await client.diagnostics('bronze.job.json', ['breaks-reader']);
  expect(broken?.message).toContain('node "s1" of gold.job.json');
  await change('bronze.job.json', FILES['bronze.job.json']);
  for (const name of Object.keys(FILES)) await client.diagnostics(name, []);
});

test('definitions, references and a rename cross files', async () => {
  await client.open(GOLD, FILES[GOLD]);
  const ask = <Result>(method: string, params: object): Promise<Result> =>
    connection.sendRequest(`textDocument/${method}`, params);
  const column = at(GOLD, 'amount');
  expect((await ask<Location[]>('definition', column)).map(shown)).toEqual(['bronze.job.json "amount"']);
  expect((await ask<Location[]>('definition', at(GOLD, 'silver.orders'))).map(shown)).toEqual([
    'p.pipeline.json "orders"',
  ]);
  const uses = await ask<Location[]>('references', { ...column, context: { includeDeclaration: true } });
  expect(uses.map(shown)).toEqual([`${GOLD} amount`, 'bronze.job.json amount']);

  expect(await ask('prepareRename', column)).toMatchObject({ placeholder: 'amount' });
  const { documentChanges = [], changeAnnotations } = await ask<WorkspaceEdit>('rename', {
    ...column,
    newName: 'paid',
  });
  const [gold, writer] = documentChanges as TextDocumentEdit[];
  expect(TextDocument.applyEdits(documentOf(GOLD), gold!.edits as never)).toBe(FILES[GOLD].replace('amount', 'paid'));
  expect(TextDocument.applyEdits(documentOf('bronze.job.json'), writer!.edits as never)).toBe(bronze('paid'));
  expect(Object.values(changeAnnotations ?? {})).toMatchObject([{ needsConfirmation: true }]);
  await expect(ask('rename', { ...column, newName: 'price' })).rejects.toThrow('already has a column "price"');
});

test('the graph follows files that come and go', async () => {
  const file = 'more.job.json';
  const writersOfGold = async (type: FileChangeType): Promise<number | undefined> => {
    await connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(file), type }] });
    const { tables } = await connection.sendRequest<ProjectGraph>('jobgraph/projectGraph', {});
    return tables.find(({ name }) => name === 'gold.euros')?.writers.length;
  };
  writeFiles(folder, { [file]: chain(SOURCE, [], 'lake/gold/euros') });
  expect(await writersOfGold(FileChangeType.Created)).toBe(2);
  rmSync(path.join(folder, file));
  expect(await writersOfGold(FileChangeType.Deleted)).toBe(1);
});

const cli = await builtCli();
const jobgraph = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [cli, ...args], { cwd, encoding: 'utf8' });

test('lint checks one file against the rest of its project, and --strict fails on a warning', () => {
  const cwd = scratchFolder({ ...FILES, 'bronze.job.json': bronze('paid') });
  expect(jobgraph(cwd, 'lint', GOLD)).toMatchObject({ status: 1, stdout: expect.stringContaining('[unknown-column]') });
  expect(jobgraph(cwd, 'lint', 'bronze.job.json')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('[breaks-reader]'),
  });
  expect(jobgraph(cwd, 'lint', 'bronze.job.json', '--strict').status).toBe(1);
});

test('lineage lists where a column comes from and what it feeds', () => {
  const { upstream, downstream, ...rest } = JSON.parse(
    jobgraph(folder, 'lineage', 'silver.orders.amount', '--json').stdout,
  );
  expect(rest).toEqual({});
  expect(upstream.at(-1)).toEqual({ file: 'bronze.job.json', node: 'in', column: 'price' });
  expect(downstream.at(-1)).toEqual({ file: path.normalize(GOLD), node: 'out', column: 'euros' });
  expect(jobgraph(folder, 'lineage', 'silver.ordres.amount')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Did you mean "silver.orders"?'),
  });
});
