import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { destination, ending, job, lines, source, type Node } from '../spark/run/jobs';
import { readRows, runJob, scratchFolder } from '../support/spark';

const ROWS = [
  { id: 1, state: 'new', n: 5, tags: ['a'] },
  { id: 2, state: 'paid\n', n: 1, tags: [] },
  { id: 3, state: 'NEW', n: -1, tags: [null] },
  { id: 4, state: null, n: 2, tags: null },
];
const IN = source('id INT, state STRING, n INT, tags ARRAY<STRING>');
const KNOWN_STATE = { rule: 'regex', column: 'state', pattern: '^(new|paid)$', code: 'state' };

const holds = (condition: string): Node => ({ rule: 'expression', condition, code: 'false' });

/** A check with both ports written, below a folder whose name is also a pattern. */
function routing(before: Node[], rules: Node[], fields: Node = {}): object {
  const port = (id: string, input: string): Node =>
    destination(id, { input, format: 'parquet', path: `out [1]/${id}`, ...fields });
  return job([IN, ...before, { id: 'ok', type: 'check', rules }, port('valid', 'ok'), port('invalid', 'ok.invalid')]);
}

async function portsIn(folder: string) {
  const read = (name: string) => readRows('parquet', path.join(folder, 'out ?1?', name), { orderBy: ['id'] });
  return { valid: await read('valid'), invalid: await read('invalid') };
}

const broken = (at: number, ...errors: string[]) => ({ ...ROWS[at], errors });

test('a check writes its two ports to Parquet with each row in one, and no trace of the other', async () => {
  const folder = scratchFolder({ 'in.json': lines(ROWS) });
  const result = await runJob(folder, routing([], [KNOWN_STATE, holds('n > 0')]));
  expect(ending(result)).toBe('succeeded');
  const first = { valid: ROWS.slice(0, 2), invalid: [broken(2, 'state', 'false'), broken(3, 'state')] };
  expect(await portsIn(folder)).toEqual(first);
  expect(result.ports.map(({ rows }) => rows)).toEqual([2, 2]);
  expect(result.rules.map(({ failedCount }) => failedCount)).toEqual([2, 1]);
  const others = readdirSync(path.join(folder, 'out [1]/valid')).filter((name) => !/^\.?part-|\.crc$/.test(name));
  expect(others).toEqual(['_SUCCESS']);

  expect(ending(await runJob(folder, routing([], [holds('n > 9')], { mode: 'append' })))).toBe('succeeded');
  expect(await portsIn(folder)).toMatchObject({ valid: first.valid, invalid: { length: 6 } });
  expect(ending(await runJob(folder, routing([], [holds('n < 9')])))).toBe('succeeded');
  expect(await portsIn(folder)).toEqual({ valid: ROWS, invalid: [] });
});

test('the invalid rows keep the order of a sort', async () => {
  const folder = scratchFolder({ 'in.json': lines(ROWS) });
  const growing = 'SELECT id, repeat(md5(string(id)), int(id)) AS filling FROM range(200) ORDER BY id';
  const sorted = routing([{ id: 'sorted', type: 'sql', query: growing }], [holds('id % 2 = 0')]);
  const spark = { configs: { 'spark.sql.adaptive.enabled': 'false' } };
  expect(ending(await runJob(folder, { ...sorted, spark }))).toBe('succeeded');
  const invalid = path.join(folder, 'out [1]/invalid');
  const parts = readdirSync(invalid).filter((name) => name.startsWith('part-'));
  const rows = await Promise.all(parts.sort().map((name) => readRows('parquet', `${folder}/out ?1?/invalid/${name}`)));
  expect(rows.flat().map(({ id }) => id)).toEqual(Array.from({ length: 100 }, (_, at) => 2 * at + 1));
});

test('a rule that names a side of a join is judged on the joined rows', async () => {
  const folder = scratchFolder({ 'in.json': lines(ROWS) });
  const join = { id: 'both', type: 'join', with: 'in', on: ['id'], how: 'semi' };
  expect(ending(await runJob(folder, routing([join], [holds('l.n > 0')])))).toBe('succeeded');
  expect((await portsIn(folder)).invalid).toEqual([broken(2, 'false')]);
});

test.each([
  ['json', 1],
  ['json', 3],
  ['parquet', 1],
])('a fault in either port, in %s and the row %d, is its node’s and commits neither', async (format, id) => {
  const folder = scratchFolder({ 'in.json': lines(ROWS) });
  const divide = { id: 'divide', type: 'with_column', column: 'share', expression: `1 div (id - ${id})` };
  const { error } = await runJob(folder, routing([divide], [holds('n > 0')], { format }));
  expect(error).toMatchObject({ node: 'divide' });
  expect(['valid', 'invalid'].filter((name) => existsSync(path.join(folder, 'out [1]', name, '_SUCCESS')))).toEqual([]);
});
