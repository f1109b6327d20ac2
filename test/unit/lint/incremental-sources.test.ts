import { expect, test } from 'vitest';
import { lintJob } from '../../../core/diagnostics/lint-job';
import { NO_FILES } from '../../../core/model/files';
import { compiledJob } from '../../../core/service/job/canvas-answers';
import type { JsonObject } from '../../../core/syntax/json';
import { atCaret, flow, marked, problemsIn } from '../../support/lint';
import { filter } from './diagnostic-case';
import { load } from './load-cases';

const CHANGES = { format: 'delta', incremental: { by: 'version' } };

test.each([
  [load({ source: { incremental: { by: 'column', column: 'dya' } } }), 'unknown-column', 'dya', '"day"'],
  [load({ source: { incremental: { by: 'column' } } }), 'required-field', '"incremental"', '"column"'],
  [
    load({ source: { incremental: { by: 'column', column: 'day', overlap: { days: 1 } } } }),
    'invalid-value',
    '{ "days": 1 }',
    'not an object',
  ],
  [flow({ source: { incremental: {} } }), 'required-field', '"incremental"', 'file or column'],
  [load({ source: { incremental: { by: 'file', column: 'day' } } }), 'unused-field', '"column"', 'no effect'],
  [flow({ source: { file_column: 'Name' } }), 'column-clash', '"Name"', 'of its own'],
  [flow({ source: { format: 'delta', file_column: 'file' } }), 'unused-field', '"file_column"', 'no effect'],
  [flow({ source: { if_missing: 'empty', schema: undefined } }), 'required-field', '"src"', '"schema"'],
  [flow({ source: { options: { maxFilesPerTrigger: 1 } } }), 'invalid-value', '1', '"incremental"'],
  [load({ transforms: [filter("_change_type = 'insert'")] }), 'unknown-column', '_change_type', 'column'],
])('a fault in a source is found (%#)', async (text, code, at, says) => {
  expect((await problemsIn(text)).map((problem) => [problem.code, marked(text, problem), problem.message])).toEqual([
    [code, at, expect.stringContaining(says)],
  ]);
});

test('a source has the columns that it adds, and those of changes only where the job names one', async () => {
  const namesIn = async (text: string): Promise<string[] | undefined> => {
    const { job, columns, problems } = await lintJob(text, NO_FILES);
    expect(problems.filter(({ severity }) => severity !== 'info')).toEqual([]);
    return columns.nodes.get(job.nodes.at(-1)!)?.output.columns.map(({ name }) => name);
  };
  const source = { schema: 'id INT' };
  expect(await namesIn(load({ source: { ...source, file_column: 'file' } }))).toEqual(['id', 'file']);
  expect(await namesIn(load({ source: { ...source, ...CHANGES } }))).toEqual(['id']);
  expect(
    await namesIn(load({ source: { ...source, ...CHANGES }, transforms: [filter('_commit_version > 1')] })),
  ).toEqual(['id', '_change_type', '_commit_version']);
});

test('completion offers the kinds that the format has, and the source’s own columns', async () => {
  const labelsAt = async (source: JsonObject): Promise<string[]> => {
    const { service, offset } = await atCaret(load({ source }));
    return (await service.completions(offset)).map(({ label }) => label.replaceAll('"', ''));
  };
  expect(await labelsAt({ format: 'delta', incremental: { by: '▮' } })).toEqual(['column', 'version']);
  expect(await labelsAt({ incremental: { by: 'column', column: '▮' } })).toEqual(
    expect.arrayContaining(['qty', 'day']),
  );
});

test.each([{ incremental: { by: 'file' } }, { file_column: 'file' }, { if_missing: 'empty' }])(
  'Sparquet’s JSON is refused for %j',
  async (source) => {
    const linted = await lintJob(flow({ source, output: { mode: 'append' } }), NO_FILES);
    expect(compiledJob(linted, 'json').blockedBy).toMatchObject([
      { message: expect.stringContaining(`"${Object.keys(source)[0]}"`) },
    ]);
  },
);
