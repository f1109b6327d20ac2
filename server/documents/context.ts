import type { Connection } from 'vscode-languageserver/node';
import type { LintedJob } from '../../core/diagnostics/lint-job';
import type { ErrorLocation } from '../../core/codegen/script';

/** A run's error, as a diagnostic. */
export interface ShownFailure {
  message: string;
  /** Without it, the diagnostic lies at the top of the file. */
  location?: ErrorLocation;
}

/** What the language half of the server offers to the half that runs jobs. */
export interface ServerContext {
  /** For requests and notifications of one's own. LSP's life-cycle handlers are taken: use the hooks below. */
  connection: Connection;
  /** Called with the client's `initializationOptions`, before any request. */
  onInitialize(listener: (options: unknown) => void): void;
  /** The server answers `shutdown` once the listener has settled. */
  onShutdown(listener: () => void | Promise<void>): void;
  /** Serves and advertises a `workspace/executeCommand`. Its name must differ from the client's own commands. */
  onCommand(command: string, handler: (...args: unknown[]) => unknown): void;
  /** The editor's text where the document is open, or else the file's. */
  textOf(uri: string): Promise<string>;
  /** Lints that text against the files as they are now. */
  lintJob(uri: string): Promise<LintedJob>;
  /** Shows a run's error as a diagnostic, until its node is edited or this is called again. */
  showRunFailure(uri: string, failure: ShownFailure | undefined): void;
  learnedSchemasChanged(uri: string): void;
}
