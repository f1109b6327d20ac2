import { stripComments, type Node } from 'jsonc-parser';
import { createContext, useContext } from 'react';
import type { FieldsOf } from '../../../core/metamodel/field';
import type { ValueIntent } from '../../../core/model/intent';
import type { JsonObject, JsonPath } from '../../../core/syntax/json';
import type { Fix, Problem } from '../../../core/diagnostics/framework/problem';
import type { PathKind } from '../../../core/protocol/fields';
import type { FieldCompletion } from '../../../core/protocol/language';

/** What a form edits. Every path starts at `values`, which must show an edit as soon as it is sent. */
export interface FormHost {
  values: JsonObject;
  readOnly: boolean;
  problems: readonly Problem[];
  /** One undo step. */
  send(...intents: ValueIntent[]): void;
  /** A keystroke that leaves `text` in the box named `box`. */
  type(box: string, text: string, ...intents: ValueIntent[]): void;
  /** What only the file's text can tell of the list or object at `path`. */
  outlineAt(path: JsonPath): Outline;
  /** Where the key at `path` is used as the file stands now, if it is. */
  usesOf?(path: JsonPath): KeyUses | undefined;
  applyFix(fix: Fix): void;
  completions?(path: JsonPath, text: string, caret: number, inKey: boolean): Promise<FieldCompletion[]>;
  /** The problems that the value at `path` would have. */
  draftProblems?(path: JsonPath, text: string): Promise<Problem[]>;
  pickPath?(kind: PathKind): Promise<string | null>;
  /** What its paths may name. By default both. */
  pathKinds?: readonly PathKind[];
}

export interface KeyUses {
  /** Why they could not follow to this name. */
  refusalOf(name: string): string | undefined;
  renamingTo(name: string): ValueIntent[];
}

export interface Outline {
  /** In the order written. An object would put the keys that look like numbers first. */
  keys: string[];
  hasComments: boolean;
}

export function outlineOf(text: string, tree: Node | undefined): Outline {
  const properties = tree?.type === 'object' ? (tree.children ?? []) : [];
  return {
    keys: [...new Set(properties.map(({ children }) => String(children?.[0]?.value)))],
    get hasComments() {
      const written = tree ? text.slice(tree.offset, tree.offset + tree.length) : '';
      return stripComments(written) !== written;
    },
  };
}

export interface FormState {
  host: FormHost;
  fieldsOf: FieldsOf;
  /** The path that is about to get the focus. Whatever hides it must open. */
  wanted: JsonPath | undefined;
  focus(path: JsonPath): void;
}

export const FormContext = createContext<FormState | undefined>(undefined);

export function useForm(): FormState {
  const state = useContext(FormContext);
  if (!state) throw new Error('A control must be inside a Form.');
  return state;
}
