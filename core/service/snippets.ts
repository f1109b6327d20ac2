import type { Field, Fields, Shape } from '../metamodel/field';
import type { JsonObject } from '../syntax/json';
import { blankValue } from '../metamodel/blank-value';

export const escapeSnippet = (text: string): string => text.replace(/[\\$}]/g, '\\$&');

/** A text as it is written between JSON's quotes, inside a snippet. */
export const inQuotes = (text: string): string => escapeSnippet(JSON.stringify(text).slice(1, -1));

/** An empty value of a shape, with the tab stop `stop` in it. */
export function valueSnippet(shape: Shape, stop: number, field?: Field): string {
  if (shape.kind === 'either' && shape.shapes[0]) return valueSnippet(shape.shapes[0], stop, field);
  if (shape.kind === 'list') return `[${valueSnippet(shape.item, stop)}]`;
  if (shape.kind === 'map' || shape.kind === 'record') return `{ $${stop} }`;
  // Whoever adds a flag wants the value that it does not have by default.
  if (shape.kind === 'boolean') return `\${${stop}:${field?.default !== true}}`;
  return shape.kind === 'number' ? `\${${stop}:${String(field?.default ?? blankValue(shape))}}` : `"$${stop}"`;
}

/** An object with its `fixed` values, then a tab stop for each field that is `proposed`, required or `asked` for. */
export function itemSnippet(
  fields: Fields,
  fixed: JsonObject,
  proposed: Record<string, string>,
  asked: unknown[] = [],
): string {
  let stop = 0;
  const members = Object.entries(fields).flatMap(([key, field]) => {
    if (key in fixed) return `"${key}": ${JSON.stringify(fixed[key])}`;
    if (key in proposed) return `"${key}": "\${${++stop}:${inQuotes(proposed[key] ?? '')}}"`;
    return field.required || asked.includes(key) ? `"${key}": ${valueSnippet(field.shape, ++stop, field)}` : [];
  });
  return `{ ${members.join(', ')} }`;
}

/** A snippet as plain text, for an editor that has none: each tab stop becomes its default or its first choice. */
export function withoutTabStops(snippet: string): string {
  return snippet.replace(
    /\\([\\$}])|\$\d+|\$\{\d+:((?:\\.|[^\\}])*)\}|\$\{\d+\|([^,|]*)[^}]*\}/g,
    (_, escaped?: string, text?: string, choice?: string) => escaped ?? choice ?? withoutTabStops(text ?? ''),
  );
}
