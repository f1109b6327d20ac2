import { expect, test } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { jsonDestination, jsonLines, jsonSource, linked, sortedRows, writtenRows } from '../support/jobs';
import { describeInMatrix, runJob, scratchFolder } from '../support/spark';

const FILES = {
  'items.json': jsonLines([
    { id: 1, boss: null, day: 1, tags: ['a', 'b'], q1: 10, q2: 20 },
    { id: 2, boss: 1, day: 2, tags: [], q1: 30, q2: null },
    { id: 2, boss: 1, day: 3, tags: ['c'], q1: 50, q2: 60 },
  ]),
  'names.json': jsonLines([
    { id: 1, name: 'one' },
    { id: 2, name: 'two' },
  ]),
  'plain.json': jsonLines([{ zip: '45000' }]),
  'code.json': jsonLines([{ zip: '00123' }]),
  'steps/double.json': JSON.stringify([{ type: 'with_column', column: 'day', expression: 'day * 2' }]),
};
const items = jsonSource('items', { schema: 'id INT, boss INT, day INT, tags ARRAY<STRING>, q1 INT, q2 INT' });
const names = jsonSource('names', { schema: 'id INT, name STRING' });

/** Steps from `items` to the destination `id`, which writes `columns`. */
function branch(id: string, columns: string[], ...transforms: JsonObject[]): JsonObject[] {
  const named = transforms.map((transform, index) => ({ id: `${id}_${index}`, ...transform }));
  return linked(items, ...named, jsonDestination(id, { columns })).slice(1);
}

describeInMatrix('steps', (on) => {
  async function run(nodes: JsonObject[], params: JsonObject = {}) {
    const folder = scratchFolder(FILES);
    const result = await runJob(
      folder,
      { version: 1, name: 'steps', nodes },
      { on, params, force: true, secrets: { OFF: 'False' } },
    );
    return { ...result, rows: (id: string) => writtenRows(folder, 'out', id) };
  }

  test('the steps that reshape rows', async () => {
    const { error, rows } = await run(
      [
        items,
        names,
        { id: 'first_name', type: 'filter', input: 'names', condition: 'id = 1' },
        ...branch('exploded', ['day', 'tags'], { type: 'explode', column: 'tags' }),
        ...branch(
          'entries',
          ['entry'],
          { type: 'with_column', column: 'm', expression: "if(id = 1, map('k', day), NULL)" },
          { type: 'explode', column: 'm', as: 'entry', keep_empty: false },
        ),
        ...branch(
          'long',
          ['quarter', 'value'],
          { type: 'filter', condition: 'day = 2' },
          { type: 'unpivot', columns: ['q1', 'q2'], name_column: 'quarter' },
        ),
        ...branch('latest', ['id', 'day'], { type: 'keep_latest', keys: ['id'], order_by: ['q2'] }),
        ...branch(
          'top',
          ['day'],
          { type: 'sort', columns: ['day'], ascending: false },
          { type: 'limit', count: '{n}' },
        ),
        ...branch('wide', ['id', '1', '3'], {
          type: 'group_by',
          by: ['id'],
          agg: ['sum(q1)'],
          pivot: { column: 'day', values: [1, 3] },
        }),
        ...branch(
          'filled',
          ['q2'],
          { type: 'filter', condition: 'day = 2' },
          { type: 'fill_na', value: '{n}', columns: ['q2'] },
        ),
        ...branch(
          'stacked',
          ['id', 'name'],
          { type: 'limit', count: 0 },
          { type: 'concat', with: 'first_name', allow_missing_columns: true },
        ),
      ],
      { n: 2 },
    );
    expect(error).toBeNull();
    expect(rows('exploded')).toEqual(
      sortedRows([{ day: 1, tags: 'a' }, { day: 1, tags: 'b' }, { day: 2 }, { day: 3, tags: 'c' }]),
    );
    expect(rows('entries')).toEqual([{ entry: { key: 'k', value: 1 } }]);
    expect(rows('long')).toEqual(sortedRows([{ quarter: 'q1', value: 30 }, { quarter: 'q2' }]));
    expect(rows('latest')).toEqual([
      { id: 1, day: 1 },
      { id: 2, day: 3 },
    ]);
    expect(rows('top')).toEqual([{ day: 2 }, { day: 3 }]);
    expect(rows('wide')).toEqual([
      { id: 1, 1: 10 },
      { id: 2, 3: 50 },
    ]);
    expect(rows('filled')).toEqual([{ q2: 2 }]);
    expect(rows('stacked')).toEqual([{ id: 1, name: 'one' }]);
  });

  test('joins: a node on both sides, nested, and each kind', async () => {
    const { error, rows } = await run([
      items,
      names,
      { id: 'named', type: 'join', input: 'items', with: 'names', on: 'id', broadcast: true },
      ...branch(
        'bosses',
        ['day', 'boss_name'],
        { type: 'join', with: 'named', on: 'l.boss=r.id', how: 'LEFT_OUTER' },
        { type: 'select', columns: ['l.day', 'r.name AS boss_name'] },
      ),
      ...branch('workers', ['day'], { type: 'join', with: 'items', on: 'l.id = r.boss', how: 'anti' }),
      ...branch(
        'pairs',
        ['n'],
        { type: 'join', with: 'names', how: 'cross' },
        { type: 'group_by', agg: ['count(*) AS n'] },
      ),
    ]);
    expect(error).toBeNull();
    expect(rows('bosses')).toEqual(
      sortedRows([{ day: 1 }, { day: 2, boss_name: 'one' }, { day: 3, boss_name: 'one' }]),
    );
    expect(rows('workers')).toEqual([{ day: 2 }, { day: 3 }]);
    expect(rows('pairs')).toEqual([{ n: 6 }]);
  });

  test('values reach filled columns, pivots and commented lists whole', async () => {
    const day2 = { type: 'filter', condition: 'day = 2' };
    const mixed = { type: 'select', columns: ['q2', 'double(q2) AS share', 'date(NULL) AS `Since.when`'] };
    const { error, rows } = await run(
      [
        items,
        ...branch('dated', ['Since.when'], day2, mixed, { type: 'fill_na', value: { 'since.when': '1970-01-01' } }),
        ...branch(
          'halved',
          ['q2', 'share'],
          day2,
          mixed,
          { type: 'select', columns: ['*', "'a' AS twice", "'b' AS twice"] },
          { type: 'fill_na', value: 0.5 },
        ),
        ...branch('wide', [], { type: 'group_by', agg: ['sum(q1)'], pivot: { column: 'day', values: ['{days}'] } }),
        ...branch('listed', ['day'], { type: 'filter', condition: 'day IN (\n 2 -- always\n , {days}\n)' }),
        ...branch('tagged', ['day'], {
          type: 'validate_schema',
          rules: [{ field: 'tags', type: 'string', required: true }],
        }),
        ...branch('switched', ['day'], { type: 'limit', count: 0, skip_if_false: '${env:OFF}' }),
      ],
      { days: [1, 3] },
    );
    expect(error).toBeNull();
    expect(['dated', 'halved', 'wide'].map(rows)).toEqual([
      [{ 'Since.when': '1970-01-01' }],
      [{ share: 0.5 }],
      [{ 1: 10, 3: 50 }],
    ]);
    for (const id of ['listed', 'tagged', 'switched']) expect(rows(id), id).toEqual([1, 2, 3].map((day) => ({ day })));
  });

  test('text that is stacked with numbers becomes numbers, unless that changes it', async () => {
    const stack = (zip: string, transform: JsonObject) =>
      run([
        items,
        { id: 'text', type: 'source', format: 'json', path: `${zip}.json` },
        ...branch(
          'all',
          [],
          { type: 'select', columns: ['1 AS zip'] },
          { type: 'distinct' },
          { ...transform, with: 'text' },
        ),
      ]);
    expect((await stack('plain', { type: 'concat' })).rows('all')).toEqual([{ zip: 1 }, { zip: 45000 }]);
    for (const transform of [{ type: 'concat' }, { type: 'union', by: 'position' }] as JsonObject[])
      expect((await stack('code', transform)).error?.message).toMatch(/In all_2, the column zip .* text 00123/);
  });

  test('skipped steps, stopped branches and SQL views', async () => {
    const first = { type: 'filter', condition: 'day = 1' };
    const skipped = ['{no}', '{zero}', '{blank}', '{none}', '{zero} > 0', false].map((skip_if_false) => ({
      type: 'filter',
      condition: 'false',
      skip_if_false,
    }));
    const { error, rows } = await run(
      [
        items,
        jsonSource('absent'),
        ...branch(
          'kept',
          ['day'],
          ...skipped,
          { ...first, skip_if_false: "{word} = 'false'" },
          { type: 'join', with: 'absent', on: ['id'], skip_if_false: '{no}' },
        ),
        ...branch(
          'stopped',
          ['day'],
          { type: 'filter', condition: 'false' },
          { type: 'stop_if_empty' },
          { type: 'collect', column: 'id', as: 'ids' },
          { type: 'distinct', skip_if_false: '{{ids}}' },
          { type: 'quality_gate', rules: [{ rule: 'row_count', min: 1 }] },
          { type: 'stop_if_empty' },
        ),
        ...branch(
          'included',
          ['day'],
          first,
          { type: 'stop_if_empty' },
          { type: 'include', path: 'steps/double.json' },
          { type: 'include', path: 'steps/double.json', skip_if_false: '{no}' },
        ),
        ...branch(
          'views',
          ['day', 'total'],
          { type: 'stop_if_empty' },
          { type: 'sql', view_name: 'everything', query: 'SELECT * FROM everything WHERE day > 1;' },
          { type: 'sql', query: 'WITH late AS (SELECT max(day) AS day FROM _df) SELECT * FROM late -- the last' },
          { type: 'sql', query: 'SELECT day + 1 AS day, (SELECT count(*) FROM everything) AS total FROM _df' },
        ),
      ],
      { no: false, zero: 0, blank: '', none: [], word: 'false' },
    );
    expect(error).toBeNull();
    expect(rows('kept')).toEqual([{ day: 1 }]);
    expect(rows('stopped')).toBeUndefined();
    expect(rows('included')).toEqual([{ day: 2 }]);
    expect(rows('views')).toEqual([{ day: 4, total: 3 }]);
  });

  test('a collapsed run of column steps keeps their order', async () => {
    const set = (column: string, expression: string): JsonObject => ({ type: 'with_column', column, expression });
    const { error, rows } = await run([
      items,
      ...branch(
        'run',
        [],
        { type: 'filter', condition: 'day = 1' },
        set('a', 'q1 + 1'),
        set('q1', '0'),
        set('b', 'Q1 + A'),
        { type: 'rename', mappings: { a: 'c', b: 'a', q2: 'b' } },
        { type: 'drop', columns: ['tags', 'day', 'boss'] },
        set('day', 'b - c'),
        { type: 'cast', columns: { day: 'string' } },
        set('all', 'to_json(struct(*))'),
      ),
    ]);
    const row = { id: 1, q1: 0, b: 20, c: 11, a: 11, day: '9' };
    expect(error).toBeNull();
    expect(rows('run')).toEqual([{ ...row, all: JSON.stringify(row) }]);
  });

  test('rows that may not repeat are the same in every destination', async () => {
    const { rows } = await run([
      ...linked(
        items,
        { id: 'stamped', type: 'select', columns: ['uuid() AS u', 'unix_micros(now()) AS t'] },
        jsonDestination('a'),
      ),
      jsonDestination('b', { input: 'stamped' }),
    ]);
    expect(rows('a')).toHaveLength(3);
    expect(rows('b')).toEqual(rows('a'));
  });

  test.each<[string, JsonObject[], RegExp, JsonObject]>([
    [
      'an unknown column',
      [{ type: 'filter', condition: 'day > 0 AND dya < 9' }, { type: 'distinct' }],
      /dya/,
      { path: ['condition'], word: { start: 12, end: 15 } },
    ],
    [
      'a value that fails',
      [{ type: 'select', columns: ['id', 'q1 / (day - 1) AS r'] }, { type: 'distinct' }],
      /zero/i,
      { path: ['columns', 1], word: { start: 0, end: 14 } },
    ],
    [
      'a cast that fails',
      [{ type: 'cast', columns: { q1: 'decimal(1,0)' } }, { type: 'distinct' }],
      /Decimal\(1, ?0\)/i,
      { path: ['columns', 'q1'] },
    ],
    ['a fraction for whole numbers', [{ type: 'fill_na', value: { q2: 0.5 } }], /cannot take 0.5/, { path: ['value'] }],
    ['different columns', [{ type: 'union', with: 'names' }], /first input lacks name/, {}],
    [
      'a condition that is not boolean',
      [{ type: 'distinct', skip_if_false: '1 + 1' }],
      /true or false/,
      { path: ['skip_if_false'] },
    ],
    ['a query that writes', [{ type: 'sql', query: 'DROP TABLE IF EXISTS anything' }], /syntax/i, {}],
  ])('%s is blamed on its step', async (_, transforms, message, location) => {
    const { error, rows } = await run([
      items,
      ...(transforms[0]?.with ? [jsonSource('names')] : []),
      ...branch('bad', [], ...transforms),
    ]);
    expect(error?.message).toMatch(message);
    expect(error?.location).toMatchObject({ node: 'bad_0', ...location });
    expect(rows('bad')).toBeUndefined();
  });
});
