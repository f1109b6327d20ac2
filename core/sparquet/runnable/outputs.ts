import { modeOf } from '../../catalog/io/destination';
import { formatOf, isSparkTable } from '../../catalog/formats/formats';
import { UPSERT_ACTIONS } from '../../includes/normalise-merge';
import { isBlank } from '../../metamodel/shapes';
import type { JobNode } from '../../model/job';
import { asText, asTexts, withoutUndefined, type JsonObject } from '../../syntax/json';
import { withoutComments } from '../../syntax/sql/condition-text';
import { tokenize } from '../../syntax/sql/lexer';
import { quoteName } from '../../syntax/sql/quote';
import { locationOf, optionNamed } from './sources';
import type { Translation } from './translation';

/** Spark's own defaults drop microseconds, and trim text. */
const TIMES = {
  timestampFormat: "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX",
  timestampNTZFormat: "yyyy-MM-dd'T'HH:mm:ss.SSSSSS",
};
const WRITE_DEFAULTS: Record<string, JsonObject> = {
  csv: { ...TIMES, ignoreLeadingWhiteSpace: false, ignoreTrailingWhiteSpace: false },
  json: TIMES,
  xml: { ...TIMES, rowTag: 'ROW' },
};

const DELETED = '_is_deleted';

/** A destination, a report, a quarantine or a rule's output, and the steps that must come last before it. */
export function outputOf(
  node: JobNode,
  values: JsonObject,
  translation: Translation,
): { output: JsonObject; steps: JsonObject[] } {
  const { format, path, options } = locationOf(node, values, WRITE_DEFAULTS, translation);
  const mode = modeOf(values);
  for (const key of ['single_file', 'for_spreadsheets'])
    if (values[key] === true) translation.refuse(node, `Sparquet has no "${key}".`);
  if (mode === 'history') translation.refuse(node, 'Sparquet has no mode history.');
  if (format === 'view' && options.cache !== undefined) options.cache = String(options.cache);
  if (format === 'kafka' && options.key_column === '') {
    options.key_column = null;
    translation.note(node, 'If the rows have a column named key, Sparquet sends it as the key all the same.');
  }
  if (mode === 'overwrite') Object.assign(options, overwriteOptions(node, values, translation));
  if (mode === 'merge') Object.assign(options, mergeOptions(node, values, options, translation));

  const marksDeletions = mode === 'merge' && !isBlank(values.delete_when);
  // Such clauses may use columns that are not written.
  const needsAllColumns = marksDeletions || (mode === 'merge' && !isBlank(values.merge_actions));
  const output = withoutUndefined({
    format,
    path,
    mode,
    columns: needsAllColumns ? undefined : values.columns,
    partition_by: values.partition_by,
    annotate: values.annotate,
    rules: values.rules,
    options: isBlank(options) ? undefined : options,
  });
  const deleted = `coalesce(${withoutComments(asText(values.delete_when))}, false)`;
  return { output, steps: marksDeletions ? [{ type: 'with_column', column: DELETED, expression: deleted }] : [] };
}

function overwriteOptions(node: JobNode, values: JsonObject, translation: Translation): JsonObject {
  const format = formatOf(asText(values.format))?.format;
  const where = asText(values.replace_where).trim();
  if (where.toLowerCase() === 'true' || (!where && isBlank(values.partition_by))) return {};
  if (format === 'iceberg' || format === 'hudi')
    translation.refuse(node, 'Sparquet would replace the whole table. If that is meant, set "replace_where": "true".');
  return where ? { replaceWhere: where } : { partitionOverwriteMode: 'dynamic' };
}

function mergeOptions(node: JobNode, values: JsonObject, options: JsonObject, translation: Translation): JsonObject {
  const refuse = (reason: string): void => translation.refuse(node, reason);
  const format = formatOf(asText(values.format));
  const path = asText(values.path);
  if (format && !isSparkTable(format)) refuse('Sparquet merges only into Delta and Iceberg.');
  else if (!/^([/{]|\w+:)|^[^/]+\.[^/]+$/.test(path))
    refuse('Sparquet merges by SQL, which takes no relative path. Use an absolute one, or a table’s name.');
  if (!isBlank(values.sequence_by)) refuse('Sparquet has no "sequence_by".');
  if (String(options[optionNamed(options, 'mergeSchema') ?? '']) === 'true')
    refuse('Sparquet’s merge adds no columns. Remove the option mergeSchema.');
  if (!isBlank(values.delete_when) && node.type !== 'destination') refuse('Sparquet has no "delete_when" here.');
  translation.note(node, 'Sparquet needs the table to exist, and does not refuse a key that repeats in the input.');
  if (values.delete_missing === true && values.allow_empty !== true)
    translation.note(node, 'In Sparquet, an input with no rows deletes every row.');

  const keys = asTexts(values.merge_keys).map((key) => `T.${quoteName(key)} <=> S.${quoteName(key)}`);
  const condition = withoutComments(asText(values.merge_condition));
  const actions = isBlank(values.merge_actions) ? upsertOf(values) : asTexts(values.merge_actions).map(withoutComments);
  if (actions.flatMap(tokenize).some(({ text }) => /\s\s|[^\S ]/.test(text)))
    refuse('Sparquet would turn the white space inside a quoted text of an action into one space. Use an escape.');
  return { on: [...keys, ...(condition ? [`(${condition})`] : [])].join(' AND '), actions };
}

function upsertOf(values: JsonObject): string[] {
  const names = asTexts(values.columns).map(quoteName);
  const [update = '', insert = ''] =
    names.length === 0
      ? UPSERT_ACTIONS
      : [
          `WHEN MATCHED THEN UPDATE SET ${names.map((name) => `${name} = S.${name}`).join(', ')}`,
          `WHEN NOT MATCHED THEN INSERT (${names.join(', ')}) VALUES (${names.map((name) => `S.${name}`).join(', ')})`,
        ];
  const ofInput = isBlank(values.delete_when)
    ? [update, insert]
    : [`WHEN MATCHED AND S.${DELETED} THEN DELETE`, update, insert.replace('THEN', `AND NOT S.${DELETED} THEN`)];
  return values.delete_missing === true ? [...ofInput, 'WHEN NOT MATCHED BY SOURCE THEN DELETE'] : ofInput;
}
