import { documentNotice, editRequest, readyRequest, type PageEdit } from '../../core/protocol/canvas';
import { ask, listen } from './bridge';
import { announce, useEditor } from './store';
import { endsWord } from './words';

export interface DocumentLanguage<Intent> {
  /** The text after the intents. Throws where they cannot be carried out. */
  apply(text: string, intents: readonly Intent[]): string;
  /** Called before the store changes. Says whether this text may be edited. */
  read(text: string): { editable: boolean };
}

/** Shows each edit at once, and replays it over the host's text until the host has applied it too. */
export class DocumentSync<Intent> {
  private unsettled: { serial: number; intents: readonly Intent[] }[] = [];
  private lastSerial = 0;
  private lastTyped = { field: '', text: '' };
  private writable = false;

  constructor(private readonly language: DocumentLanguage<Intent>) {}

  start(): void {
    listen(documentNotice, ({ uri, text, version, settled, writable }) => {
      this.writable = writable;
      this.unsettled = this.unsettled.filter(({ serial }) => serial > settled);
      useEditor.setState({ uri, version: this.unsettled.length === 0 ? version : undefined });
      this.show(this.unsettled.reduce((shown, { intents }) => this.replay(shown, intents), text));
    });
    void ask(readyRequest, {});
  }

  /** One undo step. Says whether it was made. */
  edit(intents: readonly Intent[]): boolean {
    return this.send(intents, undefined);
  }

  /** A keystroke that leaves `text` in a field. `field` is any name that tells that field from the others. */
  type(intents: readonly Intent[], field: string, text: string): boolean {
    const before = this.lastTyped.field === field ? this.lastTyped.text : text.slice(0, -1);
    this.lastTyped = { field, text };
    return this.send(intents, { field, endsWord: endsWord(before, text) });
  }

  private send(intents: readonly Intent[], typing: PageEdit['typing']): boolean {
    const { text, readOnly } = useEditor.getState();
    if (readOnly || text === undefined) return false;
    let edited: string;
    try {
      edited = this.language.apply(text, intents);
    } catch (error) {
      announce((error as Error).message, { visible: true });
      return false;
    }
    if (edited === text) return true;
    const serial = ++this.lastSerial;
    this.unsettled.push({ serial, intents });
    useEditor.setState({ version: undefined });
    ask(editRequest, { serial, intents: [...intents], typing }).catch((error: Error) =>
      announce(error.message, { visible: true }),
    );
    this.show(edited);
    return true;
  }

  private replay(text: string, intents: readonly Intent[]): string {
    try {
      return this.language.apply(text, intents);
    } catch {
      // The text changed under this edit. The host fails in the same way, and says so.
      return text;
    }
  }

  private show(text: string): void {
    const { editable } = this.language.read(text);
    useEditor.setState({ text, readOnly: !editable || !this.writable });
  }
}
