import path from 'node:path';
import {
  CodeActionKind,
  DocumentHighlightKind,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  SymbolKind,
  type CancellationToken,
  type Connection,
  type DocumentSymbol,
  type Location,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { JOB_SUFFIX } from '../core/model/job';
import { TRIGGER_CHARACTERS } from '../core/service/completions';
import type { Occurrences, OutlineItem } from '../core/service/features';
import type { FileLine } from '../core/service/file-model';
import { foldableSpans } from '../core/service/folding';
import { formattingEdits } from '../core/service/formatting';
import type { Span } from '../core/syntax/json-document';
import { findParamSource } from '../runner/jobs/param-sources';
import type { ClientSupport } from './client-capabilities';
import { ColumnFeatures, type At } from './column-features';
import { completionItems, signatureHelpOf } from './completion';
import { codeActions } from './diagnostics';
import { editOf, rangeOf } from './ranges';
import type { Snapshot, Workspace } from './documents/workspace';

export const EDITOR_CAPABILITIES: ServerCapabilities = {
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  signatureHelpProvider: { triggerCharacters: ['(', ','] },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  foldingRangeProvider: true,
  documentFormattingProvider: true,
  codeLensProvider: {},
};

const SYMBOL_KINDS = { group: SymbolKind.Namespace, param: SymbolKind.Constant, node: SymbolKind.Object };

/** Answers LSP's requests about a document, of whatever kind. */
export function serveEditorFeatures(connection: Connection, workspace: Workspace, client: ClientSupport): void {
  const at = async ({ textDocument, position }: TextDocumentPositionParams, token: CancellationToken): Promise<At> => {
    const snapshot = await workspace.snapshotFor(textDocument.uri, token);
    return { ...snapshot, offset: snapshot.text.offsetAt(position) };
  };
  const named = async (
    params: TextDocumentPositionParams,
    token: CancellationToken,
  ): Promise<At & { found: Occurrences | undefined }> => {
    const here = await at(params, token);
    return { ...here, found: here.service.occurrences(here.offset) };
  };
  const columns = new ColumnFeatures(connection, workspace, client);

  connection.onCodeAction(async ({ textDocument, range }, token) =>
    codeActions(await workspace.snapshotFor(textDocument.uri, token), range, client),
  );

  connection.onCompletion(async (params, token) => {
    const { text, service, offset } = await at(params, token);
    return completionItems(text, await service.completions(offset, params.context?.triggerCharacter), client);
  });

  connection.onSignatureHelp(async (params, token) => {
    const { service, offset } = await at(params, token);
    const help = service.signatureHelp(offset);
    return help && signatureHelpOf(help);
  });

  connection.onHover(async (params, token) => {
    const { text, service, offset } = await at(params, token);
    const hover = service.hover(offset);
    return (
      hover && { range: rangeOf(text, hover.span), contents: { kind: MarkupKind.Markdown, value: hover.markdown } }
    );
  });

  connection.onDefinition(async (params, token) => {
    const snapshot = await at(params, token);
    const found = (await columns.definition(snapshot)) ?? (await ownDefinition(snapshot));
    if (!found || !client.definitionLinks) return found?.to ?? null;
    const originSelectionRange = rangeOf(snapshot.text, found.from);
    return found.to.map(({ uri, range }) => ({
      originSelectionRange,
      targetUri: uri,
      targetRange: range,
      targetSelectionRange: range,
    }));
  });

  connection.onReferences(async (params, token) => {
    const here = await named(params, token);
    const { text, found } = here;
    if (!found) return columns.references(here, params.context.includeDeclaration);
    const spans = [...(params.context.includeDeclaration ? found.declarations : []), ...found.uses];
    return spans.map((span) => ({ uri: text.uri, range: rangeOf(text, span) }));
  });

  connection.onDocumentHighlight(async (params, token) => {
    const { text, found } = await named(params, token);
    return [
      ...(found?.declarations ?? []).map((span) => ({ range: rangeOf(text, span), kind: DocumentHighlightKind.Write })),
      ...(found?.uses ?? []).map((span) => ({ range: rangeOf(text, span), kind: DocumentHighlightKind.Read })),
    ];
  });

  connection.onPrepareRename(async (params, token) => {
    const here = await named(params, token);
    const { text, found } = here;
    if (!found) return columns.prepareRename(here);
    refuseIf(found.refuseRename(found.name, await giverOf(text, found)));
    return { range: rangeOf(text, found.current), placeholder: found.name };
  });

  connection.onRenameRequest(async (params, token) => {
    const here = await named(params, token);
    const { text, found } = here;
    if (!found) return columns.rename(here, params.newName);
    refuseIf(found.refuseRename(params.newName, await giverOf(text, found)));
    const content = JSON.stringify(params.newName).slice(1, -1);
    return {
      changes: { [text.uri]: [...found.declarations, ...found.uses].map((span) => editOf(text, { ...span, content })) },
    };
  });

  connection.onDocumentSymbol(async ({ textDocument }, token) => {
    const { text, service } = await workspace.snapshotFor(textDocument.uri, token);
    return service.outline().map((item) => symbolOf(text, item));
  });

  connection.onFoldingRanges(async ({ textDocument }, token) => {
    const { text, service } = await workspace.snapshotFor(textDocument.uri, token);
    // The line of the closing bracket stays in view.
    const folds = foldableSpans(service.json).map((span) => rangeOf(text, span));
    return folds
      .map(({ start, end }) => ({ startLine: start.line, endLine: end.line - 1 }))
      .filter((fold) => fold.endLine > fold.startLine);
  });

  connection.onDocumentFormatting(async ({ textDocument, options }, token) => {
    const { text, service } = await workspace.snapshotFor(textDocument.uri, token);
    if ('tooNew' in service.json && service.json.tooNew) return [];
    return formattingEdits(service.json, options.insertSpaces ? ' '.repeat(options.tabSize) : '\t').map((edit) =>
      editOf(text, edit),
    );
  });

  connection.onCodeLens(async ({ textDocument }, token) => {
    const { text, service } = await workspace.snapshotFor(textDocument.uri, token);
    const lenses = client.ownClient && URI.parse(text.uri).scheme === 'file' ? service.lenses() : [];
    return lenses.map(({ span, title, command, args }) => ({
      range: rangeOf(text, span),
      command: { title, command, arguments: [text.uri, ...args] },
    }));
  });
}

/** Renamed in the job alone, such a parameter would fall back on its default without a word. */
async function giverOf({ uri }: TextDocument, { name, isParam }: Occurrences): Promise<string | undefined> {
  const { scheme, fsPath } = URI.parse(uri);
  return isParam && scheme === 'file' && fsPath.endsWith(JOB_SUFFIX) ? findParamSource(fsPath, name) : undefined;
}

function refuseIf(reason: string | undefined): void {
  if (reason !== undefined) throw new ResponseError(LSPErrorCodes.RequestFailed, reason);
}

async function ownDefinition(here: At): Promise<{ from: Span; to: Location[] } | undefined> {
  const { text, service, offset } = here;
  const { from, to } = service.definition(offset) ?? {};
  if (!from || !to) return undefined;
  return {
    from,
    to: Array.isArray(to)
      ? to.map((span) => ({ uri: text.uri, range: rangeOf(text, span) }))
      : await fileTarget(here, to),
  };
}

async function fileTarget({ source }: Snapshot, { file, line = 0 }: FileLine) {
  const facts = await source.files.stat(file);
  if (!source.folder || !facts || facts.isFolder) return [];
  return [
    {
      uri: URI.file(path.resolve(source.folder, file)).toString(),
      range: { start: { line, character: 0 }, end: { line, character: 0 } },
    },
  ];
}

function symbolOf(text: TextDocument, { name, detail, kind, span, nameSpan, children }: OutlineItem): DocumentSymbol {
  return {
    name,
    detail,
    kind: SYMBOL_KINDS[kind],
    range: rangeOf(text, span),
    selectionRange: rangeOf(text, nameSpan),
    children: children.map((child) => symbolOf(text, child)),
  };
}
