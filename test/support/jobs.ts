import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../../core/syntax/json';

/** Links each node to the one before it, unless it is a source or names its own input. */
export function linked(...nodes: JsonObject[]): JsonObject[] {
  return nodes.map((node, index) =>
    index === 0 || node.type === 'source' ? node : { input: nodes[index - 1]?.id, ...node },
  );
}

export const jsonSource = (id: string, more: JsonObject = {}): JsonObject => ({
  id,
  type: 'source',
  format: 'json',
  path: `${id}.json`,
  ...more,
});

export const jsonDestination = (id: string, more: JsonObject = {}): JsonObject => ({
  id,
  type: 'destination',
  format: 'json',
  path: `out/${id}`,
  ...more,
});

export const jsonLines = (rows: unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** The rows in a folder that Spark wrote as JSON, in a fixed order; undefined where there is no such folder. */
export function writtenRows(...place: string[]): JsonObject[] | undefined {
  const folder = path.join(...place);
  if (!existsSync(folder)) return undefined;
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /^[^._].*\.json$/.test(path.basename(name)),
  );
  const lines = files.flatMap((name) => readFileSync(path.join(folder, name), 'utf8').split('\n').filter(Boolean));
  return sortedRows(lines.map((line) => JSON.parse(line) as JsonObject));
}

export function sortedRows(rows: JsonObject[]): JsonObject[] {
  const key = (row: JsonObject): string => JSON.stringify(Object.entries(row).sort());
  return rows.toSorted((left, right) => (key(left) < key(right) ? -1 : 1));
}
