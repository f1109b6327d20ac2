import type { ColumnAnalysis, Reference, Suggestions, TableRead } from '../analysis/columns/model';
import type { JobNode } from '../model/job';
import { asObject, isObject, valueAt, type Json, type JsonPath } from '../syntax/json';
import type { TypedText } from './file-model';

/** Asks the column analysis about a copy of the node in which the typed text has taken its place. */
export function suggestionsAt(
  columns: ColumnAnalysis,
  { item, path, inKey, text, caret }: TypedText<JobNode>,
): Suggestions | undefined {
  if (!item) return undefined;
  const at = inKey ? [...path, text] : path;
  const values = asObject(withValue(item.values, at, inKey ? (valueAt(item.values, at) ?? '') : text));
  return columns.suggestAt({ node: { ...item, values }, path: at, onKey: inKey }, caret);
}

function withValue(root: Json | undefined, [key, ...rest]: JsonPath, value: Json): Json {
  if (key === undefined) return value;
  if (typeof key === 'string')
    return { ...asObject(root), [key]: withValue(isObject(root) ? valueAt(root, [key]) : undefined, rest, value) };
  const items = Array.isArray(root) ? root : [];
  return items.toSpliced(key, 1, withValue(items[key], rest, value));
}

export function tableAt(
  columns: ColumnAnalysis,
  { item, path, inKey, caret }: TypedText<JobNode>,
): TableRead | undefined {
  return columns.tableReads.find(
    ({ node, path: own, word }) =>
      node === item && !inKey && own.join() === path.join() && (!word || (word.start <= caret && caret <= word.end)),
  );
}

export function referenceAt(
  columns: ColumnAnalysis,
  { item, path, inKey = false, text, caret }: TypedText<JobNode>,
): Reference | undefined {
  const wanted = JSON.stringify(inKey ? [...path, text] : path);
  return columns.references.find(
    ({ node, start, end, onKey = false, path: own }) =>
      node === item && start <= caret && caret <= end && onKey === inKey && JSON.stringify(own) === wanted,
  );
}
