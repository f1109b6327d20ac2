import type { Field, Fields, Shape } from '../metamodel/field';
import { fieldAt } from '../metamodel/walk';
import type { Reference, Suggestions, TableRead } from '../analysis/columns/model';
import type { Intent } from '../model/intent';
import type { OrRefusal } from '../edit/refusal';
import type { JobFiles } from '../model/files';
import type { Param } from '../model/job';
import { asObject, type JsonObject, type JsonPath } from '../syntax/json';
import type { Span } from '../syntax/json-document';
import type { Problem, Replacement } from '../diagnostics/framework/problem';
import type { Diagnostic, Owner } from '../diagnostics/framework/diagnostic';
import type { LintedFile } from '../diagnostics/framework/run-diagnostics';
import type { FieldCompletion } from '../protocol/language';
import type { Completion, Lens } from './features';

/** A node of a job, or a step of a pipeline. */
export interface Item extends Owner {
  values: JsonObject;
}

/** A value in an item or, without one, in the file's settings. */
export interface ItemPlace<Own extends Item = Item> {
  item: Own | undefined;
  path: JsonPath;
}

/** A text that is being typed, or read, at `caret`: the value at `path`, or with `inKey` a key of the map at `path`. */
export interface TypedText<Own extends Item = Item> extends ItemPlace<Own> {
  inKey?: boolean;
  text: string;
  caret: number;
}

/** A completion that replaces the whole of a value or a name. */
export type Choice = Pick<FieldCompletion, 'label' | 'detail' | 'help'> & Partial<Pick<FieldCompletion, 'kind'>>;

/** Another file, by its path from this one's folder, and a line of it from 0. */
export interface FileLine {
  file: string;
  line?: number;
}

export type Snippet = Omit<Completion, 'span'>;

/** What differs between the kinds of file. The editor's features are written once, against this. */
export interface FileModel<Own extends Item = Item> extends LintedFile {
  readonly problems: readonly Problem[];
  /** All that can be reported in this kind of file. */
  readonly diagnostics: readonly Diagnostic<never>[];
  readonly files: JobFiles;
  readonly fileFields: Fields;
  /** With those that other files bring in. */
  readonly items: readonly Own[];
  /** Every parameter that may be used. */
  readonly params: readonly Param[];
  /** What an empty file may start as. */
  readonly blankFile: Snippet;

  fieldsOf(values: JsonObject): Fields;
  editsFor(intents: readonly Intent[]): OrRefusal<{ edits: Replacement[] }>;
  /** The same file with another text. */
  relint(text: string): Promise<FileModel<Own>>;

  /** New items for the place `index` of the main list. */
  itemSnippets(index: number): Snippet[];
  /** The values or keys that fit a place. Undefined where its shape says all that there is to say. */
  choicesAt(typed: TypedText<Own>, shape: Shape): Choice[] | undefined;
  variablesAt(item: Own | undefined, shape: Shape): Choice[];
  suggestAt(typed: TypedText<Own>): Suggestions | undefined;
  /** The column or function that the word at the caret names. */
  referenceAt(typed: TypedText<Own>): Reference | undefined;
  /** The table of the project that the word at the caret names. */
  tableAt(typed: TypedText<Own>): TableRead | undefined;

  /** One line of plain text, for the outline. */
  summaryOf(item: Own): string;
  /** These three give Markdown. */
  describeItem(item: Own): string | undefined;
  describeVariable(name: string, user: Own | undefined): string | undefined;
  describeValue(place: ItemPlace<Own>): string | undefined;
  /** Where the word at the caret was made, if it is not an id, a parameter or a path. */
  originOf(typed: TypedText<Own>): Span[] | FileLine | undefined;
  /** The file, if any, that uses this parameter too. */
  fileUsing(param: string): string | undefined;
  lenses(): Lens[];
}

/** Splits a path from the top of the file into an item and the path from there. */
export function placeOf({ items, listKey }: FileModel, path: JsonPath): ItemPlace {
  const item =
    path[0] === listKey ? items.find(({ index, includedBy }) => index === path[1] && !includedBy) : undefined;
  return { item, path: item ? path.slice(2) : path };
}

export function declaredAt(model: FileModel, { item, path }: ItemPlace): { field: Field; shape: Shape } | undefined {
  return item
    ? fieldAt(model.fieldsOf(item.values), item.values, path)
    : fieldAt(model.fileFields, asObject(model.json.value), path);
}
