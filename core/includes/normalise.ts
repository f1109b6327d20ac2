/** Rewrites Sparquet's aliases and quirks as plain fields, noting each change of meaning. */
import { bucketFaults } from '../catalog/formats/partition-transforms';
import { keepsLeftOnly } from '../catalog/transforms/join';
import { isBlank } from '../metamodel/shapes';
import { asList, asObject, asText, isObject, withoutUndefined, type Json, type JsonObject } from '../syntax/json';
import { normaliseMerge } from './normalise-merge';

export type Note = (message: string) => void;

type Normaliser = (values: JsonObject, note: Note) => JsonObject;

const namedColumn: Normaliser = ({ name, ...values }) => ({ ...values, column: values.column ?? name });

const TRANSFORM_NORMALISERS: Record<string, Normaliser> = {
  struct: namedColumn,
  with_column(written, note) {
    const { column, expression, ...values } = namedColumn(written, note);
    if (isBlank(values.columns)) return { ...values, columns: undefined, column, expression };
    if (column !== undefined) note('"columns" wins over "column" in Sparquet, so "column" was dropped.');
    return values;
  },
  sort(values, note) {
    const columns = asList(values.columns);
    if (!Array.isArray(values.ascending) || values.ascending.length === columns.length) return values;
    const kept = Math.min(values.ascending.length, columns.length);
    if (kept < columns.length)
      note('Sparquet does not sort by the columns that have no direction, so they were dropped.');
    return { ...values, columns: columns.slice(0, kept), ascending: values.ascending.slice(0, kept) };
  },
  join(values) {
    const hint = String(values.broadcast).toLowerCase();
    const isKey = typeof values.on === 'string' && !values.on.includes(' ');
    const broadcast = hint === 'left' ? 'left' : ['true', 'yes', 'right'].includes(hint) || undefined;
    return { ...values, on: isKey ? [asText(values.on)] : values.on, broadcast };
  },
  union({ same_columns: sameColumns, ...values }, note) {
    if (sameColumns === true) return { ...values, allow_missing_columns: undefined };
    if (values.allow_missing_columns === true) return values;
    note('Sparquet stacks these columns by position, so the union has "by": "position". Remove that to match by name.');
    return { ...values, allow_missing_columns: undefined, by: 'position' };
  },
  repartition: ({ columns, ...values }) => ({ ...values, columns: typeof columns === 'string' ? [columns] : columns }),
  checkpoint(values, note) {
    if (/^(local)?checkpoint$/i.test(asText(values.method ?? 'checkpoint'))) return values;
    note(`Sparquet does nothing for the method "${asText(values.method)}", so the step is muted.`);
    return { ...values, method: undefined, muted: true };
  },
  fill_na: (values) => (typeof values.value === 'object' ? { ...values, columns: undefined } : values),
  debug: (values, note) => ({
    ...values,
    transformations:
      values.transformations &&
      asList(values.transformations).map((transform) => normaliseTransform(asObject(transform), note)),
  }),
};

/** From 0.12 a second source is `input`, and a join tells the right one's repeated names by `_r`. */
export function withSecondSource(written: JsonObject): JsonObject {
  const { input, ...values } = written;
  if (!isObject(input)) return written;
  const isSuffixed = asText(values.type).toLowerCase() === 'join' && !keepsLeftOnly(values);
  return { ...values, with: input, ...(isSuffixed && { right_suffix: '_r' }) };
}

export function normaliseTransform(written: JsonObject, note: Note): JsonObject {
  const type = asText(written.type).toLowerCase();
  const values = { ...written, type, ...normaliseCondition(written.skip_if_false, note) };
  const normalise = Object.hasOwn(TRANSFORM_NORMALISERS, type) ? TRANSFORM_NORMALISERS[type] : undefined;
  return withoutUndefined(normalise?.(values, note) ?? values);
}

function normaliseCondition(condition: Json | undefined, note: Note): JsonObject {
  if (condition === '') return { skip_if_false: false };
  if (typeof condition === 'string') {
    note('"skip_if_false" now also skips on 0 and NULL, and SQL that does not give a boolean fails the run.');
  }
  return {};
}

export function normaliseRule({ type, metric, ...written }: JsonObject, note: Note): JsonObject {
  const values: JsonObject = { rule: asText(metric ?? type).toLowerCase(), ...withThreshold(written) };
  if (Array.isArray(values.targets)) values.targets = values.targets.map((target) => withThreshold(asObject(target)));
  if (values.rule === 'row_count' && (values.must_be ?? values.warn) !== undefined) {
    note('Sparquet ignores "must_be" and "warn" on row_count. They now count.');
  }
  if (!isBlank(values.failed_rows)) values.query = undefined;
  const takesOne = !/^(not_null|unique|distinct_count|duplicate_\w+)$/.test(asText(values.rule));
  if (takesOne && values.columns !== undefined) {
    if (asList(values.columns).length > 1) note('Sparquet checks one column here, so the others were dropped.');
    values.column ??= Array.isArray(values.columns) ? values.columns[0] : values.columns;
    values.columns = undefined;
  }
  return withoutUndefined(values);
}

const withThreshold = ({ condition, ...values }: JsonObject): JsonObject =>
  withoutUndefined({ ...values, must_be: values.must_be ?? condition });

export function normaliseDestination(written: JsonObject, note: Note): JsonObject {
  const mode = asText(written.mode ?? 'overwrite').toLowerCase();
  const { options: given, ...merge } = normaliseMerge(written, note);
  const { replaceWhere, partitionOverwriteMode: scope, ...options } = given;
  if (mode === 'merge') note('The merge now creates a missing table, matches NULL keys and refuses repeated keys.');
  // Sparquet makes a table of buckets anew, and to replace only some of them would make no sense.
  const replacesAll = asText(scope).toLowerCase() === 'static' || bucketFaults(written).length > 0;
  const where = written.replace_where ?? replaceWhere ?? (replacesAll ? 'true' : undefined);
  if (mode === 'overwrite' && !isBlank(written.partition_by) && (where ?? scope) === undefined) {
    note('The overwrite now replaces only the partitions written. To replace all, set "replace_where": "true".');
  }
  if (options.key_column === null) options.key_column = '';
  return withoutUndefined({
    ...written,
    options: isBlank(options) ? undefined : options,
    ...merge,
    replace_where: mode === 'overwrite' ? where : written.replace_where,
  });
}
