import { entryOf, fieldsOf, titleOf } from '../catalog/catalog';
import type { Field, Shape } from '../catalog/field';
import { formatOf } from '../catalog/formats/formats';
import { fieldAt, shapeFor } from '../catalog/walk';
import type { Suggestion, Suggestions } from '../columns/model';
import type { JobFiles } from '../job/files';
import { Graph } from '../job/graph';
import type { Job, JobNode } from '../job/job';
import { asObject, asText, isObject, valueAt, type Json, type JsonObject, type JsonPath } from '../job/json';
import type { CheckedJob } from '../lint/check-job';
import { FILE_FIELDS } from '../lint/file-fields';
import { hasOutput } from '../lint/links';
import { ruleCodes } from '../lint/rule-codes';
import type { FieldCompletion } from '../protocol/language';
import { SQL_FUNCTIONS } from '../sql/functions';
import { pathCompletions } from './path-completions';
import { placeholderCompletions } from './placeholder-completions';

/** A text that is being typed: the value at `path`, or with `inKey` a key of the map at `path`. */
export interface TypedText {
  node: JobNode | undefined;
  path: JsonPath;
  inKey?: boolean;
  text: string;
  caret: number;
}

type Choice = Pick<FieldCompletion, 'label' | 'detail' | 'help'> & Partial<Pick<FieldCompletion, 'kind'>>;

const THRESHOLDS = ['= 0', '> 0', '< 5%', 'between 1 and 100'];

export function declaredAt(
  checked: CheckedJob,
  node: JobNode | undefined,
  path: JsonPath,
): { field: Field; shape: Shape } | undefined {
  return node
    ? fieldAt(fieldsOf(node.values), node.values, path)
    : fieldAt(FILE_FIELDS, asObject(checked.document.value), path);
}

/** The completions inside one text, for the text editor and the canvas alike. */
export async function valueCompletions(
  checked: CheckedJob,
  files: JobFiles,
  typed: TypedText,
): Promise<FieldCompletion[]> {
  const { node, path, inKey, text, caret } = typed;
  const declared = declaredAt(checked, node, path);
  const container = declared && shapeFor(declared.shape, {});
  const shape = inKey ? container?.kind === 'map' && container.key : declared && shapeFor(declared.shape, '');
  if (!declared || !shape) return [];
  const placeholders = inKey ? undefined : placeholderCompletions(checked.job, node, shape, text, caret);
  if (placeholders) return placeholders;
  if (shape.kind === 'sql' || shape.kind === 'column') return sqlCompletions(suggestionsAt(checked, typed), text);
  if (shape.kind === 'text' && shape.role === 'path') return pathCompletions(files, text, caret);
  const known = inKey && container?.kind === 'map' ? Object.entries(container.known ?? {}) : [];
  const choices = inKey
    ? known.map(([label, { help }]): Choice => ({ label, help }))
    : choicesFor(checked, typed, shape, declared.field);
  return choices.map((choice) => ({ kind: 'value', ...choice, text: choice.label, start: 0, end: text.length }));
}

function choicesFor(
  { job, document: parsed }: CheckedJob,
  { node, path }: TypedText,
  shape: Shape,
  field: Field,
): Choice[] {
  if (shape.kind === 'choice') {
    const siblings = asObject(valueAt(node?.values, path.slice(0, -1)));
    return Object.entries(shape.values)
      .filter(([label]) => suits(String(path.at(-1)), label, siblings))
      .map(([label, help]) => ({ label, help, detail: label === field.default ? 'default' : undefined }));
  }
  const role = shape.kind === 'text' ? shape.role : undefined;
  if (role === 'node-id') return path[0] === 'id' || !node ? [] : possibleInputs(parsed.job, node);
  if (role === 'rule-code') {
    const marking = ruleCodes(job).filter(({ marksRows }) => marksRows);
    return marking.map(({ code, node: rule }) => ({ label: code, detail: rule.id }));
  }
  const hints = [field.default, field.example, ...(role === 'threshold' ? THRESHOLDS : [])];
  const isExemplary = role === 'threshold' || path.at(-2) === 'options';
  return isExemplary ? [...new Set(hints.filter((hint) => typeof hint === 'string'))].map((label) => ({ label })) : [];
}

/** A destination is offered no format that is only read, and no mode that its format lacks. */
function suits(key: string, choice: string, siblings: JsonObject): boolean {
  if (key === 'format') return siblings.type === 'source' || formatOf(choice)?.modes.length !== 0;
  return key !== 'mode' || (formatOf(asText(siblings.format))?.modes.some((mode) => mode === choice) ?? true);
}

/** The nodes that could feed this one without a cycle, those written nearest above it first. */
function possibleInputs(job: Job, typedIn: JobNode): Choice[] {
  const graph = new Graph(job.nodes);
  const below = new Set(job.nodes.filter(({ index }) => index === typedIn.index));
  for (const node of below) for (const consumer of graph.consumersOf(node)) below.add(consumer);
  const distance = ({ index }: JobNode): number => (index < typedIn.index ? typedIn.index - index : index);
  return job.nodes
    .filter((node) => node.id !== '' && hasOutput(node) && !below.has(node))
    .sort((first, second) => distance(first) - distance(second))
    .map(({ id, type, values }) => ({
      label: id,
      kind: 'node',
      detail: titleOf(values),
      help: entryOf(type)?.summary(values),
    }));
}

/** Asks the column analysis about a copy of the node in which the typed text has taken its place. */
export function suggestionsAt(
  checked: CheckedJob,
  { node, path, inKey, text, caret }: TypedText,
): Suggestions | undefined {
  if (!node) return undefined;
  const at = inKey ? [...path, text] : path;
  const values = asObject(withValue(node.values, at, inKey ? (valueAt(node.values, at) ?? '') : text));
  return checked.columns.suggestAt({ node: { ...node, values }, path: at, onKey: inKey }, caret);
}

function withValue(root: Json | undefined, [key, ...rest]: JsonPath, value: Json): Json {
  if (key === undefined) return value;
  if (typeof key === 'string')
    return { ...asObject(root), [key]: withValue(isObject(root) ? valueAt(root, [key]) : undefined, rest, value) };
  const items = Array.isArray(root) ? root : [];
  return items.toSpliced(key, 1, withValue(items[key], rest, value));
}

const KINDS: Record<Suggestion['kind'], FieldCompletion['kind']> = {
  column: 'column',
  field: 'column',
  qualifier: 'node',
  table: 'node',
  variable: 'variable',
  type: 'type',
  keyword: 'keyword',
};

function sqlCompletions(suggestions: Suggestions | undefined, text: string): FieldCompletion[] {
  if (!suggestions) return [];
  const { start, end, items } = suggestions;
  const isQuoted = text[start] === '`';
  const named = items.map(({ kind, label, insert, detail, column }): FieldCompletion => {
    const help = column && `From ${column.origin.node.includedBy ?? column.origin.node.id}`;
    return {
      label,
      kind: KINDS[kind],
      text: insert,
      filterText: isQuoted ? `\`${label}` : undefined,
      detail,
      help,
      start,
      end,
    };
  });
  const hasArguments = text[end] === '(';
  const functions = (suggestions.functions ? [...SQL_FUNCTIONS.values()] : []).map(
    ({ name, signatures, description }): FieldCompletion => ({
      label: name,
      kind: 'function',
      ...(hasArguments
        ? { text: name }
        : { text: `${name}()`, caret: name.length + (signatures.every((form) => form.endsWith('()')) ? 2 : 1) }),
      detail: signatures[0],
      help: description,
      start,
      end,
    }),
  );
  return [...named, ...functions];
}
