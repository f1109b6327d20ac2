export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Keys and indexes from some root down to a value. */
export type JsonPath = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(root: Json | undefined, path: JsonPath): Json | undefined {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string | number, Json | undefined>)[key];
  }
  return value;
}

// A job is read while it is being typed, so these take a value of the wrong type as an absent one.

export const asText = (value: Json | undefined): string => (typeof value === 'string' ? value : '');

export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

export const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

export const asTexts = (value: Json | undefined): string[] => asList(value).filter((item) => typeof item === 'string');

export function withoutUndefined(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}
