import { describe, expect, test } from 'vitest';
import { applyTextEdits } from '../../../core/edit/pieces';
import { JOB_DIAGNOSTICS, FATAL_DIAGNOSTICS } from '../../../core/diagnostics/job-diagnostics';
import type { Problem } from '../../../core/diagnostics/framework/problem';
import type { Diagnostic } from '../../../core/diagnostics/framework/diagnostic';
import { PIPELINE_DIAGNOSTICS } from '../../../core/pipeline/lint-pipeline';
import { unreadablePipeline } from '../../../core/pipeline/diagnostics/unreadable-pipeline';
import { marked } from '../../support/lint';
import { pipelineService } from '../../support/pipeline-texts';
import { Project } from '../../support/projects';
import { CASE_FILES, FIELD_CASES } from './field-cases';
import { GRAPH_CASES } from './graph-cases';
import { JOIN_CASES } from './join-cases';
import { LOAD_CASES } from './load-cases';
import { PIPELINE_CASES } from './pipeline-cases';
import { SQL_CASES } from './sql-cases';
import { VALUE_CASES } from './value-cases';

const OF_JOBS: readonly Diagnostic<never>[] = [...FATAL_DIAGNOSTICS, ...JOB_DIAGNOSTICS];
const OF_PIPELINES: readonly Diagnostic<never>[] = [unreadablePipeline, ...PIPELINE_DIAGNOSTICS];

const project = await Project.of(CASE_FILES);
const jobService = async (text: string) => (await project.write({ 'test.job.json': text })).open('test.job.json');

const onOneLine = (text: string): string => text.replace(/\s+/g, ' ');

describe.each([
  {
    kind: 'job',
    diagnostics: OF_JOBS,
    cases: { ...FIELD_CASES, ...GRAPH_CASES, ...LOAD_CASES, ...JOIN_CASES, ...SQL_CASES, ...VALUE_CASES },
    open: jobService,
  },
  { kind: 'pipeline', diagnostics: OF_PIPELINES, cases: PIPELINE_CASES, open: pipelineService },
])('in a $kind', ({ diagnostics, cases, open }) => {
  describe.each(diagnostics)('$code', ({ code, severity, fixHelp }) => {
    const { fires = [], silent = [] } = cases[code] ?? {};
    // Nearly every small job earns that hint.
    const lint = async (text: string): Promise<Problem[]> =>
      (await open(text)).problems.filter((problem) => problem.code !== 'no-validations' || code === 'no-validations');
    const codesIn = async (text: string): Promise<string[]> => (await lint(text)).map((problem) => problem.code);

    test('has its cases', () => {
      expect(fires).not.toHaveLength(0);
      expect(silent).not.toHaveLength(0);
      expect(fires.some((fault) => fault.fixedHas)).toBe(fixHelp !== undefined);
    });

    test.each(fires)('gives one problem, at $at (%#)', async (fault) => {
      const problems = await lint(fault.text);
      expect(problems.map((problem) => `${problem.code} ${problem.severity} ${marked(fault.text, problem)}`)).toEqual([
        `${code} ${fault.severity ?? severity} ${fault.at}`,
      ]);
      const { message, fixes } = problems[0]!;
      expect(message).toContain(fault.says ?? '.');
      expect(fixes.length > 0).toBe(fault.fixedHas !== undefined);
      if (fault.fixedHas === undefined) return;

      const service = await open(fault.text);
      const texts = fixes.map((fix) => applyTextEdits(fault.text, service.carryOut(fix)!.edits));
      for (const text of texts) expect(await codesIn(text)).not.toContain('syntax');
      expect(onOneLine(texts[0]!)).toContain(onOneLine(fault.fixedHas));
      expect(await codesIn(texts[0]!)).toEqual(fault.leaves ?? []);
    });

    test.each(silent.map((text) => ({ text })))('is silent on a near miss (%#)', async ({ text }) => {
      expect((await lint(text)).map((problem) => `${problem.code}: ${problem.message}`)).toEqual([]);
    });
  });
});

test('the reference lists every diagnostic', async () => {
  const table = (diagnostics: readonly Diagnostic<never>[], withSeverity = false): string => {
    const rows = diagnostics
      .toSorted((first, second) => first.code.localeCompare(second.code))
      .map(
        ({ code, severity, help, fixHelp = '' }) =>
          `| \`${code}\`${withSeverity ? ` (${severity})` : ''} | ${help} | ${fixHelp} |`,
      );
    return ['| Code | Reported when | Quick fix |', '|---|---|---|', ...rows].join('\n');
  };
  const ofJobs = (severity: string): string => table(OF_JOBS.filter((diagnostic) => diagnostic.severity === severity));
  const isShared = ({ code, help }: Diagnostic<never>) =>
    OF_JOBS.some((other) => other.code === code && other.help === help);
  const shared = OF_PIPELINES.filter(isShared).map(({ code }) => `\`${code}\``);
  await expect(`# Diagnostics

<!-- Generated from the diagnostics by test/unit/lint/diagnostics.test.ts. -->

The editor, the canvas and \`jobgraph lint\` report the same problems. Only what is certain is reported, one fault gives one diagnostic, and muted nodes are silent.

A job, a pipeline or the project's \`jobgraph.json\` turns warnings and hints off by their codes: \`"lint": { "ignore": ["no-validations"] }\`. Each has a quick fix that does so. An error is always reported, also where its code is listed.

## Errors in a job

An error blocks compiling and running, unless it rests on [what another file writes](../project.md#columns-across-files). A preview is blocked only by errors in the nodes that feed it.

${ofJobs('error')}

Three more codes come from outside lint: \`run-failed\` is the last run's error, shown until its node is edited or the job runs again; \`cannot-compile\` is the compiler's own refusal; \`unreadable\` is a path that \`jobgraph lint\` could not read.

## Warnings in a job

${ofJobs('warning')}

## Hints in a job

Their severity is \`info\`.

${ofJobs('info')}

## Pipelines

A pipeline shares ${shared.join(', ')} with jobs, and adds these.

${table(
  OF_PIPELINES.filter((diagnostic) => !isShared(diagnostic)),
  true,
)}
`).toMatchFileSnapshot('../../../docs/reference/diagnostics.md');
});
