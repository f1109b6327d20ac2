/** What a table holds, given all that write it, and what one reader finds there. When in doubt, it may hold more. */
import type { WrittenTable } from '../analysis/columns/model';
import { formatOf } from '../catalog/formats/formats';
import { optionOf } from '../catalog/formats/options';
import { modeOf } from '../catalog/io/destination';
import { isKeyed } from '../catalog/io/merge-fields';
import { isBlank } from '../metamodel/shapes';
import { asObject, asText, asTexts, type JsonObject } from '../syntax/json';
import { commonType, UNKNOWN, type StructField } from '../syntax/sql/data-type';
import type { Use } from './links';
import type { Output } from './outputs';
import type { Place } from './places';

/** `output` is missing where the writer is fed by the reader that asks, or hides what it writes. */
export interface Write {
  use: Use;
  output: Output | undefined;
}

/** The formats whose readers get the columns that were written. Those of text guess the types anew. */
const TYPED_FORMATS = ['delta', 'iceberg', 'view', 'parquet', 'orc', 'avro'];
const TEXT_FORMATS = ['csv', 'json', 'excel'];
/** Their readers' columns are the format's own. */
const FIXED_FORMATS = ['kafka', 'txt', 'binary'];

/** Any other option of a reader may change which columns it finds, as `versionAsOf` and `header` do. */
const HARMLESS_READ_OPTIONS = new Set(
  'mergeschema exacttypes encoding inferschema dateformat timestampformat nullvalue decimal multiline warehouse scope sep'.split(
    ' ',
  ),
);
const LAYOUT_OPTIONS = ['header', 'quote', 'lineSep', 'delimiter', 'sheet', 'avroSchema'];
const FOUND_SEPARATORS = ['', ',', ';', '\t', '|'];

const formatName = (values: JsonObject): string => formatOf(asText(values.format))?.format ?? '';

const isSet = (values: JsonObject, option: string): boolean =>
  String(optionOf(values, option) ?? false).toLowerCase() !== 'false';

export const evolves = (values: JsonObject): boolean => isSet(values, 'mergeSchema');

/** Whether rows of earlier runs stay, and their columns with them. */
export function keepsRows(values: JsonObject): boolean {
  const where = asText(values.replace_where).trim().toLowerCase();
  return modeOf(values) !== 'overwrite' || (where === '' ? !isBlank(values.partition_by) : where !== 'true');
}

/** Whether something other than its writers here defines its columns, as a database does. */
export const isDefinedElsewhere = (values: JsonObject): boolean =>
  formatOf(asText(values.format))?.location === 'name' && formatName(values) !== 'view';

export function storedTable(place: Place, writes: readonly Write[]): WrittenTable {
  const outputs = writes.flatMap(({ output }) => output ?? []);
  const fields = new Map<string, StructField>();
  for (const { name, type } of outputs.flatMap((output) => output.fields)) {
    const earlier = fields.get(name.toLowerCase());
    fields.set(name.toLowerCase(), earlier ? { ...earlier, type: commonType([earlier.type, type]) } : { name, type });
  }
  const uses = writes.map(({ use }) => use);
  const isReplaced = uses.some(({ values }) => !keepsRows(values));
  const mayHoldMore =
    outputs.some((output) => output.mayHoldMore) || (!isReplaced && uses.some((use) => mayFindMore(use, place)));
  const areAlike = outputs.every((output) => output.fields.length === fields.size);
  const isWhole = ({ use, output }: Write): boolean =>
    output?.complete === true && (use.place.isExact || use.place.location.includes('{')) && isPlain(use.values);
  return {
    key: place.key,
    name: place.name,
    fields: [...fields.values()],
    complete: writes.every(isWhole),
    stale: mayHoldMore || !areAlike || outputs.some(({ stale }) => stale),
    staleTypes: !isReplaced || outputs.some(({ staleTypes }) => staleTypes),
    removed: [...new Set(outputs.flatMap(({ removed }) => removed))].filter((key) => !fields.has(key)),
    mayHoldMore,
    writers: outputs.map(({ writer }) => writer),
    trailEnd: outputs.find(({ trailEnd }) => trailEnd)?.trailEnd,
    mergeKeys: sharedMergeKeys(uses),
  };
}

/** Undefined where the reader's columns owe nothing to the writers'. */
export function asRead(table: WrittenTable, writers: readonly Use[], reader: JsonObject): WrittenTable | undefined {
  const format = formatName(reader);
  const written = writers.map(({ values }) => values);
  const fits = (values: JsonObject): boolean =>
    formatName(values) === format ||
    [format, formatName(values)].sort().join() === 'delta,view' ||
    (format === 'view' && formatName(values) === 'iceberg');
  if (FIXED_FORMATS.includes(format) || !written.every(fits)) return undefined;
  if (written.some((values) => String(optionOf(values, 'header')).toLowerCase() === 'false')) return undefined;
  const separator = asText(optionOf(reader, 'sep'));
  const isFollowed =
    Object.keys(asObject(reader.options)).every(
      (name) => HARMLESS_READ_OPTIONS.has(name.toLowerCase()) || isHeaderOn(reader, name),
    ) &&
    !reader.skip_rows &&
    written.every((values) => {
      const used = asText(optionOf(values, 'sep'));
      return separator === '' ? FOUND_SEPARATORS.includes(used) : separator === (used || ',');
    });
  const isTyped = TYPED_FORMATS.includes(format);
  const isFolder = formatOf(format)?.location === 'files';
  const partitions = new Set(
    isFolder ? written.flatMap((values) => asTexts(values.partition_by).map((name) => name.toLowerCase())) : [],
  );
  const own = table.fields.filter(({ name }) => !partitions.has(name.toLowerCase()));
  const untyped = ({ name }: StructField): StructField => ({ name, type: UNKNOWN });
  const isText = TEXT_FORMATS.includes(format);
  return {
    ...table,
    // A partition column is read back from its folders' names, and comes last.
    fields: [
      ...(isTyped ? own : own.map(untyped)),
      ...table.fields.filter((field) => !own.includes(field)).map(untyped),
    ],
    complete:
      table.complete &&
      isFollowed &&
      (isTyped || (isText && table.fields.every(({ name }) => name !== '' && name === name.trim()))),
  };
}

const isHeaderOn = (values: JsonObject, option: string): boolean =>
  option.toLowerCase() === 'header' && String(optionOf(values, option)).toLowerCase() === 'true';

const isPlain = (values: JsonObject): boolean =>
  !isDefinedElsewhere(values) &&
  LAYOUT_OPTIONS.every((option) => optionOf(values, option) === undefined || isHeaderOn(values, option));

/** Rows may leave out columns of a table that is already there. The project knows what its own places hold. */
function mayFindMore({ values }: Use, { lies }: Place): boolean {
  const mode = modeOf(values);
  if (evolves(values) || mode === 'ignore' || formatName(values) === 'json') return true;
  return lies === 'elsewhere' || (lies === 'project' && isKeyed(mode));
}

function sharedMergeKeys(uses: readonly Use[]): string[] | undefined {
  const lists = uses.map(({ values, place }) => (place.isExact ? rowKeyOf(values) : []));
  const spellings = new Set(
    lists.map((keys) =>
      keys
        .map((key) => key.toLowerCase())
        .sort()
        .join(),
    ),
  );
  return spellings.size === 1 && lists[0]?.length ? lists[0] : undefined;
}

function rowKeyOf(values: JsonObject): string[] {
  const [mode, keys] = [modeOf(values), asTexts(values.merge_keys)];
  if (mode === 'history' && keys.length > 0) return [...keys, 'valid_from'];
  return mode === 'merge' && isBlank(values.merge_condition) && isBlank(values.merge_actions) ? keys : [];
}
