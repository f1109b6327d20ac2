/** Iceberg's partitions by a transform of a column. The runtime's `writers/iceberg_partitions.py` reads them alike. */
import type { FieldFault } from '../../metamodel/entry';
import { invalid, isBlank } from '../../metamodel/shapes';
import { asText, asTexts, type JsonObject } from '../../syntax/json';
import type { Name } from '../../syntax/sql/ast';

const TRANSFORM =
  /^(\s*(?:(?:year|month|day|hour)s?\s*\(|bucket\s*\(\s*[1-9]\d*\s*,)\s*)(`.+`|[^`(),\s](?:[^`(),]*[^`(),\s])?)\s*\)\s*$/is;

/** The column in such as `days(at)` or `bucket(16, id)`. */
export function transformedColumn(text: string): Name | undefined {
  const [, before, name] = TRANSFORM.exec(text) ?? [];
  if (!before || !name) return undefined;
  const plain = name.startsWith('`') ? name.slice(1, -1).replaceAll('``', '`') : name;
  return { text: plain, start: before.length, end: before.length + name.length };
}

/** An overwrite replaces the partitions that it writes, and which buckets those are is chance. */
export function bucketFaults(values: JsonObject): FieldFault[] {
  const isOverwrite = ['', 'overwrite'].includes(asText(values.mode).toLowerCase()) && isBlank(values.replace_where);
  const at = asTexts(values.partition_by).findIndex((text) => /^\s*bucket/i.test(text) && transformedColumn(text));
  const message =
    'An overwrite would keep the old rows of each bucket that gets no new one. Say what to replace in "replace_where", or "true" for all.';
  return isOverwrite && at >= 0 ? [invalid(['partition_by', at], message)] : [];
}
