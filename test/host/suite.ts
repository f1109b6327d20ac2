/** Runs inside the extension host, of desktop VS Code or of code-server, in an empty workspace. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { contributes, name, publisher } from '../../package.json';
import type { RunRecord } from '../../core/run/record';

const SOURCE = { id: 'orders', type: 'source', format: 'csv', path: 'orders.csv', schema: 'id INT, amount INT' };
const LAKE = { id: 'lake', type: 'destination', input: 'orders', format: 'delta', path: 'out', mode: 'merge' };
const VALID = { version: 1, name: 'valid', nodes: [SOURCE, { ...LAKE, merge_keys: ['id'] }] };

const CASES: Record<string, () => Promise<void>> = {
  async 'every contributed command is registered'() {
    const registered = await vscode.commands.getCommands();
    const missing = contributes.commands.filter(({ command }) => !registered.includes(command));
    assert.deepEqual(missing, []);
  },

  async 'a job opens on the canvas, as text, and on the canvas again'() {
    await vscode.commands.executeCommand('vscode.open', await write('valid.job.json', VALID));
    await until('the canvas', () => activeInput() instanceof vscode.TabInputCustom);
    await vscode.commands.executeCommand('jobgraph.openAsText');
    await until('the text', () => vscode.window.activeTextEditor?.document.languageId === 'jobgraph');
    await vscode.commands.executeCommand('jobgraph.openCanvas');
    await until('the canvas again', () => activeInput() instanceof vscode.TabInputCustom);
  },

  async 'a merge without keys does not run, and has a quick fix'() {
    const uri = await write('keyless.job.json', { version: 1, name: 'keyless', nodes: [SOURCE, LAKE] });
    const { document } = await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri));
    const errors = () =>
      vscode.languages.getDiagnostics(uri).filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
    const problem = await until('the problem', () => errors().find(({ message }) => message.includes('merge_keys')));
    const record = await vscode.commands.executeCommand<RunRecord>('jobgraph.runJob', uri);
    assert.deepEqual([record.status, record.error?.problems?.[0]?.code], ['failed', 'merge-keys']);

    const fixes = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      uri,
      problem.range,
      undefined,
      10,
    );
    const edit = fixes.find(({ title }) => title.startsWith('Merge on id'))?.edit;
    assert.ok(edit && (await vscode.workspace.applyEdit(edit)));
    assert.deepEqual(JSON.parse(document.getText()).nodes[1].merge_keys, ['id']);
    await until('no error', () => errors().length === 0);
    await document.save();
  },

  async 'a job shows as Sparquet runs it'() {
    const uri = await write('moved.job.json', { ...VALID, nodes: [SOURCE, { ...LAKE, mode: 'append' }] });
    await vscode.workspace.openTextDocument(uri);
    await vscode.commands.executeCommand('jobgraph.showSparquetJob', uri);
    const shown = () => vscode.workspace.textDocuments.find((each) => each.uri.path.endsWith('.sparquet.json'));
    assert.match((await until('the job for Sparquet', shown)).getText(), /ingestion_ts/);
  },

  async 'the compiled JSON and the PySpark show beside the job, and follow its edits'() {
    const uri = await write('shown.job.json', VALID);
    const job = await vscode.workspace.openTextDocument(uri);
    const shown = (language: string) =>
      vscode.window.visibleTextEditors.find(({ document }) => document.languageId === language)?.document;
    await vscode.commands.executeCommand('jobgraph.showCompiledJson', uri);
    assert.equal(JSON.parse((await until('the JSON', () => shown('json'))).getText()).input.path, 'orders.csv');
    await vscode.commands.executeCommand('jobgraph.showPySpark', uri);
    const script = await until('the script', () => shown('python'));
    assert.match(script.getText(), /def build\(/);

    const edit = new vscode.WorkspaceEdit();
    edit.insert(uri, job.positionAt(job.getText().indexOf('orders.csv')), 'late/');
    await vscode.workspace.applyEdit(edit);
    await until('the new path', () => script.getText().includes('late/orders.csv'));
    await job.save();
  },

  async 'a Sparquet file is imported beside itself'() {
    const spec = await write('old.json', {
      name: 'old',
      input: { format: 'csv', path: 'orders.csv' },
      transformations: [{ type: 'filter', condition: 'amount > 0' }],
      output: { format: 'parquet', path: 'out' },
    });
    await vscode.commands.executeCommand('jobgraph.importJob', spec);
    const job = await vscode.workspace.openTextDocument(inWorkspace('old.job.json'));
    const types = JSON.parse(job.getText()).nodes.map(({ type }: { type: string }) => type);
    assert.deepEqual(types, ['source', 'filter', 'destination']);
    await until('the canvas', () => activeInput() instanceof vscode.TabInputCustom);
  },
};

export async function run(): Promise<void> {
  await vscode.extensions.getExtension(`${publisher}.${name}`)?.activate();
  const failures: string[] = [];
  for (const [title, check] of Object.entries(CASES)) {
    await check().then(
      () => console.log(`passed: ${title}`),
      (error: Error) => failures.push(`${title}: ${error.stack}`),
    );
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  }
  if (failures.length > 0) throw new Error(failures.join('\n'));
}

const activeInput = (): unknown => vscode.window.tabGroups.activeTabGroup.activeTab?.input;

function inWorkspace(file: string): vscode.Uri {
  const folder = vscode.workspace.workspaceFolders?.[0];
  assert.ok(folder, 'The suite needs a folder to be open.');
  return vscode.Uri.joinPath(folder.uri, file);
}

async function write(file: string, value: object): Promise<vscode.Uri> {
  await vscode.workspace.fs.writeFile(inWorkspace(file), Buffer.from(JSON.stringify(value, null, 2)));
  return inWorkspace(file);
}

async function until<Value>(what: string, read: () => Value): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(50)) {
    const value = read();
    if (value) return value;
  }
  throw new Error(`Waited in vain for ${what}.`);
}
