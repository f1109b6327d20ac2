import { fieldsOf } from '../catalog/catalog';
import type { Fields } from '../metamodel/field';
import { fieldNamed } from '../metamodel/walk';
import type { JobNode } from '../model/job';
import { asText, type JsonObject } from '../syntax/json';
import { isSoleParam } from '../syntax/placeholders';

/** `"merge_keys": "{keys}"` is short for `["{keys}"]`. Values with no such field are given back as they are. */
export function listingParams(values: JsonObject, fieldsFor: (values: JsonObject) => Fields): JsonObject {
  const short = Object.keys(values).filter((key) => {
    const shape = isSoleParam(asText(values[key])) ? fieldNamed(fieldsFor(values), key)?.shape : undefined;
    return shape?.kind === 'list' && shape.item.kind === 'column' && shape.item.fills;
  });
  if (short.length === 0) return values;
  return { ...values, ...Object.fromEntries(short.map((key) => [key, [asText(values[key])]])) };
}

export function withListedParams(node: JobNode): JobNode {
  const values = listingParams(node.values, fieldsOf);
  return values === node.values ? node : { ...node, values };
}
