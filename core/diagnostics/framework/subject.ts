import type { FieldFault } from '../../metamodel/entry';
import type { Fields, Shape } from '../../metamodel/field';
import { choiceOf } from '../../metamodel/shapes';
import { shapedValues, type ShapedValue } from '../../metamodel/walk';
import { asObject, type Json, type JsonObject, type JsonPath } from '../../syntax/json';
import { ANY_OBJECT } from '../../catalog/file-fields';
import type { Owner } from './diagnostic';
import { startsWith, type LintedFile } from './run-diagnostics';

/** An object with fixed keys. */
export interface FieldRecord {
  path: JsonPath;
  fields: Fields;
  values: JsonObject;
  /** The choice that decides its other fields is not valid, so those cannot be judged. */
  isUndecided: boolean;
}

/** An object that the catalog describes: one node, or the top level of the file. */
export interface Subject<Who extends Owner = Owner> {
  owner: Who | undefined;
  fields: Fields;
  values: JsonObject;
  /** Every value in it that fits its shape. */
  shaped: ShapedValue[];
  /** Itself, and every record in it. */
  records: FieldRecord[];
  /** What its catalog entry finds wrong beyond the shapes. */
  faults: readonly FieldFault[];
}

/** All that the diagnostics of fields need, in any kind of file. */
export interface FieldContext extends LintedFile {
  subjects: readonly Subject[];
}

export function subjectOf<Who extends Owner>(
  owner: Who | undefined,
  fields: Fields,
  values: JsonObject,
  faults: readonly FieldFault[] = [],
): Subject<Who> {
  const shaped = shapedValues(fields, values);
  const records = [recordOf([], fields, values)];
  let undecided = records.find((record) => record.isUndecided);
  for (const { path, shape, value } of shaped) {
    if (shape.kind !== 'record' || shape === ANY_OBJECT || (undecided && startsWith(path, undecided.path))) continue;
    const record = recordOf(path, shape.fields(asObject(value)), asObject(value));
    records.push(record);
    if (record.isUndecided) undecided = record;
  }
  return { owner, fields, values, shaped, records, faults };
}

function recordOf(path: JsonPath, fields: Fields, values: JsonObject): FieldRecord {
  const lacks = (key: string): boolean => {
    const field = fields[key];
    return field?.required === true && field.shape.kind === 'choice' && !isChosen(field.shape, key, values[key]);
  };
  return { path, fields, values, isUndecided: lacks('type') || lacks('rule') };
}

/** A choice may be in any letter case, except a `type`, by which entries of the catalog are looked up. */
export function isChosen(shape: Shape, key: string | number | undefined, value: Json | undefined): boolean {
  const choice = choiceOf(shape, value);
  return choice !== undefined && (key !== 'type' || choice === value);
}
