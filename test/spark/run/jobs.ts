/** Short ways to write a job and to look at what it left on disk. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Row, TestResult } from '../../support/spark';

export type Node = Record<string, unknown>;

export const lines = (rows: Row[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const source = (schema: string, fields: Node = {}): Node => ({
  id: 'in',
  type: 'source',
  format: 'json',
  path: 'in.json',
  schema,
  ...fields,
});

/** Writes JSON to `out/<id>`. */
export const destination = (id: string, fields: Node = {}): Node => ({
  id,
  type: 'destination',
  format: 'json',
  path: `out/${id}`,
  ...fields,
});

export const appending = (id: string, fields: Node = {}): Node => destination(id, { mode: 'append', ...fields });

export const sideOutput = (type: string, fields: Node = {}): Node => destination(type, { type, ...fields });

export const rules = (...all: Node[]): Node[] =>
  all.map((fields, index) => ({ id: `r${index}`, type: 'rule', ...fields }));

/** A job in which a node without an `input` takes the last step before it. */
export function job(nodes: Node[], top: Node = {}): object {
  let last: unknown;
  const linked = nodes.map((node) => {
    const type = String(node.type);
    const unlinked = type === 'source' || type === 'report' || type.startsWith('quarantine');
    const input = unlinked ? {} : { input: last };
    if (last === undefined || (!unlinked && type !== 'destination')) last = node.id;
    return { ...input, ...node };
  });
  return { version: 1, name: 'test', ...top, nodes: linked };
}

/** Every file under a folder, hidden ones too, with its bytes. */
export function snapshot(folder: string): Record<string, string> {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return Object.fromEntries(
    entries.map((entry) => {
      const file = path.join(entry.parentPath, entry.name);
      const name = path.relative(folder, file).replaceAll(path.sep, '/');
      return [name, entry.isFile() ? readFileSync(file, 'latin1') : '/'];
    }),
  );
}

/** The text of the data files in `out/<name>`. */
export function partTexts(folder: string, name: string): string[] {
  const files = Object.entries(snapshot(path.join(folder, 'out', name)));
  return files.filter(([file]) => /^([^/]+=[^/]*\/)*part-/.test(file)).map(([, text]) => text);
}

/** The JSON rows in `out/<name>`, by `id`. */
export function written(folder: string, name: string): Row[] {
  const rows = partTexts(folder, name).flatMap((text) => Buffer.from(text, 'latin1').toString().split('\n'));
  return rows
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Row)
    .sort((left, right) => Number(left.id) - Number(right.id));
}

export const ids = (folder: string, name: string): unknown[] => written(folder, name).map((row) => row.id);

/** `succeeded`, or else the reason, so that a failed assertion shows it. */
export const ending = ({ status, error }: TestResult): string => (error ? `${status}: ${error.message}` : status);
