import { isObject, type Json, type JsonObject, type JsonPath } from '../syntax/json';
import type { Field, Fields, FieldsOf, Shape } from './field';
import { fieldNamed, shapeFor } from './walk';

/**
 * The paths of the values that had an effect `before` a choice was made, and have none or another meaning `after`:
 * a range's bounds once it is a pattern, or the keys of a merge that is now an append.
 */
export function leftBehind(fieldsOf: FieldsOf, before: JsonObject, after: JsonObject): JsonPath[] {
  return inFields(fieldsOf(before), fieldsOf(after), before, after);
}

function inFields(old: Fields, now: Fields, before: JsonObject, after: JsonObject): JsonPath[] {
  return Object.keys(after).flatMap((key): JsonPath[] => {
    const [was, is] = [fieldNamed(old, key), fieldNamed(now, key)];
    if (!was || was.inactive) return [];
    if (!is || !meansTheSame(was, is)) return [[key]];
    return inValue(was.shape, is.shape, before[key], after[key]).map((path) => [key, ...path]);
  });
}

/** The `min` of a range is its Lowest value, and that of a row count its Fewest rows. */
const meansTheSame = (was: Field, is: Field): boolean => !is.inactive && (was.label === is.label || !takesNumber(was));

const takesNumber = ({ shape }: Field): boolean => shapeFor(shape, 0) !== undefined;

function inValue(old: Shape, now: Shape, before: Json | undefined, after: Json | undefined): JsonPath[] {
  const [was, is] = [shapeFor(old, before), shapeFor(now, after)];
  if (was?.kind === 'list' && is?.kind === 'list' && Array.isArray(before) && Array.isArray(after)) {
    return after.flatMap((item, index) =>
      inValue(was.item, is.item, before[index], item).map((path) => [index, ...path]),
    );
  }
  if (!isObject(before) || !isObject(after)) return [];
  return inFields(fieldsIn(was, before), fieldsIn(is, after), before, after);
}

function fieldsIn(shape: Shape | undefined, values: JsonObject): Fields {
  if (shape?.kind === 'record') return shape.fields(values);
  return (shape?.kind === 'map' && shape.known) || {};
}
