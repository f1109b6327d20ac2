import type { FormatEntry } from '../../metamodel/entry';
import { connectors } from './connectors';
import { csv } from './csv';
import { databases } from './databases';
import { excel } from './excel';
import { avro, binary, orc, parquet, txt, xml } from './files';
import { json } from './json';
import { kafka } from './kafka';
import { delta, iceberg, view } from './tables';

export const FORMATS: FormatEntry[] = [
  csv,
  json,
  excel,
  parquet,
  delta,
  iceberg,
  orc,
  avro,
  xml,
  txt,
  binary,
  view,
  ...databases,
  kafka,
  ...connectors,
];

/** The format of this name, in any letter case. */
export function formatOf(name: string): FormatEntry | undefined {
  return FORMATS.find((entry) => entry.format === name.toLowerCase());
}

/** Whether Spark itself changes its rows, and so can evaluate conditions on them: Delta and Iceberg. */
export const isSparkTable = (format: FormatEntry | undefined): boolean => format === delta || format === iceberg;
