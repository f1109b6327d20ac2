/** A job, a pipeline and `jobgraph.json` each turn diagnostics off in `lint.ignore`. */
import type { ValueIntent } from '../../model/intent';
import { asList, asTexts, valueAt, type Json } from '../../syntax/json';
import type { Fix, Problem } from './problem';

export const IGNORE_PATH = ['lint', 'ignore'] as const;

export const ignoredIn = (file: Json | undefined): string[] => asTexts(valueAt(file, IGNORE_PATH));

export function ignoring(file: Json | undefined, code: string): ValueIntent {
  return { kind: 'insert', path: [...IGNORE_PATH, asList(valueAt(file, IGNORE_PATH)).length], value: code };
}

/** An error stays, also where its diagnostic's less certain findings are turned off. */
export function withoutIgnored(
  problems: Problem[],
  file: Json | undefined,
  byProject: readonly string[] = [],
): Problem[] {
  const ignored = new Set([...ignoredIn(file), ...byProject]);
  return problems.filter(({ severity, code }) => severity === 'error' || !ignored.has(code));
}

export function withIgnoreFixes(problem: Problem, file: Json | undefined, hasProject: boolean): Problem {
  const { code, severity } = problem;
  if (severity === 'error') return problem;
  const here: Fix = {
    title: `Turn off ${code} in this file`,
    intents: [ignoring(file, code)],
    ignores: { code, scope: 'file' },
  };
  const everywhere: Fix = {
    title: `Turn off ${code} in the project`,
    intents: [],
    ignores: { code, scope: 'project' },
  };
  return { ...problem, fixes: [...problem.fixes, here, ...(hasProject ? [everywhere] : [])] };
}
