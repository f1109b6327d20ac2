/** When two spellings of a node mean the same. */
import type { Fields } from '../metamodel/field';
import { shapedValues } from '../metamodel/walk';
import { asObject, isObject, type Json, type JsonObject, type JsonPath } from '../syntax/json';

/** The values with every object's keys sorted, but for the maps whose order counts, such as a `with_column`'s. */
export function canonical(fields: Fields, values: JsonObject): JsonObject {
  const ordered = new Set(
    shapedValues(fields, values).flatMap(({ shape, path }) =>
      shape.kind === 'map' && shape.ordered ? [JSON.stringify(path)] : [],
    ),
  );
  const sorted = (value: Json, path: JsonPath): Json => {
    if (Array.isArray(value)) return value.map((item, index) => sorted(item, [...path, index]));
    if (!isObject(value)) return value;
    const keys = ordered.has(JSON.stringify(path)) ? Object.keys(value) : Object.keys(value).sort();
    return Object.fromEntries(keys.map((key) => [key, sorted(value[key] ?? null, [...path, key])]));
  };
  return asObject(sorted(values, []));
}

/** For values that are `canonical`. */
export const isSame = (first: Json | undefined, second: Json | undefined): boolean =>
  JSON.stringify(first) === JSON.stringify(second);
