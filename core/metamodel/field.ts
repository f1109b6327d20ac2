import type { Json, JsonObject } from '../syntax/json';

/** What a value in a job file may be. Forms, diagnostics, completions, the JSON Schema and the reference derive from it. */
export type Shape =
  /** Plain text. `fills` says that parameters and `${env:…}` are filled in; `secret` that it should use the latter. */
  | { kind: 'text'; role?: TextRole; fills?: boolean; secret?: boolean }
  /**
   * The exact name of an input column. Where `lenient`, a name that does not exist is no error. Where `orField`, it
   * may be the path to a struct's field, such as `address.city`. Where `orTransform`, it may be such as `days(at)`. With `of`, it is a column of the link in that field.
   * Where it `fills`, a parameter may stand for the whole name, or in a list for several.
   */
  | { kind: 'column'; lenient?: boolean; orField?: boolean; orTransform?: boolean; of?: string; fills?: boolean }
  /** Spark SQL, with parameters and variables filled in as values. */
  | { kind: 'sql'; grammar: SqlGrammar }
  | { kind: 'number'; integer?: boolean; min?: number }
  | { kind: 'boolean' }
  /**
   * One of `values`, whose entries are each value's help. `choiceOf` also takes other letter case and `aliases`.
   * Forms show a value by its entry in `titles`, if it has one.
   */
  | {
      kind: 'choice';
      values: Record<string, string>;
      aliases?: Record<string, string>;
      titles?: Record<string, string>;
    }
  | { kind: 'list'; item: Shape }
  /**
   * Keys of the user's choosing. `known` lists the keys to suggest, with a narrower shape for each. Where `ordered`,
   * the order of the entries is part of the meaning.
   */
  | { kind: 'map'; key: Shape; value: Shape; known?: Fields; ordered?: boolean }
  /** Fixed keys, which may depend on the values: a rule's fields depend on its `rule`. */
  | { kind: 'record'; fields: FieldsOf }
  /** The first of `shapes` that takes the value's JSON type. */
  | { kind: 'either'; shapes: Shape[] };

export type TextRole =
  | 'prose'
  | 'path'
  | 'node-id'
  | 'link'
  | 'input-name'
  | 'function'
  | 'argument'
  | 'new-column'
  | 'variable'
  | 'view'
  | 'regex'
  | 'threshold'
  | 'rule-code'
  | 'diagnostic-code';

export type SqlGrammar =
  /** A boolean expression over the input. In a join it may use both sides, as `l.` and `r.`. */
  | 'condition'
  /** One expression, with no alias. */
  | 'expression'
  /** An entry of a SELECT list: an expression with an optional alias, or a star. */
  | 'selection'
  /** A whole query. It reads the input as the view that the sibling field `view_name` names. */
  | 'query'
  /** A condition over the target `T` and the source `S` of a merge. */
  | 'merge-condition'
  /** One `WHEN …` clause of a merge, over the same two. */
  | 'merge-action'
  /** An expression that refers to no column. */
  | 'constant'
  | 'type'
  /** DDL, such as `id INT, name STRING`. */
  | 'schema';

export interface Field {
  label: string;
  help: string;
  shape: Shape;
  /** Absent, empty text, an empty list and an empty map all count as missing, unless `mayBeEmpty`. */
  required?: boolean;
  mayBeEmpty?: boolean;
  default?: Json;
  example?: string;
  /** Forms fold it away until it has a value. */
  advanced?: boolean;
  /** It has no effect given the other values, such as `merge_keys` on an append. Forms hide it until it has a value. */
  inactive?: boolean;
  /** It is another way to write a sibling field, as `column` is for `columns`. Forms hide it until it has a value. */
  isAlternative?: boolean;
}

export type Fields = Record<string, Field>;

export type FieldsOf = (values: JsonObject) => Fields;
