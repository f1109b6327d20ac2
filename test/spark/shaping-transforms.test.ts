import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyseColumns } from '../../core/analysis/columns/analyse';
import { readJob } from '../../core/model/job';
import type { JsonObject } from '../../core/syntax/json';
import { differences } from '../support/columns';
import { jsonDestination, jsonLines, jsonSource, linked, writtenRows } from '../support/jobs';
import { describeInMatrix, python, runJob, scratchFolder } from '../support/spark';
import { cleanNames } from '../../core/catalog/transforms/clean-names';
import { UNKNOWN } from '../../core/syntax/sql/data-type';

const FILES = {
  'sales.json': jsonLines([
    { n: 1, shop: 'a', day: '2026-01-01', amount: 10, at: { city: 'Faro', geo: { 'l.t': 37 } } },
    { n: 2, shop: 'a', day: '2026-01-02', amount: null, at: null },
    { n: 3, shop: 'a', day: '2026-01-03', amount: 10 },
    { n: 4, shop: 'a', day: '2026-01-09', amount: 40 },
    { n: 5, shop: 'b', day: null, amount: 5 },
  ]),
  'many.json': jsonLines(Array.from({ length: 1_000 }, (_, n) => ({ n, key: n % 100, tags: { a: 'b' } }))),
};
const sales = jsonSource('sales', {
  schema: 'n INT, shop STRING, day DATE, amount INT, at STRUCT<city: STRING, geo: STRUCT<`l.t`: INT>>',
});
const many = jsonSource('many', { schema: 'n INT, key INT, tags MAP<STRING, STRING>' });

function branch(from: JsonObject, id: string, ...transforms: JsonObject[]): JsonObject[] {
  const named = transforms.map((transform, index) => ({ id: `${id}_${index}`, ...transform }));
  return linked(from, ...named, jsonDestination(id)).slice(1);
}

const select = (...columns: string[]): JsonObject => ({ type: 'select', columns });
const of = (name: string, more: JsonObject = {}): JsonObject => ({ function: name, column: 'amount', ...more });

const BY_DAY: [name: string, JsonObject, values: (number | null)[]][] = [
  ['row', { function: 'row_number' }, [1, 2, 3, 4, 1]],
  ['half', { function: 'ntile', buckets: 2 }, [1, 1, 2, 2, 1]],
  ['before', of('lag'), [null, 10, null, 10, null]],
  ['later', of('lead', { offset: 2 }), [10, 40, null, null, null]],
  ['first', of('first'), [10, 10, 10, 10, 5]],
  ['last', of('LAST'), [40, 40, 40, 40, 5]],
  ['amount', of('fill_down'), [10, 10, 10, 40, 5]],
  ['so far', of('sum', { frame: 'running' }), [10, 10, 20, 60, 5]],
  ['of_two', of('avg', { frame: 'moving_rows', size: 2 }), [10, 10, 10, 25, 5]],
  ['of_week', of('sum', { frame: 'moving_days', size: 7 }), [10, 10, 20, 50, null]],
  ['most', of('max', { frame: 'group' }), [40, 40, 40, 40, 5]],
  ['least', of('min', { frame: 'running' }), [10, 10, 10, 10, 5]],
  ['rows', { function: 'count', frame: 'group' }, [4, 4, 4, 4, 1]],
  ['amounts', of('count', { frame: 'running' }), [1, 1, 2, 3, 1]],
];

describeInMatrix('window, flatten, clean_names, sample and repartition', (on) => {
  async function run(nodes: JsonObject[], params: JsonObject = {}) {
    const folder = scratchFolder(FILES);
    const result = await runJob(folder, { version: 1, name: 'shapes', nodes }, { on, params, force: true });
    const rows = (id: string) => writtenRows(folder, 'out', id)!.toSorted((a, b) => Number(a.n) - Number(b.n));
    return { ...result, rows, values: (id: string, name: string) => rows(id).map((row) => row[name] ?? null) };
  }

  test('give the right rows, and the columns that the editor predicts', async () => {
    const columns = Object.fromEntries(BY_DAY.map(([name, column]) => [name, column]));
    const ranks = Object.fromEntries(['rank', 'dense_rank', 'percent_rank'].map((name) => [name, { function: name }]));
    const shaping = [
      { type: 'flatten', columns: ['AT'], depth: 1, separator: ' ' },
      { type: 'window', partition_by: ['shop'], order_by: ['day'], columns },
      { type: 'window', order_by: ['first'], ascending: false, columns: ranks },
      { type: 'flatten' },
      { type: 'with_column', columns: { 'Preço Unitário': '1', precoUnitario: '2', '2026 %': '3' } },
      { type: 'clean_names', on_clash: 'number' },
    ];
    const types = [select('typeof(struct(*)) AS type'), { type: 'distinct' }];
    const nodes = [sales, ...branch(sales, 'shaped', ...shaping), ...branch({ id: 'shaped_5' }, 'types', ...types)];
    const { error, rows, values } = await run(nodes);
    expect(error).toBeNull();
    for (const [name, , expected] of BY_DAY) expect(values('shaped', name.replace(' ', '_')), name).toEqual(expected);
    expect(values('shaped', 'rank')).toEqual([1, 1, 1, 1, 5]);
    expect(values('shaped', 'dense_rank')).toEqual([1, 1, 1, 1, 2]);
    expect(values('shaped', 'percent_rank')).toEqual([0, 0, 0, 0, 1]);
    expect(rows('shaped')[0]).toMatchObject({
      at_city: 'Faro',
      at_geo_l_t: 37,
      preco_unitario: 1,
      preco_unitario_2: 2,
      _2026_percent: 3,
    });

    const job = readJob({ nodes });
    const predicted = analyseColumns(job).nodes.get(job.nodes.find(({ id }) => id === 'shaped_5')!)!.output;
    const sparks = [...(rows('types')[0]!.type as string).matchAll(/(\w+):(\w+)/g)];
    expect(predicted.complete).toBe(true);
    expect(
      differences(
        predicted,
        sparks.map(([, name, type]) => [name!, type!]),
      ),
    ).toEqual([]);
  });

  test('a sample depends on the rows and the seed, and not on their partitions', async () => {
    const tenth = { type: 'sample', fraction: '{share}' };
    const partition = select('n', 'key', 'spark_partition_id() AS part');
    const { error, rows, values } = await run(
      [
        many,
        ...branch(many, 'tenth', tenth),
        ...branch(many, 'shuffled', { type: 'repartition', num_partitions: 3 }, tenth),
        ...branch(many, 'reseeded', { ...tenth, seed: 1 }),
        ...branch(many, 'copies', select('1 AS n'), tenth),
        ...branch(many, 'keys', { ...tenth, by: ['key'] }),
        ...branch(many, 'other_keys', select('CAST(n AS BIGINT) AS k'), { ...tenth, by: ['k'] }),
        ...branch(many, 'seven', { type: 'sample', rows: 7 }),
        ...branch(
          many,
          'ranges',
          { type: 'repartition', num_partitions: '{two}', columns: ['-n'], range: true },
          partition,
        ),
        ...branch(
          many,
          'merged',
          { type: 'repartition', num_partitions: 4, columns: ['key'] },
          { type: 'repartition', num_partitions: 2, coalesce: true },
          partition,
        ),
      ],
      { share: 0.1, two: 2 },
    );
    expect(error).toBeNull();
    for (const id of ['tenth', 'reseeded', 'copies']) expect(Math.abs(rows(id).length - 100), id).toBeLessThan(35);
    expect(rows('shuffled')).toEqual(rows('tenth'));
    expect(rows('reseeded')).not.toEqual(rows('tenth'));
    const keys = new Set(values('keys', 'key'));
    expect(keys.size).toBeGreaterThan(0);
    expect(rows('keys')).toHaveLength(keys.size * 10);
    expect(new Set(values('other_keys', 'k').filter((key) => Number(key) < 100))).toEqual(keys);
    expect(rows('seven')).toHaveLength(7);
    expect(values('ranges', 'part').join('')).toMatch(/^(?=.{1000}$)1+0+$/);
    expect(new Set(values('merged', 'part')).size).toBe(2);
    expect(new Set(rows('merged').map(({ key, part }) => JSON.stringify([key, part]))).size).toBe(100);
  });

  test.each<[RegExp, ...JsonObject[]]>([
    [/"at.city" and "AT_CITY" would both/, select('at', '1 AS AT_CITY'), { type: 'flatten' }],
    [/"Shop!" and "shop" would both.*on_clash/, select('1 AS `Shop!`', 'shop'), { type: 'clean_names' }],
    [/only a struct/, select('n'), { type: 'flatten', columns: ['n'] }],
    [/between 0 and 1/, select('n'), { type: 'sample', fraction: '10' }],
    [
      /n is of type int. Cast it/,
      select('n', 'amount'),
      { type: 'window', order_by: ['n'], columns: { x: of('sum', { frame: 'moving_days', size: 2 }) } },
    ],
  ])('refuse with %s', async (message, ...transforms) => {
    const { error } = await run([sales, ...branch(sales, 'bad', ...transforms)]);
    expect(error?.message).toMatch(message);
    expect(error?.location?.node).toBe('bad_1');
  });
});

test('the editor and the runtime clean names alike', async () => {
  const unit = fc.constantFrom(..."aAbBcS12 _-.%#'’çÉßẞØİıǅﬁ²½ΣйЁ名前が한कि😀\u0301");
  const names = fc.sample(fc.string({ unit, maxLength: 6 }), { seed: 1, numRuns: 2_000 });
  const [effect] = cleanNames.columns!({ on_clash: 'number' });
  const fields = names.map((name) => ({ name, type: UNKNOWN }));
  const ours = effect?.kind === 'reshape' ? effect.reshape(fields).columns.map(([column]) => column!.name) : [];
  const code = `
    from jobgraph_runtime.transforms.names import numbered, snake_case
    result = list(numbered([snake_case(name) or f"column_{at}" for at, name in enumerate(args, 1)]))
  `;
  expect(await python(code, { args: names })).toEqual(ours);
  expect(new Set(ours).size).toBe(names.length);
});
