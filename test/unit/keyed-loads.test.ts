import { describe, expect, test } from 'vitest';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { reprocessRefusal } from '../../core/pipeline/reprocess';
import { NO_FILES } from '../../core/model/files';
import { writtenText } from '../../core/run/wording';
import type { JsonObject } from '../../core/syntax/json';
import { parseSqlMergeAction } from '../../core/syntax/sql/parse';
import { atCaret, flow, marked, problemsIn } from '../support/lint';
import { pipelineText } from '../support/pipeline-texts';
import { Project } from '../support/projects';

const MERGE = { mode: 'merge', merge_keys: ['id'] };
const HISTORY = { mode: 'history', merge_keys: ['id'], sequence_by: 'day' };
const UPDATE = 'WHEN MATCHED THEN UPDATE SET qty = T.qty + S.qty';

const SOUND: JsonObject[] = [
  { ...MERGE, sequence_by: 'day', delete_when: "name = 'D'", columns: ['id', 'day'] },
  { ...MERGE, delete_missing: true, allow_empty: true },
  { ...MERGE, sequence_by: 'day', merge_actions: [UPDATE, 'when not matched then insert *'] },
  { ...HISTORY, track: ['name'], delete_when: 'qty < 0', delete_missing: true },
];

const FAULTY: [JsonObject, string][] = [
  [{ ...MERGE, delete_when: "nme = 'D'" }, 'unknown-column nme'],
  [{ ...MERGE, delete_when: 'qty <' }, 'sql-syntax <'],
  [{ ...MERGE, merge_actions: ['WHEN MATCHED AND S.qtty > 0 THEN DELETE'] }, 'unknown-column qtty'],
  [{ ...MERGE, merge_actions: ['WHEN MATCHED THEN INSERT *'] }, 'sql-syntax INSERT'],
  [{ ...MERGE, merge_actions: [UPDATE], delete_when: 'qty < 0' }, 'invalid-value "qty < 0"'],
  [{ ...MERGE, merge_actions: [UPDATE], delete_missing: true }, 'invalid-value true'],
  [
    { ...MERGE, sequence_by: 'day', merge_actions: ['WHEN MATCHED THEN DELETE'] },
    'invalid-value "WHEN MATCHED THEN DELETE"',
  ],
  [{ ...MERGE, delete_missing: true, merge_condition: 'T.qty > 0' }, 'invalid-value "T.qty > 0"'],
  [{ ...MERGE, sequence_by: 'day', columns: ['id'] }, 'invalid-value "day"'],
  [{ ...MERGE, sequence_by: 'name' }, 'keyed-columns "name"'],
  [{ ...HISTORY, track: ['nme'] }, 'unknown-column nme'],
  [{ ...HISTORY, track: ['ID'] }, 'invalid-value "ID"'],
  [{ ...HISTORY, merge_keys: ['id', 'day'] }, 'invalid-value "day"'],
];

const step = ({ mode, ...fields }: JsonObject, more: JsonObject = {}): JsonObject => ({
  id: 'dim',
  layer: 'silver',
  type: 'sql',
  query: "SELECT 1 AS id, 2 AS qty, 'a' AS name, DATE '2026-01-01' AS day",
  table: 'dim',
  load: mode,
  ...fields,
  ...more,
});

const LINTERS = {
  destination: async (output: JsonObject) => {
    const text = flow({ output });
    return { text, problems: await problemsIn(text) };
  },
  'SQL step': async (fields: JsonObject) => {
    const text = pipelineText([step(fields)]);
    return { text, problems: (await lintPipeline(text, NO_FILES)).problems };
  },
};

describe.each(Object.entries(LINTERS))('a %s that loads by key', (_, lint) => {
  const found = async (fields: JsonObject): Promise<string[]> => {
    const { text, problems } = await lint(fields);
    return problems.map((problem) => `${problem.code} ${marked(text, problem)}`);
  };

  test.each(SOUND)('may be %j', async (fields) => expect(await found(fields)).toEqual([]));

  test.each(FAULTY)('may not be %j', async (fields, problem) => expect(await found(fields)).toEqual([problem]));

  test('needs its keys, and a history its sequence', async () => {
    const { problems } = await lint({ mode: 'history' });
    expect(problems.map(({ message }) => /merge_keys|sequence_by/.exec(message)?.[0]).sort()).toEqual([
      'merge_keys',
      'sequence_by',
    ]);
  });
});

test.each([
  'WHEN MATCHED AND S.a > T.a THEN UPDATE SET *',
  'WHEN MATCHED THEN UPDATE SET T.a = S.a + 1, b.c = DEFAULT',
  'WHEN MATCHED AND CASE WHEN a THEN b END THEN DELETE',
  'WHEN NOT MATCHED BY TARGET AND S.a THEN INSERT (a, `b c`) VALUES (S.a, {day})',
  'WHEN NOT MATCHED BY SOURCE THEN UPDATE SET gone = true',
])('%s is one action', (action) => {
  expect(parseSqlMergeAction(action)).toMatchObject({ whole: true });
  expect(parseSqlMergeAction(`${action} WHEN MATCHED THEN DELETE`).problem?.message).toContain('one clause');
});

test('completion offers whole actions, and the incoming columns in one', async () => {
  const labels = async (action: string): Promise<string[]> => {
    const { service, offset } = await atCaret(flow({ output: { ...MERGE, merge_actions: [action] } }));
    return (await service.completions(offset)).map(({ label }) => label);
  };
  expect(await labels('▮')).toContain('WHEN NOT MATCHED THEN INSERT *');
  expect(await labels('WHEN MATCHED THEN UPDATE SET qty = S.▮')).toContain('qty');
});

test('a SQL step’s history completes its columns, and gives its readers the ones that it stores', async () => {
  const history = step({ ...HISTORY, track: ['name'], columns: ['id', 'name', 'day'] });
  const query = 'SELECT name, valid_from, valid_to, is_current, qty FROM silver.dim';
  const reader = { id: 'read', layer: 'gold', type: 'sql', query, table: 'read' };
  const project = await Project.of({ 'p.pipeline.json': pipelineText([history, reader]) });
  expect((await project.problems()).filter((problem) => problem.includes('unknown-column'))).toEqual([
    expect.stringMatching(/ qty$/),
  ]);
  const offset = project.text('p.pipeline.json').indexOf('"name"]') + 1;
  const offered = await (await project.open('p.pipeline.json')).completions(offset);
  expect(offered.map(({ label }) => label)).toContain('qty');
});

test('a reprocess refuses a snapshot that it would narrow, and actions that may add up', async () => {
  const refusal = async (fields: JsonObject, more?: JsonObject): Promise<string | undefined> =>
    (await lintPipeline(pipelineText([step(fields, more)]), NO_FILES)).steps.map(reprocessRefusal)[0];
  const period = { period_column: 'day' };
  expect(await refusal(HISTORY, period)).toBeUndefined();
  expect(await refusal({ ...MERGE, delete_missing: true })).toBeUndefined();
  expect(await refusal({ ...MERGE, delete_missing: true }, period)).toContain('every row outside the period');
  expect(await refusal({ ...MERGE, merge_actions: [UPDATE] })).toContain('twice');
});

test('a result names deletions and late changes only where there were some', () => {
  const written = { type: 'written', node: 'n', path: 'p', mode: 'merge', rows: 9, inserted: 1, updated: 0 } as const;
  expect(writtenText({ ...written, deleted: 0, late: 0 })).toBe('9 rows (1 inserted, 0 updated)');
  expect(writtenText({ ...written, deleted: 2, late: 3 })).toBe(
    '9 rows (1 inserted, 0 updated, 2 deleted, 3 ignored as late)',
  );
});
