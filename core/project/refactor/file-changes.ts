import { editsFor } from '../../edit/edits';
import { applyTextEdits, narrowedEdit, type TextEdit } from '../../edit/pieces';
import { Refusal } from '../../edit/refusal';
import type { Intent } from '../../model/intent';
import { keyTreeAt, parseJson, treeAt, type JsonDocument, type Word } from '../../syntax/json-document';
import { endOf, spanOfWord } from '../../syntax/locate';
import { baseName } from '../units';
import type { FilePlace } from './places-in-files';

/** The changes to one file: words inside its texts, and a job's new nodes and links. */
export class FileChanges {
  readonly json: JsonDocument;
  readonly intents: Intent[] = [];
  private readonly words = new Map<string, TextEdit>();

  constructor(
    readonly file: string,
    text: string,
  ) {
    this.json = parseJson(text);
    if (this.json.syntaxErrors.length > 0) throw new Refusal(`${baseName(file)} is not valid JSON. Mend it first.`);
  }

  /** `text` is the value or key that the word lies in, as the index has it. */
  replace({ path, inKey }: Omit<FilePlace, 'file'>, text: string, word: Word, replacement: string): void {
    const tree = inKey ? keyTreeAt(this.json.tree, path) : treeAt(this.json.tree, path);
    if (tree?.value !== text) throw new Refusal(`${baseName(this.file)} has just changed. Try again.`);
    const span = spanOfWord(this.json.text, tree, word);
    this.words.set(`${span.offset} ${span.length}`, { ...span, content: JSON.stringify(replacement).slice(1, -1) });
  }

  /** In order, and apart from each other. */
  edits(): TextEdit[] {
    const { text } = this.json;
    const words = inOrder([...this.words.values()]);
    if (this.intents.length === 0) return words;
    const all = inOrder([...words, ...this.carriedOut(text)]);
    if (all.every((edit, at) => endOf(edit) <= (all[at + 1]?.offset ?? Infinity))) return all;
    const reworded = applyTextEdits(text, words);
    return [narrowedEdit(0, text, applyTextEdits(reworded, this.carriedOut(reworded)))];
  }

  private carriedOut(text: string): TextEdit[] {
    const result = editsFor(text, this.intents);
    if (!result.ok) throw new Refusal(`${baseName(this.file)} cannot be changed: ${result.reason}`);
    return result.edits;
  }
}

const inOrder = (edits: TextEdit[]): TextEdit[] =>
  edits.sort((first, second) => first.offset - second.offset || first.length - second.length);
