import { asObject, type Json, type JsonObject } from '../../syntax/json';
import type { FieldFault, WriteMode } from '../../metamodel/entry';
import type { Field } from '../../metamodel/field';
import { BOOLEAN, COUNT, either, FILLED_TEXT, invalid, missing } from '../../metamodel/shapes';

export const SAVE_MODES: readonly WriteMode[] = ['overwrite', 'append', 'ignore', 'error', 'errorifexists'];

type Extras = Partial<Omit<Field, 'label' | 'help' | 'shape'>>;

export const textOption = (label: string, help: string, extras?: Extras): Field => ({
  label,
  help,
  shape: FILLED_TEXT,
  ...extras,
});

export const secretOption = (label: string, help: string, example: string): Field => ({
  label,
  help,
  shape: { kind: 'text', fills: true, secret: true },
  example,
});

// Spark takes every option as text, so "true" and "{param}" are as good as true.

export const flagOption = (label: string, help: string, extras?: Extras): Field => ({
  label,
  help,
  shape: either(BOOLEAN, FILLED_TEXT),
  ...extras,
});

export const numberOption = (label: string, help: string, extras?: Extras): Field => ({
  label,
  help,
  shape: either(COUNT, FILLED_TEXT),
  ...extras,
});

/** An option of a source or destination. As in Spark, its name may be in any letter case. */
export function optionOf(values: JsonObject, name: string): Json | undefined {
  const entries = Object.entries(asObject(values.options));
  return entries.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

export const hasOption = (values: JsonObject, name: string): boolean => (optionOf(values, name) ?? '') !== '';

/** A fault unless the node sets one of these options. */
export function requireOption(values: JsonObject, names: string[], message: string): FieldFault[] {
  if (names.some((name) => hasOption(values, name))) return [];
  return [missing(['options'], message)];
}

/** A fault if the node sets more than one of these options. */
export function exclusiveOptions(values: JsonObject, names: string[]): FieldFault[] {
  const given = names.filter((name) => hasOption(values, name));
  if (given.length < 2) return [];
  return [invalid(['options'], `Set only one of ${given.join(' and ')}.`)];
}

export const SPARK_VERSIONS = { spark4: '4.1.4', spark3: '3.5.10' };

/** A module of Spark that its distribution leaves out. */
export const sparkModule = (name: string) => ({
  spark4: [`org.apache.spark:${name}_2.13:${SPARK_VERSIONS.spark4}`],
  spark3: [`org.apache.spark:${name}_2.12:${SPARK_VERSIONS.spark3}`],
});
