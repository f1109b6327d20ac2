import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeOnEngines, python, readRows, runJob, scratchFolder } from '../../support/spark';
import { destination, ending, ids, job, lines, rules, sideOutput, snapshot, source, type Node } from './jobs';

const OLD = lines([{ id: 9 }]);
const INPUT = {
  'in.json': lines([
    { id: 1, v: '10' },
    { id: 2, v: 'ten' },
  ]),
};
const IN = source('id INT, v STRING');
const step = (id: string, expression: string): Node => ({ id, type: 'with_column', column: 'n', expression });

const SESSION_STATE = `
  held = None if "connect" in type(spark).__module__ else spark.sparkContext._jsc.getPersistentRDDs().keySet().toArray()
  result = {
      "settings": sorted(map(list, spark.sql("SET").collect())),
      "views": [row.viewName for row in spark.sql("SHOW VIEWS").collect()],
      "newest cache": max(held or [-1]),
  }
`;

describeOnEngines('a failed run', (on) => {
  it('changes nothing when the last of three outputs fails while it is written', async () => {
    const folder = scratchFolder({ ...INPUT, 'out/first/part-0.json': OLD, 'out/third/part-0.json': OLD });
    const before = snapshot(folder);
    const nodes = [
      IN,
      destination('first'),
      destination('second', { format: 'delta', path: 'lake/second' }),
      step('parse', 'CAST(v AS INT) + 1'),
      destination('third'),
    ];
    const { error } = await runJob(folder, job(nodes), { on });
    expect(error).toMatchObject({
      condition: 'CAST_INVALID_INPUT',
      fragment: 'CAST(v AS INT)',
      location: { node: 'parse' },
    });
    expect(error?.message).toMatch(/^The value 'ten' .* cannot be cast/);
    expect(error?.message).not.toMatch(/org\.apache|\tat |SQLSTATE/);
    expect(snapshot(folder)).toEqual(before);
  });

  it.each([
    ['colour + 1', 'UNRESOLVED_COLUMN.WITH_SUGGESTION', 'colour'],
    ['no_such(id)', 'UNRESOLVED_ROUTINE', 'no_such'],
    ['id +* 2 3', 'PARSE_SYNTAX_ERROR', '2'],
    ['array(id) + 1', 'DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES', 'array(id) + 1'],
  ])('blames the step that holds %s', async (expression, condition, fragment) => {
    const after = { id: 'after', type: 'filter', condition: 'id > 0' };
    const nodes = [
      IN,
      step('bad', expression),
      after,
      ...rules({ rule: 'not_null', column: 'id' }),
      destination('main'),
    ];
    const { error } = await runJob(scratchFolder(INPUT), job(nodes), { on, force: true, check: true });
    expect(error).toMatchObject({ location: { node: 'bad' }, condition });
    expect(error?.fragment).toContain(fragment);
    expect(error?.message).not.toMatch(/org\.apache|\tat |Project \[|Relation \[/);
  });

  it('names a file that cannot be read, and its source', async () => {
    const folder = scratchFolder({ 'in/part-0.parquet': 'not Parquet at all' });
    const { error } = await runJob(
      folder,
      job([source('id INT', { format: 'parquet', path: 'in' }), destination('main')]),
      { on },
    );
    expect(error?.message).toContain('part-0.parquet');
    expect(error?.message).not.toMatch(/\tat /);
    expect(error?.node).toBe('in');
  });

  it('stops at a cancellation, with the old data whole', async () => {
    const folder = scratchFolder({ ...INPUT, 'out/first/part-0.json': OLD, 'out/slow/part-0.json': OLD });
    const before = snapshot(folder);
    const endless = { id: 'endless', type: 'sql', query: 'SELECT id FROM range(1000000000000) WHERE xxhash64(id) = 1' };
    const cancelling = new AbortController();
    const result = await runJob(folder, job([IN, destination('first'), endless, destination('slow')]), {
      on,
      signal: cancelling.signal,
      onUpdate: (update) => {
        if (update.type === 'node' && update.node === 'slow') cancelling.abort();
      },
    });
    expect(ending(result)).toBe('cancelled');
    expect(snapshot(folder)).toEqual(before);
  });

  it('leaves only its views in the session, and hides secrets', async () => {
    const before = await python<{ views: string[]; 'newest cache': number }>(SESSION_STATE, { on });
    const nodes = [
      IN,
      { id: 'some', type: 'limit', count: 5 },
      ...rules({ rule: 'sql', query: 'SELECT count(*) > 0 FROM _validation_df' }),
      step('leak', "CAST('${env:PASSWORD}' || v AS INT)"),
      destination('main'),
    ];
    const configs = { 'spark.sql.shuffle.partitions': '3', 'my.own': '${env:PASSWORD}' };
    const secrets = { PASSWORD: 'hunter2' };
    const result = await runJob(scratchFolder(INPUT), job(nodes, { spark: { configs } }), { on, secrets });
    expect(result.error?.message).toContain('***10');
    const after = await python<typeof before>(SESSION_STATE, { on });
    expect({ ...after, 'newest cache': 0 }).toEqual({ ...before, 'newest cache': 0 });
    expect(after['newest cache']).toBeLessThanOrEqual(before['newest cache']);

    const view = [
      IN,
      { id: 'some', type: 'limit', count: 5 },
      destination('kept', { format: 'view', path: 'kept_rows' }),
    ];
    const folder = scratchFolder(INPUT);
    expect(ending(await runJob(folder, job([...view, destination('main')]), { on }))).toBe('succeeded');
    expect(await readRows('table', 'kept_rows', { on, orderBy: ['id'] })).toMatchObject([{ id: 1 }, { id: 2 }]);
  });
});

describe('a run that writes nothing', () => {
  it('is a check, which analyses every output', async () => {
    const folder = scratchFolder(INPUT);
    const checked = [IN, ...rules({ rule: 'row_count', min: 100 }), sideOutput('report'), destination('main')];
    expect(ending(await runJob(folder, job(checked), { check: true }))).toBe('succeeded');
    const nested = [IN, step('list', 'array(id)'), destination('main', { format: 'csv' })];
    expect(ending(await runJob(folder, job(nested), { check: true }))).toMatch(/cannot hold the column n/);
    expect(snapshot(path.join(folder, 'out'))).toEqual({});
  });

  it('is skipped once every branch has stopped, unless a gate has failed on the way', async () => {
    const folder = scratchFolder(INPUT);
    const none = [
      { id: 'none', type: 'filter', condition: 'id < 0' },
      { id: 'stop', type: 'stop_if_empty' },
    ];
    const gate = { id: 'gate', type: 'quality_gate', rules: [{ rule: 'row_count', min: 100 }] };
    expect(ending(await runJob(folder, job([IN, gate, ...none, destination('main')])))).toMatch(/gate gate blocked/);
    expect(ending(await runJob(folder, job([IN, ...none, destination('main')])))).toBe('skipped');
    expect(ending(await runJob(folder, job([IN, destination('all'), ...none, destination('main')])))).toBe('succeeded');
    expect([ids(folder, 'all'), ids(folder, 'main')]).toEqual([[1, 2], []]);
  });
});
