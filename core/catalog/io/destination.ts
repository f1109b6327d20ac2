import { asObject, asText, asTexts, type JsonObject } from '../../syntax/json';
import type { NodeWriter, ValueWriter } from '../../metamodel/node-writer';
import { call, literal, type Python } from '../../syntax/python';
import type { FieldFault, NodeEntry, WriteMode } from '../../metamodel/entry';
import type { Field, Fields, Shape } from '../../metamodel/field';
import { formatOf, isSparkTable } from '../formats/formats';
import { locationFaults } from './location-faults';
import { locationFields, locationSummary } from './location-fields';
import { historyColumns, mergeArguments, mergeFaults, mergeFields } from './merge-fields';
import { isForSpreadsheets, isOneFile, oneFileFaults, oneFileFields } from './single-file';
import {
  BOOLEAN,
  choiceOf,
  COLUMN,
  invalid,
  isBlank,
  itemPaths,
  listOf,
  orParam,
  sql,
  ONE_INPUT,
} from '../../metamodel/shapes';

const MODE_HELP: Record<Exclude<WriteMode, 'errorifexists'>, string> = {
  overwrite: 'Replace what is there. With partitions, only those that the run writes.',
  append: 'Add the rows, matching columns by name.',
  merge: 'Update the rows whose keys match and insert the rest.',
  history: 'Keep each version of a row, with valid_from, valid_to and is_current. Delta and Iceberg only.',
  ignore: 'Write nothing if it exists.',
  error: 'Fail if it exists.',
};
const MODE = { kind: 'choice', values: MODE_HELP, aliases: { errorifexists: 'error' } } satisfies Shape;

export function modeOf(values: JsonObject): WriteMode {
  const mode = (choiceOf(MODE, values.mode) as WriteMode | undefined) ?? 'overwrite';
  return mode === 'overwrite' ? usualMode(values) : mode;
}

const usualMode = ({ format }: JsonObject): WriteMode =>
  formatOf(asText(format))?.onlyAppends ? 'append' : 'overwrite';

/** Offers the modes that the format has. The others stay readable, so that lint can say what is wrong with them. */
function modeField(values: JsonObject): Field {
  const format = formatOf(asText(values.format));
  const field = { label: 'Mode', help: 'What happens to the data that is already there.' };
  if (!format?.modes.length) return { ...field, shape: MODE, default: usualMode(values) };
  const written = choiceOf(MODE, values.mode);
  const offered = Object.entries(MODE_HELP).filter(
    ([mode]) => mode === written || format.modes.includes(mode as WriteMode),
  );
  const shape = { ...MODE, values: Object.fromEntries(offered) };
  if (!format.overwriteRisk) return { ...field, shape, default: usualMode(values) };
  const risk = `${format.title} has no default, because its overwrite ${format.overwriteRisk}.`;
  return { ...field, help: `${field.help} ${risk}`, shape, required: true };
}

/** `column` is the shape of a column's name: only a destination with an input can have its names checked. */
export function destinationFields(values: JsonObject, column: Shape): Fields {
  const { format, path, options } = locationFields(values, 'write');
  const mode = modeOf(values);
  const names = listOf(orParam(column));
  const entry = formatOf(asText(values.format));
  return {
    format,
    path,
    ...oneFileFields(values),
    mode: modeField(values),
    ...mergeFields(values, mode, column),
    replace_where: {
      label: 'Replace where',
      help: 'Replaces exactly the matching rows of a Delta or Iceberg table. "true" replaces everything, in any format.',
      shape: sql(column === COLUMN ? 'condition' : 'merge-condition'),
      example: 'day = {day}',
      inactive: mode !== 'overwrite',
      advanced: true,
    },
    allow_unsafe_overwrite: {
      label: 'Allow an unsafe overwrite',
      help: 'Replaces plain files in place where they cannot be renamed: on an object store, or over Spark Connect with no shared disk. A crash then loses the old rows.',
      shape: BOOLEAN,
      default: false,
      inactive: mode !== 'overwrite' || (entry !== undefined && entry.location !== 'files') || isOneFile(values),
      advanced: true,
    },
    columns: { label: 'Columns', help: 'The columns to write, in order. By default all.', shape: names },
    partition_by: {
      label: 'Partition by',
      help: 'Stores the rows apart by these columns’ values. Iceberg also takes years(at), months(at), days(at), hours(at) and bucket(16, id).',
      shape:
        column.kind === 'column' && entry?.format === 'iceberg'
          ? listOf(orParam({ ...column, orTransform: true }))
          : names,
      inactive: entry?.supportsPartitions === false || isOneFile(values),
    },
    options,
  };
}

export function destinationFaults(values: JsonObject): FieldFault[] {
  const format = formatOf(asText(values.format));
  const mode = modeOf(values);
  const faults = [...locationFaults(values), ...(format?.validate?.(values, 'write') ?? []), ...oneFileFaults(values)];
  faults.push(...mergeFaults(values, mode));
  if (!isBlank(values.replace_where)) {
    const everything = asText(values.replace_where).trim().toLowerCase() === 'true';
    if (format?.onlyAppends) {
      faults.push(invalid(['replace_where'], `${format.title} only adds rows. Remove "replace_where".`));
    } else if (mode !== 'overwrite') {
      faults.push(invalid(['replace_where'], `"replace_where" needs the mode overwrite, not ${mode}.`));
    } else if (format && !everything && !isSparkTable(format)) {
      const message = `${format.title} cannot replace some rows. Use Delta or Iceberg, or "true" to replace everything.`;
      faults.push(invalid(['replace_where'], message));
    }
  }
  if (format && !format.supportsPartitions && !isBlank(values.partition_by)) {
    faults.push(invalid(['partition_by'], `${format.title} has no partitions. Remove "partition_by".`));
  }
  return faults;
}

/** The object in the script that writes to this place. */
export function targetPython(values: JsonObject, writer: ValueWriter & Pick<NodeWriter, 'id'>): Python {
  const format = writer.format(asText(values.format));
  const target = format.target === 'FileTarget' && isOneFile(values) ? 'SingleFileTarget' : (format.target ?? '');
  const mode = modeOf(values);
  const names = (key: string): Python | undefined =>
    isBlank(values[key]) ? undefined : writer.names(asTexts(values[key]), { mayBeNone: key === 'partition_by' });
  const condition = (key: string): Python | undefined =>
    isBlank(values[key]) ? undefined : writer.sql(asText(values[key]));
  return call(`jg.${target}`, [writer.id, writer.destinationPath(asText(values.path))], {
    format: target.toLowerCase() === `${format.format}target` ? undefined : literal(format.format),
    mode: mode === 'overwrite' ? undefined : literal(mode),
    ...mergeArguments(values, mode, writer),
    replace_where: condition('replace_where'),
    allow_unsafe_overwrite: format.location === 'files' && values.allow_unsafe_overwrite === true ? 'True' : undefined,
    for_spreadsheets: target === 'SingleFileTarget' && isForSpreadsheets(values) ? 'True' : undefined,
    columns: names('columns'),
    partition_by: names('partition_by'),
    options: writer.options(asObject(values.options), format),
  });
}

export function destinationSummary(values: JsonObject): string {
  const mode = modeOf(values);
  return [mode === 'overwrite' ? '' : mode, locationSummary(values)].filter(Boolean).join(' · ');
}

export const destination: NodeEntry = {
  type: 'destination',
  title: 'Destination',
  section: 'destinations',
  icon: 'save',
  help: 'Writes its input to files, a table or a topic. Nothing changes until every check of the run has passed.',
  inputs: ONE_INPUT,
  outputs: [],
  fields: (values) => destinationFields(values, COLUMN),
  summary: destinationSummary,
  validate: destinationFaults,
  columns: (values) => [
    ...(isBlank(values.columns) ? [] : [{ kind: 'select' as const, items: itemPaths(values, 'columns') }]),
    ...(modeOf(values) === 'history' ? historyColumns(values) : []),
  ],
  python: (values, writer) => writer.statement(call('run.write', [writer.input, targetPython(values, writer)])),
};
