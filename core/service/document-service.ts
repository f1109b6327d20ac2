import { applyTextEdits } from '../edit/pieces';
import { asList, asObject, type JsonPath } from '../syntax/json';
import { parseJson, treeAt, type JsonDocument, type Span } from '../syntax/json-document';
import { endOf, spanOfWord } from '../syntax/locate';
import type { Fix, Place, Problem } from '../diagnostics/framework/problem';
import type { TextCaret } from '../project/refactor/places-in-files';
import { caretAt, typedAt } from './caret';
import { completionsAt } from './completions';
import type { FixEdits, SignatureHelp } from './features';
import { declaredAt, type FileLine, type FileModel } from './file-model';
import { hoverAt } from './hover';
import { outlineOf } from './outline';
import { mentionAt, mentionsIn, occurrencesAt, type Mention } from './symbols';

/** What an editor can ask of one version of a file. Places are offsets into its text. */
export class DocumentService {
  readonly json: JsonDocument;
  private knownMentions: Mention[] | undefined;

  constructor(
    readonly model: FileModel,
    readonly problems: readonly Problem[] = model.problems,
  ) {
    this.json = model.json;
  }

  /** Undefined where the text is too broken for the fix. */
  carryOut({ intents, replacements, goTo }: Fix): FixEdits | undefined {
    if (replacements) return { edits: replacements };
    const result = this.model.editsFor(intents);
    if (!result.ok) return undefined;
    const edited = goTo && parseJson(applyTextEdits(this.json.text, result.edits));
    const field = edited && treeAt(edited.tree, pathFromTop(edited, this.model.listKey, goTo));
    const hasBrackets = field?.type === 'string' || field?.children !== undefined;
    return { edits: result.edits, caret: field && endOf(field) - (hasBrackets ? 1 : 0) };
  }

  /** `trigger` is the character whose typing asked for them. */
  completions = (offset: number, trigger?: string) => completionsAt(this.model, offset, trigger);
  hover = (offset: number) => hoverAt(this.model, this.mentions(), offset);
  occurrences = (offset: number) => occurrencesAt(this.model, this.mentions(), offset);
  outline = () => outlineOf(this.model);
  lenses = () => this.model.lenses();

  signatureHelp(offset: number): SignatureHelp | undefined {
    const typed = typedAt(this.model, caretAt(this.json, offset));
    const call = typed && this.model.suggestAt(typed)?.call;
    return call && { signatures: call.function.signatures, help: call.function.description, argument: call.argument };
  }

  /** Places in this file, or a file that it names. */
  definition(offset: number): { from: Span; to: Span[] | FileLine } | undefined {
    const mention = mentionAt(this.mentions(), offset);
    if (mention) {
      const declarations = this.mentions().filter(
        ({ kind, name, declares }) => declares && kind === mention.kind && name === mention.name,
      );
      return { from: mention.span, to: declarations.flatMap(({ span, shownAt }) => span ?? shownAt ?? []) };
    }
    const caret = caretAt(this.json, offset);
    const typed = typedAt(this.model, caret);
    if (!typed || !caret.string) return undefined;
    const reference = this.model.referenceAt(typed);
    const shape = typed.inKey ? undefined : declaredAt(this.model, typed)?.shape;
    const to =
      this.model.originOf(typed) ??
      (shape?.kind === 'text' && shape.role === 'path' ? { file: typed.text } : undefined);
    return to && { from: reference ? spanOfWord(this.json.text, caret.string.tree, reference) : caret.token, to };
  }

  /** The project's table that the word at an offset names, or its column. */
  writtenAt(offset: number): { span: Span; table: string; column?: string } | undefined {
    const caret = caretAt(this.json, offset);
    const typed = typedAt(this.model, caret);
    if (!typed || !caret.string || mentionAt(this.mentions(), offset)) return undefined;
    const reference = this.model.referenceAt(typed);
    const column = reference?.kind === 'column' ? reference.column : undefined;
    const { table, word } =
      (column ? { table: column.origin.table, word: reference } : this.model.tableAt(typed)) ?? {};
    const span = word ? spanOfWord(this.json.text, caret.string.tree, word) : caret.token;
    return table && { span, table: table.key, column: column?.name };
  }

  /** Undefined outside the texts of the nodes or steps. */
  textCaretAt(offset: number): Omit<TextCaret, 'file'> | undefined {
    const {
      item,
      path = [],
      inKey = false,
      text = '',
      caret = 0,
    } = typedAt(this.model, caretAt(this.json, offset)) ?? {};
    return item && { index: item.index, path: inKey ? [...path, text] : path, onKey: inKey, text, offset: caret };
  }

  private mentions(): Mention[] {
    return (this.knownMentions ??= mentionsIn(this.model));
  }
}

function pathFromTop({ value }: JsonDocument, listKey: string, { node, path }: Place): JsonPath {
  const index =
    node === undefined ? -1 : asList(asObject(value)[listKey]).findIndex((item) => asObject(item).id === node);
  return index < 0 ? path : [listKey, index, ...path];
}
