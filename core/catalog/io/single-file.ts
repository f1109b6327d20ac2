/** A destination whose path is one file, and no folder. */
import type { FieldFault } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { BOOLEAN, invalid, isBlank } from '../../metamodel/shapes';
import { asText, type JsonObject } from '../../syntax/json';
import { formatOf } from '../formats/formats';
import { hasOption } from '../formats/options';

export function isOneFile(values: JsonObject): boolean {
  const format = formatOf(asText(values.format));
  return format?.isOneFile ?? (format?.location === 'files' && values.single_file === true);
}

const isOneCsvFile = (values: JsonObject): boolean =>
  isOneFile(values) && formatOf(asText(values.format))?.format === 'csv';

export const isForSpreadsheets = (values: JsonObject): boolean =>
  isOneCsvFile(values) && values.for_spreadsheets === true;

export function oneFileFields(values: JsonObject): Fields {
  const format = formatOf(asText(values.format));
  return {
    single_file: {
      label: 'One file',
      help: 'The path is one file, not a folder of part files. A single task writes it.',
      shape: BOOLEAN,
      default: format?.isOneFile ?? false,
      inactive: format !== undefined && (format.location !== 'files' || format.isOneFile),
    },
    for_spreadsheets: {
      label: 'For spreadsheets',
      help: 'Marks text such as =1+1 and 00123 in one CSV file, so that a spreadsheet keeps it text. Not for programs.',
      shape: BOOLEAN,
      default: false,
      inactive: !isOneCsvFile(values),
    },
  };
}

export function oneFileFaults(values: JsonObject): FieldFault[] {
  // A format that is always one file declares its own modes, and that it has no partitions.
  if (!isOneFile(values) || formatOf(asText(values.format))?.isOneFile) return [];
  if (asText(values.mode).toLowerCase() === 'append')
    return [invalid(['mode'], 'One file is always written whole. Overwrite it, or remove "single_file" to append.')];
  if (!isBlank(values.partition_by))
    return [invalid(['partition_by'], 'One file has no partitions. Remove "partition_by" or "single_file".')];
  return isForSpreadsheets(values) && hasOption(values, 'compression')
    ? [invalid(['options'], 'A spreadsheet opens no compressed file. Remove the option compression.')]
    : [];
}
