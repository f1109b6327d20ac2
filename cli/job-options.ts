/** The options that `run`, `preview` and `state` share. */
import { readFile } from 'node:fs/promises';
import { InvalidArgumentError, type Command } from 'commander';
import { parseJson } from '../core/syntax/json-document';
import { PlainError } from '../core/run/failure';
import { runRecord, type ParamValues } from '../core/run/record';

export interface JobOptions {
  param?: Record<string, string>;
  params?: string;
  cluster?: string;
  force?: boolean;
  json?: boolean;
  verbose?: boolean;
}

export function withJobOptions(command: Command): Command {
  return command
    .option('--param <name=value>', "a parameter's value; repeat it for more", addParam)
    .option('--params <file>', "a JSON object of parameters' values")
    .option('--cluster <name>', 'a cluster from jobgraph.json')
    .option('--force', 'go ahead in spite of problems in SQL, on which Spark has the last word')
    .option('--json', 'print JSON')
    .option('--verbose', "also print Spark's log");
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

export async function readParamsFile(file: string | undefined): Promise<ParamValues> {
  if (file === undefined) return {};
  const text = await readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
    throw new PlainError('config', `${file} cannot be read (${error.code}). Check the path after --params.`);
  });
  const { value, syntaxErrors } = parseJson(text);
  const values = runRecord.shape.params.safeParse(value).data;
  if (!values || syntaxErrors.length > 0) {
    const cause = syntaxErrors[0]?.message ?? '';
    throw new PlainError('config', `${file} must hold one JSON object, such as {"day": "2026-01-31"}. ${cause}`.trim());
  }
  for (const [name, given] of Object.entries(values)) {
    if (![given].flat().some((item) => Number.isInteger(item) && !Number.isSafeInteger(item))) continue;
    throw new PlainError('config', `In ${file}, "${name}" has a number too long to read exactly. Put it in quotes.`);
  }
  return values;
}

function addParam(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name.trim()]: value };
}
