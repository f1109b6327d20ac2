import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import type { CompiledJob, ParamsOf } from '../../core/protocol/language';
import type { Canvases } from '../canvas/canvas';
import { asPlainText } from '../../core/run/wording';
import { jobFor, jobName, type JobArgument } from '../workbench/active-files';

type Request = ParamsOf<'jobgraph/compiled'>;

const SCHEME = 'jobgraph-compiled';
const ENDINGS = { json: '.compiled.json', sparquet: '.sparquet.json', pyspark: '.py' };
const REFRESH_DELAY_MS = 300;

/** Read-only documents that show what a job compiles to, and follow its edits. */
export class CompiledDocuments implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private refreshTimer: NodeJS.Timeout | undefined;

  readonly onDidChange = this.changed.event;

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: BaseLanguageClient,
    private readonly canvases: Canvases,
  ) {
    context.subscriptions.push(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      // An included file may be what changed, so any JSON counts.
      vscode.workspace.onDidChangeTextDocument(({ document: { uri } }) => {
        if (uri.scheme !== SCHEME && uri.path.endsWith('.json')) this.refreshSoon();
      }),
    );
  }

  async show(to: Request['to'], argument: JobArgument): Promise<void> {
    const job = await jobFor(argument);
    if (!job) return;
    await this.canvases.flush(job.uri);
    const request = { uri: job.uri.toString(), to };
    const { blockedBy, notes } = await this.compile(request);
    if (blockedBy[0]) {
      const message = `${jobName(job.uri)} cannot be compiled: ${blockedBy[0].message}`;
      void vscode.window
        .showErrorMessage(asPlainText(message), 'Show Problems')
        .then((choice) => choice && vscode.commands.executeCommand('workbench.panel.markers.view.focus'));
      return;
    }
    const path = `/${jobName(job.uri)}${ENDINGS[to]}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(request) });
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preview: false });
    if (notes.length > 0) void vscode.window.showWarningMessage(asPlainText(notes.join(' ')));
  }

  async provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    const request = JSON.parse(query) as Request;
    const { text, blockedBy } = await this.compile(request);
    if (text !== undefined) return text;
    const lines = [
      'The job cannot be compiled until its errors are fixed.',
      ...blockedBy.map(({ message }) => message),
    ];
    return request.to !== 'pyspark' ? JSON.stringify(lines, null, 2) : lines.join('\n').replace(/^/gm, '# ');
  }

  private compile(request: Request): Promise<CompiledJob> {
    return this.client.sendRequest('jobgraph/compiled', request);
  }

  private refreshSoon(): void {
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) this.changed.fire(uri);
    }, REFRESH_DELAY_MS);
  }
}
