import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { printJob } from '../../../core/syntax/print-json';
import { NO_FILES } from '../../../core/model/files';
import type { Json, JsonObject } from '../../../core/syntax/json';
import { lintJob } from '../../../core/diagnostics/lint-job';
import { blockingProblems } from '../../../core/diagnostics/framework/problem';
import { lintPipeline } from '../../../core/pipeline/lint-pipeline';
import { compiledJob } from '../../../core/service/job/canvas-answers';
import { jobSchema, pipelineSchema } from '../../../core/service/json-schema';
import { diskFiles } from '../../../runner/system/disk-files';
import { findFiles } from '../../../runner/system/find-files';
import { casesOf, jobTextsOf } from '../../support/cases';
import { flow, serviceOf } from '../../support/lint';
import { randomJobs } from '../../support/random-jobs';

const SEED = 4;
const examples = (await findFiles('examples', ['.job.json'])).map((file) => ({
  name: file,
  folder: path.dirname(file),
  text: readFileSync(file, 'utf8'),
}));
const cases = await Promise.all(
  [...casesOf('language'), ...casesOf('safety')].map(async (own) =>
    (await jobTextsOf(own))
      .filter((_, index) => [own.expected.status].flat()[index] !== 'failed')
      .map((text) => ({ name: own.name, folder: own.folder, text })),
  ),
);
const jobs = [...examples, ...cases.flat()];
const fitsSchema = new Ajv({ strictTypes: false }).compile(JSON.parse(JSON.stringify(jobSchema())));

/** Warnings that are true of a case, which sets out to do the risky thing. */
const EARNED = ['collect-without-checkpoint', 'duplicate-path', 'positional-union'];

test.each(jobs)('$name raises no false alarm, and fits the schema', async ({ name, folder, text }) => {
  const { problems } = await lintJob(text, diskFiles(folder));
  // These two name columns that do not exist, to show that the step or the rule copes.
  const earned = ['drop-rename-cast', 'rules-sql-schema'].includes(name) ? [...EARNED, 'unknown-column'] : EARNED;
  expect(
    problems.filter(({ severity, code }) => severity === 'error' || (severity === 'warning' && !earned.includes(code))),
  ).toEqual([]);
  expect(fitsSchema(parse(text)) || fitsSchema.errors).toBe(true);
});

describe('the JSON Schema', () => {
  test('is the one that the catalog gives', async () => {
    await expect(`${JSON.stringify(jobSchema(), null, 1)}\n`).toMatchFileSnapshot('../../../schemas/job.schema.json');
  });

  test('of pipelines is the one that their fields give, and takes the examples', async () => {
    await expect(`${JSON.stringify(pipelineSchema(), null, 1)}\n`).toMatchFileSnapshot(
      '../../../schemas/pipeline.schema.json',
    );
    const fits = new Ajv({ strictTypes: false }).compile(JSON.parse(JSON.stringify(pipelineSchema())));
    const files = await findFiles('examples', ['.pipeline.json']);
    expect(files).not.toHaveLength(0);
    for (const file of files) {
      const text = readFileSync(file, 'utf8');
      expect(fits(parse(text)) || fits.errors).toBe(true);
      expect(fits(parse(text.replace('"layer"', '"lair"')))).toBe(false);
      expect((await lintPipeline(text, diskFiles(path.dirname(file)))).problems).toEqual([]);
    }
  });

  test.each<JsonObject>([
    { type: 'fitler' },
    { type: 'filter' },
    { type: 'filter', condition: 'true', extra: 1 },
    { type: 'limit', count: -1 },
    { type: 'rule', rule: 'not_null', pattern: 'x' },
    { type: 'quality_gate', rules: [{ rule: 'nope' }] },
    { type: 'join', with: 'src', on: ['id'], how: 'sideways' },
  ])('refuses %j', (step) => {
    expect(fitsSchema(parse(flow({ transforms: [step] })))).toBe(false);
  });
});

describe('under seeded mutation', () => {
  const PIECES = [
    '"',
    '{',
    '}',
    '[',
    ']',
    ',',
    ':',
    '\\',
    '\n',
    '{{',
    '<',
    "'",
    '(',
    '`',
    '/*',
    '//',
    'null',
    '“',
    '\0',
    '😀',
    '"__proto__"',
    ' AND ',
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', ...PIECES));

  test('no text makes any feature throw, and every span lies in the text', async () => {
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...jobs), fc.array(edit, { minLength: 1, maxLength: 3 }), async (job, edits) => {
        let { text } = job;
        for (const [at, length, piece] of edits)
          text = text.slice(0, at % text.length) + piece + text.slice((at % text.length) + length);
        const service = await serviceOf(text);
        const spans = [...service.problems, ...service.lenses()].map(({ span }) => span);
        service.outline();
        for (const { fixes } of service.problems)
          for (const fix of fixes) spans.push(...(service.carryOut(fix)?.edits ?? []));
        for (const offset of edits
          .flatMap(([at]) => [at % job.text.length, (at % job.text.length) + 1])
          .filter((at) => at <= text.length)) {
          spans.push(
            ...(await service.completions(offset)).map(({ span }) => span),
            ...(service.occurrences(offset)?.uses ?? []),
          );
          service.hover(offset);
          service.definition(offset);
          service.signatureHelp(offset);
        }
        expect(spans.filter(({ offset, length }) => offset < 0 || length < 0 || offset + length > text.length)).toEqual(
          [],
        );
      }),
      { seed: SEED, numRuns: Number(process.env.MUTATIONS ?? 400) },
    );
  });

  const ODD_VALUES: (Json | undefined)[] = [
    undefined,
    null,
    true,
    0,
    -1,
    1.5,
    '',
    ' ',
    'n1',
    'n2',
    'a',
    '{low}',
    '{{ids}}',
    'constructor',
    [],
    [''],
    [[]],
    [{}],
    {},
    { a: 'a' },
    'source',
    'rule',
    'join',
    'note',
  ];

  function placesIn(value: Json | undefined): [container: Record<string, Json | undefined>, key: string][] {
    if (typeof value !== 'object' || value === null) return [];
    const container = value as Record<string, Json | undefined>;
    return Object.keys(container).flatMap((key) => [[container, key], ...placesIn(container[key])]);
  }

  test('a job with no error compiles, and fits the schema', async () => {
    const anyJob = fc.oneof(randomJobs, fc.constantFrom(...jobs.map(({ text }) => parse(text) as JsonObject)));
    let clean = 0;
    await fc.assert(
      fc.asyncProperty(anyJob, fc.nat(), fc.constantFrom(...ODD_VALUES), async (original, at, value) => {
        const job = structuredClone(original);
        const places = placesIn(job);
        const [container, key] = places[at % places.length]!;
        container[key] = value;
        const text = printJob(JSON.parse(JSON.stringify(job)));
        const checked = await lintJob(text, NO_FILES);
        if (blockingProblems(checked.problems, { force: true }).length > 0) return;
        clean++;
        const isUnpublished = checked.problems.some(({ code }) => code === 'unpublished-variable');
        if (!isUnpublished) expect(compiledJob(checked, 'pyspark').blockedBy, text).toEqual([]);
        compiledJob(checked, 'json');
        expect(fitsSchema(parse(text)) || fitsSchema.errors, text).toBe(true);
      }),
      { seed: SEED, numRuns: Number(process.env.MUTATIONS ?? 400), endOnFailure: true },
    );
    expect(clean).toBeGreaterThan(40);
  });
});
