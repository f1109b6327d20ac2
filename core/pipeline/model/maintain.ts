/** The step that compacts tables and removes their old files. */
import type { FieldFault } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { BOOLEAN, invalid, listOf, TEXT } from '../../metamodel/shapes';
import { asTexts, type JsonObject } from '../../syntax/json';

/** Delta's own default. */
const SAFE_RETENTION_HOURS = 168;

export const maintainFields = (values: JsonObject): Fields => ({
  tables: {
    label: 'Tables',
    help: 'Such as silver.orders, or a layer’s name for all its tables. By default all of the step’s own layer.',
    shape: listOf(TEXT),
    example: 'silver.orders',
  },
  optimize: { label: 'Optimize', help: 'Joins small files into large ones.', shape: BOOLEAN, default: true },
  vacuum: {
    label: 'Vacuum',
    help: 'Deletes the files that no version within the retention needs.',
    shape: BOOLEAN,
    default: true,
  },
  retain_hours: {
    label: 'Retention in hours',
    help: 'By default each table’s own, which is 7 days unless it says otherwise.',
    shape: { kind: 'number', integer: true, min: 0 },
    inactive: values.vacuum === false,
    advanced: true,
  },
  allow_short_retention: {
    label: 'Allow a short retention',
    help: 'Lets retain_hours go below a table’s own. That deletes versions that a reader, a retry or an incremental load may need.',
    shape: BOOLEAN,
    default: false,
    inactive: values.vacuum === false || values.retain_hours === undefined,
    advanced: true,
  },
});

/** Layers, and tables by their full names, in lower case. */
export function maintainedBy(values: JsonObject, layer: string, layers: readonly string[]): string[] {
  const names = asTexts(values.tables).map((name) => name.trim().toLowerCase().replace(/\.\*$/, ''));
  const full = names.map((name) => (name.includes('.') || layers.includes(name) ? name : `${layer}.${name}`));
  return full.length > 0 ? full : [layer];
}

export function maintainFaults(values: JsonObject, layer: string, layers: readonly string[]): FieldFault[] {
  const known = new RegExp(`^(${layers.join('|')})(\\.\\w+)?$`);
  const faults = maintainedBy(values, layer, layers).flatMap((name, at) =>
    known.test(name) || !layer ? [] : [invalid(['tables', at], 'Name a layer, or a table such as silver.orders.')],
  );
  if (values.optimize === false && values.vacuum === false)
    faults.push(invalid(['vacuum'], 'With neither "optimize" nor "vacuum" this step does nothing. Turn one on.'));
  const isShort = typeof values.retain_hours === 'number' && values.retain_hours < SAFE_RETENTION_HOURS;
  if (isShort && values.vacuum !== false && values.allow_short_retention !== true) {
    const risk = `Below ${SAFE_RETENTION_HOURS} hours, VACUUM can delete files that a running job or a retry still needs.`;
    faults.push(invalid(['retain_hours'], `${risk} Raise it, or set "allow_short_retention".`));
  }
  return faults;
}
