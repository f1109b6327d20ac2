import { asText, type JsonObject } from '../../syntax/json';
import type { Fields, Shape } from '../../metamodel/field';
import { hasBeenRun, NEVER_RUN } from '../formats/coverage';
import { formatOf, FORMATS } from '../formats/formats';
import { SCALAR, TEXT } from '../../metamodel/shapes';
import { isOneFile } from './single-file';

const FORMAT: Shape = {
  kind: 'choice',
  values: Object.fromEntries(
    FORMATS.map(({ format, help }) => [format, hasBeenRun(format) ? help : `${help} ${NEVER_RUN}`]),
  ),
  titles: Object.fromEntries(
    FORMATS.map(({ format }) => [format, hasBeenRun(format) ? format : `${format} (never run)`]),
  ),
};

const OUTPUT_FOLDER = {
  label: 'Folder',
  help: 'Spark writes its part files into it. A relative path starts at the job file’s folder.',
  example: 'out/orders',
};

const outputFile = (format: string) => ({
  label: 'File',
  help: 'A run replaces it whole. A relative path starts at the job file’s folder.',
  example: `out/orders.${format === 'excel' ? 'xlsx' : format}`,
});

/** The fields that say where a source or a destination is. */
export function locationFields(
  values: JsonObject,
  use: 'read' | 'write',
): Record<'format' | 'path' | 'options', Fields[string]> {
  const format = formatOf(asText(values.format));
  const isName = format?.location === 'name';
  return {
    format: { label: 'Format', help: 'How the data is stored.', shape: FORMAT, required: true },
    path: {
      label: format?.pathLabel ?? 'Path',
      help: isName ? `Which one to ${use}.` : `Where to ${use}. A relative path starts at the job file’s folder.`,
      shape: { kind: 'text', role: isName ? undefined : 'path', fills: true },
      example: format?.pathExample,
      required: true,
      ...(use === 'write' &&
        format?.location === 'files' &&
        (isOneFile(values) ? outputFile(format.format) : OUTPUT_FOLDER)),
    },
    options: {
      label: 'Options',
      help: 'Options of the format. Any that Jobgraph does not know go to Spark unchanged.',
      shape: {
        kind: 'map',
        key: TEXT,
        value: SCALAR,
        known: use === 'read' ? format?.readOptions : format?.writeOptions,
      },
      advanced: !isName,
    },
  };
}

/** A card cuts off the end, and the format matters least. */
export function locationSummary(values: JsonObject): string {
  return [asText(values.path), asText(values.format)].filter(Boolean).join(' · ');
}
