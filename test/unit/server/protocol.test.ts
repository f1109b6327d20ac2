import { rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import {
  FileChangeType,
  type CodeAction,
  type CompletionItem,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { LanguageMethod, ParamsOf, ResultOf } from '../../../core/protocol/language';
import { flow } from '../../support/lint';
import { scratchFolder, writeFiles } from '../../support/scratch';
import { startClient } from '../../support/lsp-client';

const UNKEYED = flow({ source: { schema: undefined }, output: { mode: 'merge' } });
const RICH = flow({
  top: { params: { since: { type: 'date' } } },
  transforms: [{ type: 'filter', condition: "name <> '😀' AND day > {since} AND substr(name, 1) > ''" }],
}).replaceAll('\n', '\r\n');

const folder = scratchFolder({
  'closed/unkeyed.job.json': UNKEYED,
  'node_modules/other.job.json': '{',
  'including.job.json': flow({
    source: { format: 'csv', path: 'in.csv', schema: undefined },
    transforms: [{ type: 'include', path: 'steps.json' }],
  }),
  'steps.json': { type: 'filter', condition: 'qty > 0' },
  'in.csv': 'id,qty\n1,2\n',
});
const [plain, own] = await Promise.all([
  startClient(folder, {
    capabilities: {
      workspace: { didChangeWatchedFiles: { dynamicRegistration: true } },
      window: { showDocument: { support: true } },
    },
  }),
  startClient(folder, {
    initializationOptions: { ownClient: true },
    capabilities: { textDocument: { completion: { completionItem: { snippetSupport: true } } } },
  }),
]);
for (const client of [plain, own])
  await Promise.all([client.open('rich.job.json', RICH), client.open('merge.job.json', UNKEYED)]);

afterAll(async () => {
  expect(
    [plain, own].flatMap(({ received }) => received.filter(({ method }) => method === 'window/logMessage')),
  ).toEqual([]);
  expect(await Promise.all([plain.stop(), own.stop()])).toEqual([0, 0]);
});

const documentOf = (text: string): TextDocument => TextDocument.create('', '', 0, text);
const textDocument = { uri: plain.uriOf('rich.job.json') };
const after = (words: string) => ({
  textDocument,
  position: documentOf(RICH).positionAt(RICH.indexOf(words) + words.length),
});
const ask = <Result>(method: string, params: object, client = plain) =>
  client.connection.sendRequest<Result>(`textDocument/${method}`, params);

async function mergeFix(client: typeof plain): Promise<{ action: CodeAction; edited: TextDocument }> {
  const uri = client.uriOf('merge.job.json');
  const diagnostics = await client.diagnostics('merge.job.json', ['merge-keys']);
  const [action] = await ask<CodeAction[]>(
    'codeAction',
    { textDocument: { uri }, range: diagnostics[0]!.range, context: { diagnostics } },
    client,
  );
  return {
    action: action!,
    edited: documentOf(TextDocument.applyEdits(documentOf(UNKEYED), action!.edit!.changes![uri]!)),
  };
}

describe('in any editor', () => {
  test('diagnostics follow the edits, and go when a file that was never saved is closed', async () => {
    const uri = plain.uriOf('new.job.json');
    await plain.open('new.job.json', RICH);
    await plain.diagnostics('new.job.json', []);
    const { position } = after('AND day');
    const contentChanges = [{ range: { start: position, end: position }, text: 'y' }];
    await plain.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: 2 },
      contentChanges,
    });
    const [diagnostic] = await plain.diagnostics('new.job.json', ['unknown-column']);
    expect(diagnostic?.range).toEqual({
      start: after("' AND ").position,
      end: { ...position, character: position.character + 1 },
    });
    expect(diagnostic?.codeDescription).toBeUndefined();
    await plain.connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
    await plain.diagnostics('new.job.json', []);
  });

  test('unopened jobs are checked, and again when they or the files that they read change', async () => {
    const change = async (name: string, content?: string | object): Promise<void> => {
      if (content === undefined) rmSync(path.join(folder, name), { recursive: true });
      else writeFiles(folder, { [name]: content });
      const type = content === undefined ? FileChangeType.Deleted : FileChangeType.Changed;
      await plain.connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: [{ uri: plain.uriOf(name), type }],
      });
    };
    await plain.diagnostics('closed/unkeyed.job.json', ['merge-keys']);
    await plain.diagnostics('including.job.json', []);
    expect(plain.received.map(({ method }) => method)).toContain('client/registerCapability');
    await change('in.csv', 'id,quantity\n1,2\n');
    await plain.diagnostics('including.job.json', ['unknown-column']);
    await change('steps.json');
    await plain.diagnostics('including.job.json', ['invalid-include']);
    await change('added.job.json', '{');
    await plain.diagnostics('added.job.json', ['syntax']);
    await change('closed');
    await plain.diagnostics('closed/unkeyed.job.json', []);
  });

  test('a pipeline is checked again when its job or the project’s clusters change', async () => {
    const created = async (name: string, content: string | object): Promise<void> => {
      writeFiles(folder, { [name]: content });
      await plain.connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: [{ uri: plain.uriOf(name), type: FileChangeType.Created }],
      });
    };
    const steps = [{ id: 'a', layer: 'bronze', type: 'job', job: 'a.job.json' }];
    await created('daily/p.pipeline.json', { warehouse: 'lake', cluster: 'dev', steps });
    await plain.diagnostics('daily/p.pipeline.json', ['unknown-cluster', 'missing-file']);
    await created('daily/a.job.json', flow());
    await plain.diagnostics('daily/p.pipeline.json', ['unknown-cluster']);
    await created('jobgraph.json', { clusters: { dev: { type: 'connect', url: 'sc://localhost:15002' } } });
    await plain.diagnostics('daily/p.pipeline.json', []);
    const draft = { uri: plain.uriOf('daily/p.pipeline.json'), node: 'a', path: ['layer'], value: 'tin' };
    expect(await plain.connection.sendRequest('jobgraph/fieldProblems', draft)).toMatchObject([
      { code: 'invalid-value' },
    ]);
  });

  test('a fix that needs the user puts the caret in the field', async () => {
    const { action, edited } = await mergeFix(plain);
    await plain.connection.sendRequest('workspace/executeCommand', action.command);
    const start = edited.positionAt(edited.getText().indexOf('"merge_keys": []') + '"merge_keys": ['.length);
    expect(plain.received.at(-1)).toMatchObject({
      method: 'window/showDocument',
      params: { selection: { start, end: start } },
    });
  });

  test('completions are snippets only where the editor has them', async () => {
    const upper = async (client: typeof plain) =>
      (await ask<CompletionItem[]>('completion', after("' AND "), client)).find(({ label }) => label === 'upper')
        ?.textEdit?.newText;
    expect([await upper(plain), await upper(own)]).toEqual(['upper()', 'upper($0)']);
  });

  test('hover, signatures, definitions, references and rename', async () => {
    expect(await ask('hover', after('{sin'))).toMatchObject({
      contents: { value: expect.stringContaining('{since}: date') },
    });
    expect(await ask('signatureHelp', after('substr(name, '))).toMatchObject({ activeParameter: 1 });
    expect(await ask('definition', after('{sin'))).toMatchObject([{ range: { end: after('"since').position } }]);
    expect(await ask('references', { ...after('"id": "sr'), context: { includeDeclaration: false } })).toMatchObject([
      { range: { end: after('"input": "src').position } },
    ]);
    const { changes } = await ask<WorkspaceEdit>('rename', { ...after('"id": "sr'), newName: 'a "b"' });
    expect(TextDocument.applyEdits(documentOf(RICH), changes![textDocument.uri]!)).toBe(
      RICH.replaceAll('"src"', '"a \\"b\\""'),
    );
    await expect(ask('rename', { ...after('"id": "sr'), newName: 'out' })).rejects.toThrow('Another node');
    const renaming = () => ask('rename', { ...after('{sin'), newName: 'from' });
    await expect(renaming()).resolves.toHaveProperty('changes');
    const step = { id: 'a', type: 'job', job: path.basename(textDocument.uri), params: { since: '2026-01-01' } };
    writeFiles(folder, { 'giving.pipeline.json': { steps: [step] } });
    await expect(renaming()).rejects.toThrow('giving.pipeline.json has this name too');
    rmSync(path.join(folder, 'giving.pipeline.json'));
  });

  test('outline, folding and formatting', async () => {
    expect(await ask('documentSymbol', { textDocument })).toMatchObject([
      { name: 'params', children: [{ name: 'since', detail: 'date' }] },
      { name: 'nodes', children: [{ name: 'src', detail: 'Source: data/in · json' }, { name: 's1' }, { name: 'out' }] },
    ]);
    expect(await ask('foldingRange', { textDocument })).toContainEqual({ startLine: 3, endLine: 4 });
    const edits = await ask<TextEdit[]>('formatting', { textDocument, options: { tabSize: 4, insertSpaces: false } });
    expect(TextDocument.applyEdits(documentOf(RICH), edits)).toBe(
      RICH.replace(/^ +/gm, (indent) => '\t'.repeat(indent.length / 2)),
    );
    expect(await ask('codeLens', { textDocument })).toEqual([]);
  });
});

describe('for our own client', () => {
  const { uri } = textDocument;
  const request = <Method extends LanguageMethod>(method: Method, params: ParamsOf<Method>) =>
    own.connection.sendRequest<ResultOf<Method>>(method, params);

  test('codes, fixes and lenses lead to its commands', async () => {
    const { action } = await mergeFix(own);
    const reveal = [own.uriOf('merge.job.json'), 'out', ['merge_keys']];
    expect(action.command).toMatchObject({ command: 'jobgraph.reveal', arguments: [...reveal, expect.anything()] });
    expect(decodeURIComponent(action.diagnostics![0]!.codeDescription!.href)).toBe(
      `command:jobgraph.reveal?${JSON.stringify(reveal)}`,
    );
    expect(await ask('codeLens', { textDocument }, own)).toMatchObject([
      { command: { command: 'jobgraph.runJob', arguments: [uri] } },
      ...['src', 's1', 'out'].map((id) => ({ command: { command: 'jobgraph.previewNode', arguments: [uri, id] } })),
    ]);
  });

  test('secret parameters come with the files that decide them', async () => {
    writeFiles(folder, {
      'secret/a.job.json': flow({ transforms: [{ type: 'include', path: 'more.json' }] }),
      'secret/more.json': { type: 'join', on: ['id'], with: { format: 'postgresql', options: { password: '{word}' } } },
      'p.pipeline.json': { version: 1, steps: [{ id: 'a', type: 'job', layer: 'bronze', job: 'secret/a.job.json' }] },
    });
    const [job, included] = ['secret/a.job.json', 'secret/more.json'].map((file) => path.join(folder, file));
    const secretsOf = (file: string) => own.connection.sendRequest('jobgraph/secretParams', { uri: own.uriOf(file) });
    expect(await secretsOf('secret/a.job.json')).toEqual({ names: ['word'], files: [included] });
    expect(await secretsOf('p.pipeline.json')).toEqual({ names: ['word'], files: [job, included] });
  });

  test('the canvas is told of an analysis, and gets the columns of each node', async () => {
    await expect
      .poll(() => own.received)
      .toContainEqual({ method: 'jobgraph/analysisChanged', params: { uri, version: 1 } });
    const { version, columnLists, columnsAt } = await request('jobgraph/analysis', { uri });
    expect(version).toBe(1);
    expect(columnLists[columnsAt.s1!]?.columns[1]).toEqual({ name: 'qty', type: 'int', origin: 'src' });
    expect(await request('jobgraph/lineage', { uri, node: 's1', index: 1 })).toEqual(['src', 's1', 'out']);
  });

  test('a field gets problems and completions for a value that is not in the document', async () => {
    const field = { uri, node: 's1', path: ['condition'] };
    expect(await request('jobgraph/fieldProblems', field)).toEqual([]);
    expect(await request('jobgraph/fieldProblems', { ...field, value: '1 < qtty' })).toMatchObject([
      { code: 'unknown-column', word: { start: 4, end: 8 } },
    ]);
    expect(await request('jobgraph/fieldCompletions', { ...field, text: 'day > <', caret: 7 })).toContainEqual(
      expect.objectContaining({ text: '{since}', start: 6, end: 7 }),
    );
    const keys = await request('jobgraph/fieldCompletions', {
      uri,
      node: 'out',
      path: ['partition_by', 0],
      text: '',
      caret: 0,
    });
    expect(keys.map(({ text }) => text)).toContain('unit price');
  });

  test('the compiled forms come with the document, or with what blocks them', async () => {
    expect((await request('jobgraph/compiled', { uri, to: 'pyspark' })).text).toContain('def build(');
    expect(JSON.parse((await request('jobgraph/compiled', { uri, to: 'json' })).text!).input.path).toBe('data/in');
    expect(await request('jobgraph/compiled', { uri: own.uriOf('merge.job.json'), to: 'json' })).toMatchObject({
      blockedBy: [{ code: 'merge-keys' }],
    });
  });
});
