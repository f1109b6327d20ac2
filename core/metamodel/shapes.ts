import { listed, quoted } from '../text/spelling';
import { asList, asObject, asText, type Json, type JsonObject, type JsonPath } from '../syntax/json';
import type { FieldFault, InputSlot, NodeEntry } from './entry';
import type { Shape, SqlGrammar } from './field';
import { namedHandle } from '../model/links';

export const TEXT: Shape = { kind: 'text' };
export const PROSE: Shape = { kind: 'text', role: 'prose' };
export const FILLED_TEXT: Shape = { kind: 'text', fills: true };
export const NEW_COLUMN: Shape = { kind: 'text', role: 'new-column' };
export const LINK: Shape = { kind: 'text', role: 'link' };
export const COLUMN: Shape = { kind: 'column' };
export const LENIENT_COLUMN: Shape = { kind: 'column', lenient: true };
export const COLUMN_OR_FIELD: Shape = { kind: 'column', orField: true };
export const BOOLEAN: Shape = { kind: 'boolean' };
export const NUMBER: Shape = { kind: 'number' };
export const COUNT: Shape = { kind: 'number', integer: true, min: 0 };
export const POSITIVE_COUNT: Shape = { kind: 'number', integer: true, min: 1 };

export const sql = (grammar: SqlGrammar): Shape => ({ kind: 'sql', grammar });
export const listOf = (item: Shape): Shape => ({ kind: 'list', item });
export const mapOf = (key: Shape, value: Shape): Shape => ({ kind: 'map', key, value });
export const orderedMapOf = (key: Shape, value: Shape): Shape => ({ kind: 'map', key, value, ordered: true });
export const either = (...shapes: Shape[]): Shape => ({ kind: 'either', shapes });

/** The same column, for a field that a parameter may name. Its code must come from `writer.names` or its kin. */
export const orParam = (column: Shape): Shape => (column.kind === 'column' ? { ...column, fills: true } : column);

export const COLUMNS = listOf(orParam(COLUMN));
export const SCALAR = either(FILLED_TEXT, NUMBER, BOOLEAN);

export const ONE_INPUT: NodeEntry['inputs'] = () => [{ handle: 'input', label: 'Input' }];
export const ONE_OUTPUT: NodeEntry['outputs'] = [{ label: 'Output' }];

export const twoInputs =
  (first: string, second: string): NodeEntry['inputs'] =>
  () => [
    { handle: 'input', label: first },
    { handle: 'with', label: second },
  ];

/** The shape of the field `inputs`: a name for each link. */
export const NAMED_INPUTS = mapOf({ kind: 'text', role: 'input-name' }, LINK);

/** A slot for each key of `inputs`, and one that adds another. */
export const namedInputs = (values: JsonObject): InputSlot[] => [
  ...Object.keys(asObject(values.inputs)).map((name) => ({ handle: namedHandle(name), label: name })),
  { handle: 'inputs', label: 'Another input', need: 'spare' },
];

/** What every transform with one input shares. */
export const TRANSFORM = {
  section: 'transformations',
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
} satisfies Partial<NodeEntry>;

/** The value of a choice that a text stands for, if any. */
export function choiceOf(shape: Shape, value: Json | undefined): string | undefined {
  if (shape.kind !== 'choice') return undefined;
  const wanted = asText(value).toLowerCase();
  const alias = shape.aliases && Object.hasOwn(shape.aliases, wanted) ? shape.aliases[wanted] : undefined;
  return alias ?? Object.keys(shape.values).find((name) => name.toLowerCase() === wanted);
}

export const itemPaths = (values: JsonObject, key: string): JsonPath[] =>
  asList(values[key]).map((_, index) => [key, index]);

export const invalid = (path: JsonPath, message: string): FieldFault => ({ code: 'invalid-value', path, message });
export const missing = (path: JsonPath, message: string): FieldFault => ({ code: 'required-field', path, message });

/** The faults of an object that lies at `parent`. */
export const faultsUnder = (parent: JsonPath, faults: FieldFault[]): FieldFault[] =>
  faults.map((fault) => ({ ...fault, path: [...parent, ...fault.path] }));

export function isBlank(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** For a field that takes a number, or text that a parameter fills in. */
export function numberFaults(values: JsonObject, ...keys: string[]): FieldFault[] {
  return keys
    .filter((key) => typeof values[key] === 'string' && !/^\s*(\$?\{.+\}|[-+]?\d+(\.\d+)?)\s*$/.test(values[key]))
    .map((key) => invalid([key], `"${key}" takes a number, or a parameter such as "{${key}}".`));
}

/** For a rule that checks nothing unless one of these fields is filled in. */
export function oneOfFaults(values: JsonObject, keys: [string, ...string[]]): FieldFault[] {
  const choices = listed(keys.map(quoted), 'or');
  return keys.every((key) => isBlank(values[key]))
    ? [missing([keys[0]], `This rule checks nothing. Give ${choices}.`)]
    : [];
}
