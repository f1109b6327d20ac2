import { takesParams } from '../../core/analysis/placeholder-places';
import type { Fields } from '../../core/metamodel/field';
import { shapedValues } from '../../core/metamodel/walk';
import type { JsonObject, JsonPath } from '../../core/syntax/json';
import { findPlaceholders, placeholderNameRefusal } from '../../core/syntax/placeholders';
import type { KeyUses } from './form/host';

/** The settings of a file, or one of its nodes or steps. */
export interface FilePart {
  path: JsonPath;
  fields: Fields;
  values: JsonObject;
}

export function paramUses(param: string, parts: readonly FilePart[]): KeyUses | undefined {
  const uses = parts
    .flatMap(({ path, fields, values }) => shapedValues(fields, values, path))
    .flatMap(({ path, shape, value, isKey }) => {
      if (isKey || typeof value !== 'string' || !takesParams(shape)) return [];
      const found = findPlaceholders(value).filter(({ kind, name }) => kind === 'param' && name === param);
      return found.length > 0 ? [{ path, text: value, found }] : [];
    });
  if (uses.length === 0) return undefined;
  return {
    refusalOf: placeholderNameRefusal,
    renamingTo: (name) =>
      uses.map(({ path, text, found }) => ({
        kind: 'set',
        path,
        value: found.reduceRight((rest, { start, end }) => `${rest.slice(0, start)}{${name}}${rest.slice(end)}`, text),
      })),
  };
}
