import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FORMATS } from '../../core/catalog/formats/formats';
import { parseJob, readJob, type Job } from '../../core/model/job';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { compileStep } from '../../core/pipeline/compile-step';
import { compileToPySpark } from '../../core/codegen/compile';
import { libraryDefinitions } from '../../core/codegen/library';
import { expandIncludes } from '../../core/includes/expand-includes';
import { diskFiles } from '../../runner/system/disk-files';
import { pythonWithTools } from '../../scripts/python-tools';
import { casesOf, jobTextsOf } from '../support/cases';
import { jsonDestination, jsonSource, linked } from '../support/jobs';
import { randomJobs } from '../support/random-jobs';
import { scratchFolder } from '../support/scratch';

const scriptOf = (job: Job): string => compileToPySpark(job, { folder: '/jobs' }).text;

test('every kind of script passes the project’s own ruff rules', { timeout: 300_000 }, async () => {
  const scripts = fc.sample(randomJobs, { seed: 5, numRuns: 40 }).map((job) => scriptOf(readJob(job)));
  for (const example of casesOf('language')) {
    for (const text of await jobTextsOf(example))
      scripts.push(scriptOf((await expandIncludes(parseJob(text).job, diskFiles(example.folder))).job));
  }
  for (const { format, target } of FORMATS) {
    scripts.push(
      scriptOf(
        readJob({ nodes: linked(jsonSource('in', { format }), jsonDestination('out', target ? { format } : {})) }),
      ),
    );
  }
  const { document, steps } = await lintPipeline(
    readFileSync('examples/sales/sales.pipeline.json', 'utf8'),
    diskFiles('examples/sales'),
  );
  const run = {
    pipeline: document.pipeline,
    folder: '/',
    stepFolder: '/',
    runId: 'r',
    period: undefined,
    params: {},
    earlier: undefined,
  };
  scripts.push(...steps.map((step) => compileStep(step, run).script.text));

  const folder = scratchFolder(Object.fromEntries(scripts.map((text, index) => [`job_${index}.py`, text])));
  const ruff = [
    '-m',
    'ruff',
    'check',
    '--config',
    'pyproject.toml',
    '--no-cache',
    '--output-format',
    'concise',
    folder,
  ];
  expect(spawnSync(await pythonWithTools(), ruff, { encoding: 'utf8' }).stdout).toBe('All checks passed!\n');
});

test('no two helpers have one name, since a script holds them side by side', () => {
  const names = libraryDefinitions().map(({ name }) => name);
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([]);
});

test('a script carries only the helpers that its job uses', () => {
  const script = scriptOf(readJob({ nodes: linked(jsonSource('in', { format: 'parquet' }), jsonDestination('out')) }));
  expect(script).toContain('class FileTarget');
  expect(script).not.toMatch(/^(def|class) (read_csv|DeltaTarget|check_rules|collect_values|run_notebook)\b/m);
});

test('two hundred independent column steps are one projection', () => {
  const steps = Array.from({ length: 200 }, (_, index) => ({
    id: `s${index}`,
    type: 'with_column',
    column: `c${index}`,
    expression: `a + ${index}`,
  }));
  const [build = ''] = scriptOf(readJob({ nodes: linked(jsonSource('in'), ...steps, jsonDestination('out')) })).split(
    '# Helpers',
  );
  expect(build.match(/\.withColumns?\(/g)).toEqual(['.withColumns(']);
});
