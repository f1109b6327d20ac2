/** Go to Definition, Find References and Rename for a column or a table, which may lead to other files. */
import path from 'node:path';
import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type AnnotatedTextEdit,
  type Connection,
  type Location,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Refusal } from '../core/edit/refusal';
import { columnDefinitions, columnUses, tableDefinitions } from '../core/project/refactor/navigation';
import { columnAt, type FilePlace, type TextCaret } from '../core/project/refactor/places-in-files';
import { renameColumn, type ProjectTexts } from '../core/project/refactor/rename-column';
import { parseJson, type JsonDocument, type Span } from '../core/syntax/json-document';
import { locate } from '../core/syntax/locate';
import { loadWithLearned } from '../runner/project/index-project';
import { diskFiles } from '../runner/system/disk-files';
import type { ClientSupport } from './client-capabilities';
import { pathOf, uriOf, type Snapshot, type Workspace } from './documents/workspace';
import { editOf, rangeOf } from './ranges';

export type At = Snapshot & { offset: number };

export class ColumnFeatures {
  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly client: ClientSupport,
  ) {}

  async definition({ service, offset }: At): Promise<{ from: Span; to: Location[] } | undefined> {
    const named = service.writtenAt(offset);
    if (!named) return undefined;
    await this.workspace.indexed();
    const { project } = this.workspace.index;
    const { table, column } = named;
    const places =
      column === undefined ? tableDefinitions(project, table) : columnDefinitions(project, { table, column });
    return { from: named.span, to: await this.locations(places) };
  }

  async references(at: At, includeDeclaration: boolean): Promise<Location[] | undefined> {
    const caret = await this.caretAt(at);
    const uses = caret && columnUses(this.workspace.index.project, caret);
    return uses && this.locations(uses.filter(({ declares }) => includeDeclaration || !declares));
  }

  async prepareRename(at: At): Promise<{ range: Range; placeholder: string } | undefined> {
    const caret = await this.caretAt(at);
    const found = caret && columnAt(this.workspace.index.project, caret);
    if (!found) return undefined;
    const { place, name } = found;
    return { range: rangeOf(at.text, locate(at.service.json, place.path, place)), placeholder: name };
  }

  async rename(at: At, to: string): Promise<WorkspaceEdit | undefined> {
    const caret = await this.caretAt(at);
    const texts: ProjectTexts = {
      textOf: async (file) => (await this.workspace.sourceOf(uriOf(file)).catch(() => undefined))?.text,
      load: (file, text) => loadWithLearned(file, text, diskFiles(path.dirname(file))),
    };
    const renamed = await (caret && renameColumn(this.workspace.index.project, caret, to, texts).catch(refuse));
    if (!renamed) return undefined;
    for (const message of renamed.notes)
      void this.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    const files = renamed.files.map(({ file, text, edits }) => {
      const lines = TextDocument.create(uriOf(file), 'jobgraph', 0, text);
      return { uri: lines.uri, edits: edits.map((edit) => editOf(lines, edit)) };
    });
    if (!this.client.changeAnnotations || files.length < 2)
      return { changes: Object.fromEntries(files.map(({ uri, edits }) => [uri, edits])) };
    // VS Code shows its preview for any edit that needs confirmation, but leaves each such edit unticked, and half a
    // rename breaks the project. So one that changes nothing asks for the preview, and all the others stay ticked.
    const start = { line: 0, character: 0 };
    const preview: AnnotatedTextEdit = { range: { start, end: start }, newText: '', annotationId: 'preview' };
    return {
      documentChanges: files.map(({ uri, edits }, index) => ({
        textDocument: { uri, version: null },
        edits: index === 0 ? [preview, ...edits] : edits,
      })),
      changeAnnotations: { preview: { label: `Rename to ${to}`, needsConfirmation: true } },
    };
  }

  private async caretAt({ text, service, offset }: At): Promise<TextCaret | undefined> {
    const [file, caret] = [pathOf(text.uri), service.textCaretAt(offset)];
    if (file === undefined || !caret) return undefined;
    await this.workspace.indexed();
    return { file, ...caret };
  }

  private async locations(places: readonly FilePlace[]): Promise<Location[]> {
    const parsed = new Map<string, { json: JsonDocument; lines: TextDocument }>();
    const found = new Map<string, Location>();
    for (const place of places) {
      const uri = uriOf(place.file);
      if (!parsed.has(uri)) {
        const { text } = await this.workspace.sourceOf(uri);
        parsed.set(uri, { json: parseJson(text), lines: TextDocument.create(uri, 'jobgraph', 0, text) });
      }
      const { json, lines } = parsed.get(uri) ?? {};
      const location = json && lines && { uri, range: rangeOf(lines, locate(json, place.path, place)) };
      if (location) found.set(JSON.stringify(location), location);
    }
    return [...found.values()];
  }
}

function refuse(error: unknown): never {
  throw error instanceof Refusal ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
}
