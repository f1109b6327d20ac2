import { asObject, isObject, type Json, type JsonObject, type JsonPath } from '../syntax/json';
import type { Field, Fields, Shape } from './field';

export interface ShapedValue {
  path: JsonPath;
  /** Never `either`: the one of its shapes that takes the value. */
  shape: Shape;
  /** The nearest field at or above the path. */
  field: Field;
  value: Json;
  /** The value is the key of the map entry at `path`. */
  isKey: boolean;
}

/** The shape that takes this value's JSON type, if there is one. */
export function shapeFor(shape: Shape, value: Json | undefined): Shape | undefined {
  switch (shape.kind) {
    case 'either':
      return shape.shapes.map((option) => shapeFor(option, value)).find(Boolean);
    case 'list':
      return Array.isArray(value) ? shape : undefined;
    case 'map':
    case 'record':
      return isObject(value) ? shape : undefined;
    case 'number':
    case 'boolean':
      return typeof value === shape.kind ? shape : undefined;
    default:
      return typeof value === 'string' ? shape : undefined;
  }
}

export function fieldNamed(fields: Fields | undefined, key: string): Field | undefined {
  return fields && Object.hasOwn(fields, key) ? fields[key] : undefined;
}

/** Every value that fits its shape, containers before their contents, in the order written. */
export function shapedValues(fields: Fields, values: JsonObject, parent: JsonPath = []): ShapedValue[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const field = fieldNamed(fields, key);
    return field ? descend([...parent, key], field.shape, field, value) : [];
  });
}

function descend(path: JsonPath, declared: Shape, field: Field, value: Json | undefined): ShapedValue[] {
  const shape = shapeFor(declared, value);
  if (!shape || value === undefined) return [];
  const self: ShapedValue = { path, shape, field, value, isKey: false };
  if (shape.kind === 'record') return [self, ...shapedValues(shape.fields(asObject(value)), asObject(value), path)];
  if (shape.kind === 'list' && Array.isArray(value)) {
    return [self].concat(value.flatMap((item, index) => descend([...path, index], shape.item, field, item)));
  }
  if (shape.kind !== 'map') return [self];
  const entries = Object.entries(asObject(value)).flatMap(([key, item]) => {
    const known = fieldNamed(shape.known, key);
    // Spark takes any option as text, so a known option of another JSON type falls back on the map's shape.
    const itemShape = known && shapeFor(known.shape, item) ? known.shape : shape.value;
    const keyValue: ShapedValue = { path: [...path, key], shape: shape.key, field, value: key, isKey: true };
    return [keyValue, ...descend([...path, key], itemShape, known ?? field, item)];
  });
  return [self].concat(entries);
}

/** The field and shape that the value at a path should have, whether or not it is there yet. */
export function fieldAt(
  fields: Fields,
  values: JsonObject,
  path: JsonPath,
): { field: Field; shape: Shape } | undefined {
  let shape: Shape | undefined = { kind: 'record', fields: () => fields };
  let field: Field | undefined;
  let value: Json | undefined = values;
  for (const key of path) {
    const container: Shape | undefined = shape && shapeFor(shape, typeof key === 'number' ? [] : {});
    let named: Field | undefined;
    if (container?.kind === 'record') named = fieldNamed(container.fields(asObject(value)), String(key));
    if (container?.kind === 'map') named = fieldNamed(container.known, String(key));
    field = named ?? field;
    shape = named?.shape ?? (container?.kind === 'map' ? container.value : undefined);
    if (container?.kind === 'list') shape = container.item;
    value = Array.isArray(value) ? value[Number(key)] : asObject(value)[key];
  }
  return field && shape && { field, shape: shapeFor(shape, value) ?? shape };
}
