import * as z from 'zod';
import { isObject, type Json, type JsonObject } from '../syntax/json';

const anyJson = z.json();
// Checked but not copied, since zod's copy would drop a key named `__proto__`.
const json = z.custom<Json>((value) => anyJson.safeParse(value).success);
const object = z.custom<JsonObject>((value) => isObject(value) && anyJson.safeParse(value).success);
const id = z.string();
const ids = z.array(id).readonly();
const index = z.int().nonnegative();
const position = z.tuple([z.number(), z.number()]).readonly();
const handle = z.string().regex(/^(input|inputs(\.[^]*)?|with(\.\d+)?|(rules\.\d+\.)?in)$/);

/** A path starts at the node with the id `node`, or without one at the top of the file. */
const place = { node: id.optional(), path: z.array(z.union([z.string(), index])).readonly() };

/** A change to one value. These serve any JSON file. */
export const ValueIntent = z.discriminatedUnion('kind', [
  /** Makes missing parents. A new key goes after the key `after`, and else last. */
  z.object({ kind: z.literal('set'), ...place, value: json, after: z.string().optional() }),
  z.object({ kind: z.literal('remove'), ...place }),
  /** The path ends in the new item's index. */
  z.object({ kind: z.literal('insert'), ...place, value: json }),
  z.object({ kind: z.literal('reorder'), ...place, to: index }),
  z.object({ kind: z.literal('renameKey'), ...place, to: z.string() }),
]);
export type ValueIntent = z.infer<typeof ValueIntent>;

const NewNode = z.object({ values: object, position: position.optional() });
/** `values` is the whole node, with its id and links. */
export type NewNode = z.infer<typeof NewNode>;

export const Intent = z.discriminatedUnion('kind', [
  ...ValueIntent.options,
  z.object({ kind: z.literal('add'), nodes: z.array(NewNode).readonly() }),
  /** With `heal`, what a deleted node fed is fed by that node's own input. Its named ports feed nothing. */
  z.object({ kind: z.literal('delete'), ids, heal: z.boolean() }),
  /** `from` is a link. The handle `inputs` adds a named input, called after it. */
  z.object({ kind: z.literal('connect'), from: id, to: id, handle }),
  /** The later items of a list move up. */
  z.object({ kind: z.literal('disconnect'), to: id, handle }),
  /** Puts the node `id` into the link that ends at `handle` of `to`. */
  z.object({ kind: z.literal('splice'), id, to: id, handle }),
  z.object({ kind: z.literal('move'), positions: z.array(z.tuple([id, position]).readonly()).readonly() }),
  z.object({ kind: z.literal('rename'), id, to: id }),
  z.object({ kind: z.literal('mute'), ids, muted: z.boolean() }),
  z.object({ kind: z.literal('duplicate'), ids }),
  /** Turns the rule boxes into checks, and the quarantines into destinations of their ports. */
  z.object({ kind: z.literal('routeRules') }),
  /** `text` comes from `clipboardText`, or is nodes of a file. `at` is their top left corner, and `uri` this file's. */
  z.object({ kind: z.literal('paste'), text: z.string(), at: position.optional(), uri: z.string().optional() }),
]);
export type Intent = z.infer<typeof Intent>;
