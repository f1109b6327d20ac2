import { describe, expect, test } from 'vitest';
import { NO_FILES } from '../../../core/job/files';
import { checkJob } from '../../../core/lint/check-job';
import { JOB_RULES, REFUSING_RULES } from '../../../core/lint/job-rules';
import { fixed, marked, problemsIn } from '../../support/lint';
import { FIELD_CASES } from './field-cases';
import { GRAPH_CASES } from './graph-cases';
import { SQL_CASES } from './sql-cases';

const CASES = { ...FIELD_CASES, ...GRAPH_CASES, ...SQL_CASES };

const onOneLine = (text: string): string => text.replace(/\s+/g, ' ');

describe.each([...REFUSING_RULES, ...JOB_RULES])('$code', ({ code, severity, fixHelp }) => {
  const { fires = [], silent = [] } = CASES[code] ?? {};
  const lint = async (text: string) =>
    code === 'no-validations' ? (await checkJob(text, NO_FILES)).problems : problemsIn(text);

  test('has its cases', () => {
    expect(fires).not.toHaveLength(0);
    expect(silent).not.toHaveLength(0);
    if (fixHelp && code !== 'sql-syntax') expect(fires.some((fault) => fault.fixedHas)).toBe(true);
  });

  test.each(fires)('gives one problem, at $at (%#)', async (fault) => {
    const problems = await lint(fault.text);
    expect(problems.map((problem) => `${problem.code} ${problem.severity} ${marked(fault.text, problem)}`)).toEqual([
      `${code} ${fault.severity ?? severity} ${fault.at}`,
    ]);
    const { message, fixes } = problems[0]!;
    expect(message).toContain(fault.says ?? '.');
    if (code !== 'sql-syntax') expect(fixes.length > 0).toBe(fault.fixedHas !== undefined);

    const texts = await Promise.all(fixes.map((fix) => fixed(fault.text, fix)));
    for (const text of texts) expect((await lint(text)).map((problem) => problem.code)).not.toContain('syntax');
    if (fault.fixedHas === undefined) return;
    expect(onOneLine(texts[0]!)).toContain(onOneLine(fault.fixedHas));
    expect((await lint(texts[0]!)).map((problem) => problem.code)).toEqual(fault.leaves ?? []);
  });

  test.each(silent.map((text) => ({ text })))('is silent on a near miss (%#)', async ({ text }) => {
    expect((await lint(text)).map((problem) => `${problem.code}: ${problem.message}`)).toEqual([]);
  });
});

test('the reference lists every rule', async () => {
  const rows = (severity: string): string =>
    [...REFUSING_RULES, ...JOB_RULES]
      .filter((rule) => rule.severity === severity)
      .toSorted((first, second) => first.code.localeCompare(second.code))
      .map(({ code, help, fixHelp }) => `| \`${code}\` | ${help} | ${fixHelp ?? ''} |`)
      .join('\n');
  const table = (severity: string): string => `| Code | Reported when | Quick fix |\n|---|---|---|\n${rows(severity)}`;
  await expect(`# Diagnostics

<!-- Generated from core/lint/rules by test/unit/lint/rules.test.ts. -->

The editor, the canvas and \`jobgraph lint\` report the same problems. Only what is certain is reported, one fault gives one diagnostic, and muted nodes are silent.

## Errors

An error blocks compiling and running. A preview is blocked only by errors in the nodes that feed it.

${table('error')}

Three more codes come from outside the rules: \`run-failed\` is the last run's error, shown until its node is edited or the job runs again; \`cannot-compile\` is the compiler's own refusal; \`unreadable\` is a path that \`jobgraph lint\` could not read.

## Warnings

${table('warning')}

## Hints

Their severity is \`info\`.

${table('info')}
`).toMatchFileSnapshot('../../../docs/reference/diagnostics.md');
});
