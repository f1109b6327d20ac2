import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { runJob, type TestOptions, type TestResult } from '../../support/spark';

/** Runs a job that copies one source to each of the destinations. */
export function copy(folder: string, source: object, destinations: object[], options?: TestOptions) {
  const nodes = [
    { id: 'in', type: 'source', ...source },
    ...destinations.map((values, index) => ({ id: `out${index}`, type: 'destination', input: 'in', ...values })),
  ];
  return runJob(folder, { version: 1, name: 'copy', nodes }, options);
}

export async function succeeds(running: Promise<TestResult>): Promise<TestResult> {
  const result = await running;
  expect(result.error ?? result.status).toBe('succeeded');
  return result;
}

/** Runs one job that reads every source, and gives the rows of each as JSON has them, sorted by `id`. */
export async function readEach(folder: string, sources: object[], options?: TestOptions): Promise<object[][]> {
  const nodes = sources.flatMap((source, index) => [
    { id: `in${index}`, type: 'source', ...source },
    {
      id: `packed${index}`,
      type: 'select',
      input: `in${index}`,
      columns: [`${index} AS source`, 'to_json(struct(*)) AS row'],
    },
    ...(index === 0
      ? []
      : [
          {
            id: `all${index}`,
            type: 'concat',
            input: index === 1 ? 'packed0' : `all${index - 1}`,
            with: `packed${index}`,
          },
        ]),
  ]);
  const out = { id: 'out', type: 'destination', input: nodes.at(-1)?.id, format: 'json', path: 'read-back' };
  await succeeds(runJob(folder, { version: 1, name: 'read', nodes: [...nodes, out] }, options));
  const packed = readdirSync(path.join(folder, out.path))
    .filter((name) => name.startsWith('part-'))
    .flatMap((name) => readFileSync(path.join(folder, out.path, name), 'utf8').split('\n'))
    .filter(Boolean)
    .map((line) => JSON.parse(line) as { source: number; row: string });
  return sources.map((_, index) =>
    packed
      .filter(({ source }) => source === index)
      .map(({ row }) => JSON.parse(row) as { id?: number })
      .sort((a, b) => (a.id ?? 0) - (b.id ?? 0)),
  );
}

export const jsonLines = (...rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
