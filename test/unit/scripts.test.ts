import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FORMATS } from '../../core/catalog/formats/formats';
import { parseJob, readJob, type Job } from '../../core/model/job';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { compileStep } from '../../core/pipeline/compile-step';
import { compileToPySpark } from '../../core/codegen/compile';
import { runtimeFiles } from '../../core/codegen/runtime';
import { expandIncludes } from '../../core/includes/expand-includes';
import { diskFiles } from '../../runner/system/disk-files';
import { pythonWithTools } from '../../scripts/python-tools';
import { casesOf, jobTextsOf } from '../support/cases';
import { jsonDestination, jsonSource, linked } from '../support/jobs';
import { randomJobs } from '../support/random-jobs';
import { scratchFolder } from '../support/scratch';

const scriptOf = (job: Job): string => compileToPySpark(job).text;

test(
  'every kind of script calls only what the runtime has, and passes our ruff rules',
  { timeout: 300_000 },
  async () => {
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
      commitTag: 'r',
      period: undefined,
      params: {},
      earlier: undefined,
    };
    scripts.push(...steps.map((step) => compileStep(step, run).script.text));

    const offered = new Set(runtimeFiles()['jobgraph_runtime/__init__.py']!.split(/\W+/));
    const called = scripts.flatMap((text) => text.match(/(?<=\bjg\.)\w+/g) ?? []);
    expect(called.filter((name) => !offered.has(name))).toEqual([]);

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
  },
);

test('the orders example is a script of at most 80 lines, which names no folder of this machine', () => {
  const script = scriptOf(parseJob(readFileSync('examples/orders/orders.job.json', 'utf8')).job);
  expect(script.split('\n').length).toBeLessThanOrEqual(80);
  expect(script).not.toContain(process.cwd());
});

test('a standalone script holds each module of the runtime exactly, below the job', () => {
  const { text } = compileToPySpark(readJob({ nodes: linked(jsonSource('in'), jsonDestination('out')) }), {
    standalone: true,
  });
  const carried = `import ast, json, sys
body = ast.parse(sys.stdin.read()).body
print(json.dumps(next(ast.literal_eval(each.value) for each in body if isinstance(each, ast.Assign))))`;
  const { stdout } = spawnSync('python3', ['-X', 'utf8', '-c', carried], { input: text, encoding: 'utf8' });
  expect(JSON.parse(stdout)).toEqual(runtimeFiles());
  expect(text.indexOf('def build')).toBeLessThan(text.indexOf('RUNTIME_SOURCES'));
});

test('two hundred independent column steps are one projection', () => {
  const steps = Array.from({ length: 200 }, (_, index) => ({
    id: `s${index}`,
    type: 'with_column',
    column: `c${index}`,
    expression: `a + ${index}`,
  }));
  const build = scriptOf(readJob({ nodes: linked(jsonSource('in'), ...steps, jsonDestination('out')) }));
  expect(build.match(/\.withColumns?\(/g)).toEqual(['.withColumns(']);
});
