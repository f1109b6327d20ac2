/** The fields of a load by key, which a job's destination and a pipeline's SQL step share. */
import type { ColumnEffect, FieldFault, FormatEntry } from '../../metamodel/entry';
import type { Fields, Shape } from '../../metamodel/field';
import type { ValueWriter } from '../../metamodel/node-writer';
import { BOOLEAN, COLUMN, invalid, isBlank, listOf, orParam, sql } from '../../metamodel/shapes';
import { asText, asTexts, type JsonObject } from '../../syntax/json';
import { isSoleParam } from '../../syntax/placeholders';
import { list, type Python } from '../../syntax/python';
import { tokenize } from '../../syntax/sql/lexer';
import { formatOf, isSparkTable } from '../formats/formats';

export const HISTORY_COLUMNS = ['valid_from', 'valid_to', 'is_current'];

/** Whether the mode pairs rows by `merge_keys`. */
export const isKeyed = (mode: string): boolean => mode === 'merge' || mode === 'history';

/** Whether the input stands for the whole table, so that a row missing from it is deleted. */
export const isSnapshot = (values: JsonObject, mode: string): boolean =>
  isKeyed(mode) && values.delete_missing === true;

/** Whether the same rows, written twice, may count twice. Written actions may add them up. */
export const accumulates = (values: JsonObject, mode: string): boolean =>
  mode === 'append' || (mode === 'merge' && !isBlank(values.merge_actions));

const SPARK_SQL_FIELDS = ['merge_condition', 'merge_actions'];

function mergingDatabase(values: JsonObject): FormatEntry | undefined {
  const format = formatOf(asText(values.format));
  return format?.modes.includes('merge') && !isSparkTable(format) ? format : undefined;
}

/** `column` is the shape of a column's name. */
export function mergeFields(values: JsonObject, mode: string, column: Shape): Fields {
  const inactive = !isKeyed(mode);
  // One that is filled in stays active, so that lint and the run refuse it.
  const isOffered = (key: string): boolean => mode === 'merge' && !(mergingDatabase(values) && isBlank(values[key]));
  return {
    merge_keys: {
      label: 'Merge keys',
      help: 'The columns that identify a row. NULL keys match each other; without sequence_by, a key that repeats in the input is refused.',
      shape: listOf(orParam(column)),
      inactive,
    },
    sequence_by: {
      label: 'Newest by',
      help: 'A number or a time that orders a key’s changes. The highest wins: a late change never undoes a newer one, nor revives a deleted row.',
      shape: orParam(column),
      required: mode === 'history',
      inactive,
    },
    track: {
      label: 'New version when',
      help: 'The columns whose change opens a version. By default all but the keys and the sequence. The others change in place.',
      shape: listOf(orParam(column)),
      inactive: mode !== 'history',
    },
    delete_when: {
      label: 'Delete when',
      help: 'A condition that marks a change as a deletion. It may use columns that are not written.',
      shape: sql(column === COLUMN ? 'condition' : 'merge-condition'),
      example: "op = 'D'",
      inactive,
    },
    delete_missing: {
      label: 'Delete missing rows',
      help: 'The input is a whole snapshot, so a key that it lacks is deleted.',
      shape: BOOLEAN,
      default: false,
      inactive,
    },
    allow_empty: {
      label: 'Allow an empty snapshot',
      help: 'Lets a snapshot with no rows delete every row.',
      shape: BOOLEAN,
      default: false,
      inactive: !isSnapshot(values, mode),
      advanced: true,
    },
    merge_condition: {
      label: 'Merge condition',
      help: 'A further condition for two rows to match. T is the table and S the incoming rows. Only an equality of two columns lets a key be inserted again.',
      shape: sql('merge-condition'),
      example: 'T.day = S.day',
      inactive: !isOffered('merge_condition'),
      advanced: true,
    },
    merge_actions: {
      label: 'Merge actions',
      help: 'The clauses of a Delta or Iceberg MERGE, one to an entry, in place of the usual update and insert. T is the table and S the incoming rows.',
      shape: listOf(sql('merge-action')),
      example: 'WHEN MATCHED THEN UPDATE SET total = T.total + S.total',
      inactive: !isOffered('merge_actions'),
      advanced: true,
    },
  };
}

export function mergeFaults(values: JsonObject, mode: string): FieldFault[] {
  if (!isKeyed(mode)) return [];
  return [...unwrittenColumns(values, mode), ...(mode === 'merge' ? contradictions(values) : historyFaults(values))];
}

const isAmong = (names: string[], name: string): boolean =>
  names.some((each) => each.toLowerCase() === name.toLowerCase());

function unwrittenColumns(values: JsonObject, mode: string): FieldFault[] {
  const written = asTexts(values.columns);
  if (written.length === 0 || written.some(isSoleParam)) return [];
  return ['merge_keys', 'sequence_by', ...(mode === 'history' ? ['track'] : [])].flatMap((key) => {
    const names = key === 'sequence_by' ? [asText(values[key])] : asTexts(values[key]);
    const absent = names.find((name) => name !== '' && !isSoleParam(name) && !isAmong(written, name));
    return absent ? [invalid([key], `The table must store ${absent} for "${key}". Add it to "columns".`)] : [];
  });
}

function historyFaults(values: JsonObject): FieldFault[] {
  const [keys, sequence] = [asTexts(values.merge_keys), asText(values.sequence_by)];
  const faults = asTexts(values.track).flatMap((name, at) =>
    isAmong([...keys, sequence], name)
      ? [invalid(['track', at], `${name} is a key or the sequence, which cannot be tracked. Remove it from "track".`)]
      : [],
  );
  const keyed = `With ${sequence} in the key, no row would have a second version. Remove it from "merge_keys".`;
  return isAmong(keys, sequence) ? [invalid(['sequence_by'], keyed), ...faults] : faults;
}

function contradictions(values: JsonObject): FieldFault[] {
  const database = mergingDatabase(values);
  if (database) {
    return SPARK_SQL_FIELDS.filter((key) => !isBlank(values[key])).map((key) =>
      invalid(
        [key],
        `"${key}" is Spark’s SQL, which ${database.title} cannot run. Remove it, or use Delta or Iceberg.`,
      ),
    );
  }
  const faults: FieldFault[] = [];
  if (values.delete_missing === true && !isBlank(values.merge_condition)) {
    const message = '"delete_missing" would delete every row that "merge_condition" keeps from matching.';
    faults.push(invalid(['merge_condition'], `${message} Use "merge_keys" alone, or write "merge_actions".`));
  }
  if (isBlank(values.merge_actions)) return faults;
  const written = '"merge_actions" says all that the merge does.';
  if (!isBlank(values.delete_when))
    faults.push(invalid(['delete_when'], `${written} Add WHEN MATCHED AND … THEN DELETE there instead.`));
  if (values.delete_missing === true)
    faults.push(invalid(['delete_missing'], `${written} Add WHEN NOT MATCHED BY SOURCE THEN DELETE there instead.`));
  if (isBlank(values.sequence_by)) return faults;
  const unordered =
    'With "sequence_by", an action can neither delete nor change rows that the input lacks, as a late change would ' +
    'undo that. Use "delete_when" or "delete_missing" in place of the actions.';
  asTexts(values.merge_actions).forEach((action, at) => {
    const keys = tokenize(action).map(({ key }) => key);
    if (/\b(THEN DELETE|BY SOURCE)\b/.test(keys.join(' '))) faults.push(invalid(['merge_actions', at], unordered));
  });
  return faults;
}

/** The columns that a history adds to those that it is given. */
export function historyColumns(values: JsonObject): ColumnEffect[] {
  const from = [asText(values.sequence_by)];
  return HISTORY_COLUMNS.map((name) => ({
    kind: 'set',
    name,
    at: ['mode'],
    from,
    ...(name === 'is_current' ? { type: 'BOOLEAN' } : { typeFrom: (type) => type }),
  }));
}

/** The keyword arguments of the runtime's target. */
export function mergeArguments(
  values: JsonObject,
  mode: string,
  writer: ValueWriter,
): Record<string, Python | undefined> {
  const fields = mergeFields(values, mode, COLUMN);
  const given = (key: string, write: () => Python): Python | undefined =>
    fields[key]?.inactive || isBlank(values[key]) || values[key] === false ? undefined : write();
  const names = (key: string): Python | undefined => given(key, () => writer.names(asTexts(values[key])));
  const condition = (key: string): Python | undefined => given(key, () => writer.sql(asText(values[key])));
  return {
    merge_keys: names('merge_keys'),
    sequence_by: given('sequence_by', () => writer.name(asText(values.sequence_by))),
    track: names('track'),
    delete_when: condition('delete_when'),
    delete_missing: given('delete_missing', () => 'True'),
    allow_empty: given('allow_empty', () => 'True'),
    merge_condition: condition('merge_condition'),
    merge_actions: given('merge_actions', () => list(asTexts(values.merge_actions).map((text) => writer.sql(text)))),
  };
}
