import { formatOf } from '../../catalog/formats/formats';
import { isBlank } from '../../metamodel/shapes';
import type { JobNode } from '../../model/job';
import { asObject, asText, withoutUndefined, type JsonObject } from '../../syntax/json';
import { typeText } from '../../syntax/sql/data-type';
import { parseSqlSchema } from '../../syntax/sql/parse';
import { quoteName } from '../../syntax/sql/quote';
import { pastedValues } from './placeholders';
import type { Translation } from './translation';

/** Where our defaults are not Spark's. */
const READ_DEFAULTS: Record<string, JsonObject> = {
  csv: { mode: 'FAILFAST' },
  json: { mode: 'FAILFAST' },
  parquet: { mergeSchema: true },
  orc: { mergeSchema: true },
};

/** These leave each value as it is written, for the casts that stand for a schema. */
const AS_TEXT: Record<string, JsonObject> = {
  csv: { inferSchema: false },
  xml: { inferSchema: false },
  json: { primitivesAsString: true },
};

const OWN_OPTIONS = ['decimal', 'skipunits', 'skiptotals', 'warehouse'];

export const optionNamed = (options: JsonObject, name: string): string | undefined =>
  Object.keys(options).find((key) => key.toLowerCase() === name.toLowerCase());

const isOff = (options: JsonObject, key: string | undefined): boolean =>
  key !== undefined && String(options[key]).toLowerCase() === 'false';

/** The place of a source or a destination. Spark takes options in any letter case, so `defaults` yield to any. */
export function locationOf(
  node: JobNode,
  values: JsonObject,
  defaults: Record<string, JsonObject>,
  translation: Translation,
): { format: string; path: string; options: JsonObject } {
  const format = formatOf(asText(values.format))?.format ?? asText(values.format);
  if (format === 'excel') translation.refuse(node, 'Sparquet has no format excel.');
  const { exactTypes: _exact, ...given } = asObject(values.options);
  for (const key of OWN_OPTIONS.flatMap((name) => optionNamed(given, name) ?? []))
    if (!isOff(given, key)) translation.refuse(node, `Sparquet has no option ${key}.`);
  const usual = Object.entries(defaults[format] ?? {}).filter(([key]) => !optionNamed(given, key));
  return { format, path: asText(values.path), options: { ...Object.fromEntries(usual), ...given } };
}

/** A source, and the steps that must follow it. */
export function sourceOf(node: JobNode, translation: Translation): { input: JsonObject; steps: JsonObject[] } {
  const values = pastedValues(node, translation);
  const { format, path, options } = locationOf(node, values, READ_DEFAULTS, translation);
  if (values.skip_rows) translation.refuse(node, 'Sparquet has no "skip_rows".');
  if (format === 'csv' && !optionNamed(options, 'sep') && !optionNamed(options, 'delimiter'))
    translation.note(node, 'Sparquet splits at commas alone. For another separator, set the option sep.');
  if (format === 'csv' && isBlank(values.schema) && !isOff(options, optionNamed(options, 'inferSchema')))
    translation.note(node, 'Sparquet infers types as Spark does, so 00123 becomes 123. A "schema" prevents that.');
  const steps = isBlank(values.schema) ? [] : [castsOf(node, asText(values.schema), options, translation)];
  const all = { ...options, ...(steps.length > 0 && AS_TEXT[format]) };
  return { input: withoutUndefined({ format, path, options: isBlank(all) ? undefined : all }), steps };
}

function castsOf(node: JobNode, schema: string, options: JsonObject, translation: Translation): JsonObject {
  const { tree: fields, whole } = parseSqlSchema(schema);
  const isParsed = ['dateFormat', 'timestampFormat'].some((name) => optionNamed(options, name));
  const isNested = fields.some(({ type }) => /[<?]|^$/.test(typeText(type)));
  if (!whole || isNested || isParsed || isOff(options, optionNamed(options, 'header'))) {
    const limit = 'which serve only for named columns of simple types, with no format of dates';
    translation.refuse(node, `Sparquet has no "schema". Casts stand in for it, ${limit}.`);
  }
  const columns = fields.map(({ name, type }) => `CAST(${quoteName(name)} AS ${typeText(type)}) AS ${quoteName(name)}`);
  return { type: 'select', columns };
}
