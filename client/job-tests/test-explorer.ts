import * as vscode from 'vscode';
import type { Span } from '../../core/syntax/json-document';
import type { TestResult } from '../../core/job-tests/results';
import { parseTests, TEST_SUFFIX, testFileOf, testIds } from '../../core/job-tests/test-file';
import type { RunUpdate } from '../../core/run/result';
import { folderOf } from '../workbench/active-files';
import { isTrusted, type Spark } from '../spark/spark';

const PATTERN = `**/*${TEST_SUFFIX}`;

export const rangeOf = (document: vscode.TextDocument, { offset, length }: Span): vscode.Range =>
  new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));

/** Shows each test file, and the tests in it, in VS Code's Test Explorer. */
export class TestExplorer {
  private readonly controller = vscode.tests.createTestController('jobgraph', 'Jobgraph');

  constructor(
    context: vscode.ExtensionContext,
    private readonly spark: Spark,
  ) {
    const { controller } = this;
    const watcher = vscode.workspace.createFileSystemWatcher(PATTERN);
    const showIfTests = (document: vscode.TextDocument): void => {
      if (document.uri.scheme === 'file' && document.uri.path.endsWith(TEST_SUFFIX)) this.show(document);
    };
    controller.resolveHandler = controller.refreshHandler = () => this.discover();
    controller.createRunProfile(
      'Run',
      vscode.TestRunProfileKind.Run,
      (request, token) => this.run(request, token),
      true,
    );
    context.subscriptions.push(
      controller,
      watcher,
      watcher.onDidCreate((uri) => this.load(uri)),
      watcher.onDidChange((uri) => this.load(uri)),
      watcher.onDidDelete((uri) => controller.items.delete(uri.toString())),
      vscode.workspace.onDidOpenTextDocument(showIfTests),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        showIfTests(document);
        if (contentChanges.length > 0) this.outdate(document.uri);
      }),
    );
    vscode.workspace.textDocuments.forEach(showIfTests);
  }

  /** A result holds for the job and the tests as they were. */
  private outdate(edited: vscode.Uri): void {
    const file = this.controller.items.get(testFileOf(edited.toString()));
    if (file) this.controller.invalidateTestResults(file);
  }

  private async discover(): Promise<void> {
    const found = await vscode.workspace.findFiles(PATTERN, '**/node_modules/**');
    for (const [id] of [...this.controller.items])
      if (!found.some((uri) => uri.toString() === id)) this.controller.items.delete(id);
    await Promise.all(found.map((uri) => this.load(uri)));
  }

  private async load(uri: vscode.Uri): Promise<void> {
    await vscode.workspace.openTextDocument(uri).then(
      (document) => this.show(document),
      () => this.controller.items.delete(uri.toString()),
    );
  }

  private show(document: vscode.TextDocument): void {
    const { uri } = document;
    const file =
      this.controller.items.get(uri.toString()) ??
      this.controller.createTestItem(uri.toString(), vscode.workspace.asRelativePath(uri), uri);
    const { tests, fault, spanOf } = parseTests(document.getText());
    file.error = fault?.message;
    const ids = testIds(tests);
    file.children.replace(
      tests.map(({ name }, index) => {
        const item = this.controller.createTestItem(ids[index] as string, name, uri);
        item.range = rangeOf(document, spanOf(['tests', index]));
        return item;
      }),
    );
    this.controller.items.add(file);
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    if (!isTrusted()) return;
    const run = this.controller.createTestRun(request);
    const covers = (items: readonly vscode.TestItem[] | undefined, item: vscode.TestItem): boolean | undefined =>
      items?.some((each) => each === item || each === item.parent);
    const chosen = [...this.controller.items]
      .flatMap(([, file]) =>
        file.children.size > 0 ? [...file.children].map(([, item]) => item) : file.error ? [file] : [],
      )
      .filter((item) => (covers(request.include, item) ?? true) && !covers(request.exclude, item));
    for (const item of chosen) run.enqueued(item);
    for (const item of chosen) {
      if (token.isCancellationRequested) break;
      run.started(item);
      await this.runOne(item, run, token).catch((error: Error) =>
        run.errored(item, new vscode.TestMessage(error.message)),
      );
    }
    run.end();
  }

  private async runOne(item: vscode.TestItem, run: vscode.TestRun, token: vscode.CancellationToken): Promise<void> {
    const document = await vscode.workspace.openTextDocument(item.uri as vscode.Uri);
    const onUpdates = (updates: RunUpdate[]): void => {
      const lines = updates.flatMap((update) =>
        update.type === 'phase' ? [update.message] : update.type === 'debug' ? update.text.split('\n') : [],
      );
      for (const line of lines) run.appendOutput(`${line.replace(/\p{Cc}/gu, ' ')}\r\n`);
    };
    const text = document.getText();
    const { tests, fault } = parseTests(text);
    const index = testIds(tests).indexOf(item.id);
    if (index < 0 && !fault) return run.skipped(item);
    const params = { uri: document.uri.toString(), text, only: [index] };
    const [result] = await this.spark.start('jobgraph/runTests', folderOf(document.uri), params, { token, onUpdates });
    if (!result || result.status === 'cancelled') return run.skipped(item);
    if (result.status === 'passed') return run.passed(item, result.seconds * 1000);
    run[result.status](item, messagesOf(result, document), result.seconds * 1000);
  }
}

function messagesOf({ index, failures }: TestResult, document: vscode.TextDocument): vscode.TestMessage[] {
  const { spanOf, fault } = parseTests(document.getText());
  return failures.map(({ node, message, expected, actual }) => {
    const words = node ? `${node}: ${message}` : message;
    const shown =
      expected === undefined ? new vscode.TestMessage(words) : vscode.TestMessage.diff(words, expected, actual ?? '');
    const span = fault ?? spanOf(['tests', index, ...(node ? ['expect', node] : ['name'])]);
    shown.location = new vscode.Location(document.uri, rangeOf(document, span));
    return shown;
  });
}
