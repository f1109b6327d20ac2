import { applyTextEdits, type TextEdit } from '../../core/edit/pieces';
import type { OrRefusal } from '../../core/edit/refusal';
import type { Intent } from '../../core/model/intent';
import { documentNotice, editRequest, fileStem, readyRequest, type PageEdit } from '../../core/protocol/canvas';
import { showRefusal, type EditorState, type Store } from './store';
import { endsWord } from './words';

export interface DocumentLanguage<State> {
  editsFor(text: string, intents: readonly Intent[], name: string): OrRefusal<{ edits: TextEdit[] }>;
  /** What the editor shows of a new text. */
  read(last: State, text: string): Partial<State> & Pick<EditorState, 'broken'>;
}

/** Shows each edit at once, and replays it over the host's text until the host has applied it too. */
export class DocumentSync<State extends EditorState> {
  private unsettled: { serial: number; intents: readonly Intent[] }[] = [];
  private lastSerial = 0;
  private lastTyped = { field: '', text: '' };
  private writable = false;

  constructor(
    private readonly store: Store<State>,
    private readonly language: DocumentLanguage<State>,
  ) {}

  start(): void {
    this.store.host.listen(documentNotice, ({ uri, text, version, settled, writable }) => {
      this.writable = writable;
      this.unsettled = this.unsettled.filter(({ serial }) => serial > settled);
      const edited = this.unsettled.reduce((shown, { intents }) => this.replay(shown, intents), text);
      this.show({ uri, text: edited, version: this.unsettled.length === 0 ? version : undefined });
    });
    void this.store.host.ask(readyRequest, {});
  }

  edit(intents: readonly Intent[]): boolean {
    return this.send(intents, undefined);
  }

  type(intents: readonly Intent[], field: string, text: string): boolean {
    const before = this.lastTyped.field === field ? this.lastTyped.text : text.slice(0, -1);
    this.lastTyped = { field, text };
    return this.send(intents, { field, endsWord: endsWord(before, text) });
  }

  private send(intents: readonly Intent[], typing: PageEdit['typing']): boolean {
    const { text, readOnly } = this.store.state;
    if (readOnly || text === undefined) return false;
    let edited: string;
    try {
      edited = this.apply(text, intents);
    } catch (error) {
      showRefusal(this.store, error as Error);
      return false;
    }
    if (edited === text) return true;
    const serial = ++this.lastSerial;
    this.unsettled.push({ serial, intents });
    this.store.host
      .ask(editRequest, { serial, intents: [...intents], typing })
      .catch((error: Error) => showRefusal(this.store, error));
    this.show({ text: edited, version: undefined });
    return true;
  }

  private replay(text: string, intents: readonly Intent[]): string {
    try {
      return this.apply(text, intents);
    } catch {
      // The text changed under this edit. The host fails in the same way, and says so.
      return text;
    }
  }

  private apply(text: string, intents: readonly Intent[]): string {
    const result = this.language.editsFor(text, intents, fileStem(this.store.state.uri));
    if (!result.ok) throw new Error(result.reason);
    return applyTextEdits(text, result.edits);
  }

  /** In one change, so that nothing sees a selection or a graph of another text. */
  private show(document: { uri?: string; text: string; version: number | undefined }): void {
    const read = this.language.read(this.store.state, document.text);
    this.store.set({ ...read, ...document, readOnly: read.broken !== undefined || !this.writable });
  }
}
