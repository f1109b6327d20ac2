import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { printJob } from '../../core/syntax/print-json';
import type { JsonObject } from '../../core/syntax/json';
import { importJob } from '../../core/sparquet/import';
import { diskFiles } from '../../runner/system/disk-files';

export interface Case {
  name: string;
  folder: string;
  params: JsonObject;
  expected: {
    status: string | string[];
    outputs: Record<string, JsonObject[]>;
    absent: string[];
    message?: string;
    or_error?: string;
    runs?: string[][];
  };
}

const read = (...place: string[]): string => readFileSync(path.join(...place), 'utf8');

export const CASE_KINDS = ['language', 'safety', 'faults', 'graph'] as const;

export function casesOf(kind: (typeof CASE_KINDS)[number] | 'loads'): Case[] {
  return readdirSync(path.join('test/cases', kind)).map((name) => {
    const folder = path.resolve('test/cases', kind, name);
    const params = existsSync(path.join(folder, 'params.json')) ? JSON.parse(read(folder, 'params.json')) : {};
    return { name, folder, params, expected: JSON.parse(read(folder, 'expected.json')) };
  });
}

/** The texts of a case's jobs, in the order in which they run. */
export async function jobTextsOf({ folder }: Case): Promise<string[]> {
  const names = readdirSync(folder).sort();
  if (!names.includes('spec.json'))
    return names.filter((name) => name.endsWith('.job.json')).map((name) => read(folder, name));
  return [printJob((await importJob(read(folder, 'spec.json'), diskFiles(folder))).job)];
}

/** The texts of the jobs that run on each day. Most cases have one day. */
export async function daysOf(example: Case): Promise<string[][]> {
  const { folder, expected } = example;
  return expected.runs?.map((names) => names.map((name) => read(folder, name))) ?? [await jobTextsOf(example)];
}
