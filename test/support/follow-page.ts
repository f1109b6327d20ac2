/** Does what a page of the manual tells its reader to do, with `jobgraph` in this process and on a warm Spark. */
import { format, isDeepStrictEqual } from 'node:util';
import { expect, vi } from 'vitest';
import { createProgram } from '../../cli/program';
import * as lending from '../../cli/with-runner';
import type { Runner } from '../../runner/runner';
import { readPage, wordsOf } from './manual-page';
import { scratchFolder, testRunner, writeFiles } from './spark';

interface Output {
  text: string;
  failed?: boolean;
}

export interface FollowOptions {
  /** By default a new, empty one. */
  folder?: string;
  /** Follows only what stands under this heading. */
  section?: string;
  /** The page's other programs, by name. Each gives what it printed. */
  programs?: Record<string, (args: string[], folder: string) => string | Promise<string>>;
  /** Texts in the page's files that must be others here, such as a server's port. */
  replace?: Record<string, string>;
  runner?: Runner;
}

/**
 * Writes the page's files and runs its commands, in order. A command must print what the page shows, or succeed if
 * the page shows nothing. Gives all that was printed. It changes the process's folder meanwhile, so its test cannot
 * be a concurrent one.
 */
export async function followPage(page: string, options: FollowOptions = {}): Promise<string> {
  const { folder = scratchFolder(), section, programs = {}, replace = {}, runner = testRunner } = options;
  const parts = readPage(page).filter((part) => section === undefined || part.section === section);
  const texts = parts.flatMap((part) => ('name' in part ? [part.text] : [])).join('\n');
  for (const old of Object.keys(replace)) expect(texts).toContain(old);

  const [expected, actual]: [string[], string[]] = [[], []];
  let output = '';
  for (const part of parts) {
    if ('name' in part) {
      const text = Object.entries(replace).reduce((text, [old, own]) => text.replaceAll(old, own), part.text);
      writeFiles(folder, { [part.name]: text });
      continue;
    }
    const [name = '', ...args] = wordsOf(part.line);
    const program = programs[name];
    if (!program && name !== 'jobgraph') throw new Error(`${page} runs ${name}. Give it in "programs".`);
    const { text, failed } = program ? { text: await program(args, folder) } : await jobgraph(args, folder, runner);
    output += text;
    const printed = text.trimEnd().split('\n');
    const isAsShown = part.shown.length === 0 ? !failed : matches(printed, part.shown);
    expected.push(`$ ${part.line}`, ...part.shown);
    actual.push(`$ ${part.line}`, ...(isAsShown ? part.shown : printed));
  }
  expect(expected, `${page} has no command to follow`).not.toEqual([]);
  expect(actual.join('\n')).toBe(expected.join('\n'));
  return output;
}

/** Leaves out what differs from run to run: times, and the order in which Spark gives rows. */
const gist = (lines: string[]): string[] =>
  lines.map((line) => line.replace(/ in (\d+ min )?[\d.]+ s( \(.* of work\))?/, '').replace(/\s+/g, ' ')).sort();

/** A line of `…` stands for those that the page leaves out. */
function matches(printed: string[], shown: string[]): boolean {
  const [all, wanted] = [gist(printed), gist(shown.filter((line) => line.trim() !== '…'))];
  return isDeepStrictEqual(wanted.length < shown.length ? all.filter((line) => wanted.includes(line)) : all, wanted);
}

export async function jobgraph(args: string[], folder: string, runner: Runner): Promise<Output> {
  const lines: string[] = [];
  const print = (...values: unknown[]): void => void lines.push(format(...values));
  const spies = [
    vi.spyOn(lending, 'withRunner').mockImplementation((_, work) => work(runner, new AbortController().signal)),
    vi.spyOn(console, 'log').mockImplementation(print),
    vi.spyOn(console, 'error').mockImplementation(print),
  ];
  const before = process.cwd();
  process.chdir(folder);
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    // Progress, such as "Starting Spark…", depends on what ran before.
    return { text: lines.filter((line) => !line.endsWith('…')).join('\n'), failed: Boolean(process.exitCode) };
  } finally {
    process.exitCode = undefined;
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
  }
}
