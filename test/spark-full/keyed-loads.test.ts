import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { sortedRows } from '../support/jobs';
import { playLoads, type Load, type Outcome } from '../support/keyed-loads';
import { pipelineProject, tableLines } from '../support/pipelines';
import { ENGINES, type Engine } from '../support/spark';

const schema = 'id INT, seq INT, v STRING';

/** From texts such as `1@5=a`. Without a value, it is a deletion. */
const changes = (...texts: string[]): JsonObject[] =>
  texts.map((text) => text.split(/[@=]/)).map(([id, seq, v]) => ({ id: Number(id), seq: Number(seq), v: v ?? null }));

/** The error or the counts, and then the table. */
function summary({ error, written, rows }: Outcome): string {
  const counts = (['inserted', 'updated', 'deleted', 'late'] as const).flatMap((key) =>
    written?.[key] ? `${written[key]} ${key}` : [],
  );
  const table = sortedRows(rows).map(({ id, seq, v }) => `${String(id)}@${String(seq)}=${String(v)}`);
  return `${error ?? counts.join(', ')}: ${table.join(' ')}`;
}

/** Delta on classic Spark, and at the same time Iceberg over Connect. The cases of loads cover the other two pairs. */
function onEachTable(title: string, suite: (format: string, on: Engine) => void): void {
  describe.concurrent.each<[string, Engine]>([
    ['delta', 'classic'],
    ['iceberg', ENGINES.at(-1) ?? 'classic'],
  ])('%s on %s Spark', (format, on) => void describe(title, { concurrent: false }, () => suite(format, on)));
}

onEachTable('a load by key', (format, on) => {
  const merge = { format, path: 'lake', mode: 'merge', merge_keys: ['id'] };

  test('keeps its deletions exactly as long as its rows, whenever a full refresh is killed', async () => {
    const to = { ...merge, sequence_by: 'seq', delete_when: 'v IS NULL' };
    const load = (texts: string[], more: Partial<Load> = {}): Load => ({
      to,
      schema,
      rows: changes(...texts),
      ...more,
    });
    const refresh = (killedAt: number): Load => load(['3@1=c', '4@9'], { rebuilds: true, killedAt });
    const outcomes = await playLoads(
      [
        load(['1@5=a', '2@9']),
        refresh(3),
        load(['1@5', '2@9=tie', '4@1=d']),
        refresh(4),
        load(['2@1=b', '4@2=late']),
        load([], { rebuilds: true }),
      ],
      on,
    );
    expect(outcomes.map(summary)).toEqual([
      '1 inserted: 1@5=a',
      'killed: 1@5=a',
      '1 inserted, 1 deleted, 1 late: 4@1=d',
      'killed: 3@1=c',
      '1 inserted, 1 late: 2@1=b 3@1=c',
      expect.stringMatching(/would delete every row.*: 2@1=b 3@1=c$/),
    ]);
  });

  test('counts what becomes of each change', async () => {
    const [ordered, deleting] = [{ sequence_by: 'seq' }, { delete_when: 'v IS NULL' }];
    const outcomes = await playLoads(
      [
        { to: { ...merge, ...ordered }, schema, rows: changes('1@5=a', '2@5=b', '3@5=c') },
        { to: { ...merge, ...ordered }, schema, rows: changes('1@4=late', '2@6=x', '2@7=y', '4@1=d') },
        { to: { ...merge, ...deleting }, schema, rows: changes('1@0', '2@0=z', '5@0=e', '6@0') },
        { to: { ...merge, delete_missing: true }, schema, rows: changes('2@1=z', '7@1=g') },
      ],
      on,
    );
    expect(outcomes.slice(1).map(summary)).toEqual([
      '1 inserted, 1 updated, 1 late: 1@5=a 2@7=y 3@5=c 4@1=d',
      '1 inserted, 1 updated, 1 deleted: 2@0=z 3@5=c 4@1=d 5@0=e',
      '1 inserted, 1 updated, 3 deleted: 2@1=z 7@1=g',
    ]);
  });

  test('runs written actions from the first load on, and in a full refresh', async () => {
    const merge_actions = [
      'WHEN MATCHED THEN UPDATE SET seq = T.seq + S.step',
      'WHEN NOT MATCHED AND S.step > 0 THEN INSERT *',
    ];
    const load = (steps: number[], more: JsonObject = {}): Load => ({
      to: { ...merge, merge_actions, columns: ['id', 'seq', 'v'], ...more },
      schema: `${schema}, step INT`,
      rows: steps.map((step, id) => ({ id, seq: 0, v: 'a', step })),
    });
    const wrong = load([1], { merge_actions: ['WHEN MATCHED THEN UPDATE SET seq = T.nothing'] });
    const outcomes = await playLoads([load([1, 0]), load([5, 1]), wrong, { ...load([0, 1]), rebuilds: true }], on);
    expect(outcomes.map((outcome) => summary({ ...outcome, written: undefined }))).toEqual([
      ': 0@0=a',
      ': 0@5=a 1@0=a',
      expect.stringMatching(/nothing.*: 0@5=a 1@0=a$/s),
      ': 1@0=a',
    ]);
  });

  test('keeps a history of snapshots by time, in which rows go, come back and gain a column', async () => {
    const to = { ...merge, mode: 'history', sequence_by: 'at', delete_missing: true, options: { mergeSchema: true } };
    const row = (id: number, day: number, more: JsonObject = {}): JsonObject => ({
      id,
      at: `2026-01-0${day}T12:00:00.000001Z`,
      'the tags': { a: 1 },
      ...more,
    });
    const schema = 'id INT, at TIMESTAMP, `the tags` MAP<STRING, INT>';
    const outcomes = await playLoads(
      [
        { to: { ...to, partition_by: ['is_current'] }, schema, rows: [row(1, 1), row(2, 1)] },
        { to, schema, rows: [row(2, 2)] },
        { to, schema, rows: [] },
        { to, schema: `${schema}, note STRING`, rows: [row(1, 1), row(2, 3, { note: 'new' })] },
      ],
      on,
    );
    const dayOf = (time: unknown): string => (time ? String(new Date(time as string).getUTCDate()) : '');
    const spans = ({ rows }: Outcome): string[] =>
      rows.map((each) => `${String(each.id)}: ${dayOf(each.valid_from)}-${dayOf(each.valid_to)}`).sort();
    expect(outcomes.map(({ error }) => error)).toEqual([
      undefined,
      undefined,
      expect.stringContaining('allow_empty'),
      undefined,
    ]);
    expect(outcomes[1]?.written).toMatchObject({ inserted: 0, updated: 1, deleted: 1 });
    expect(outcomes.map(spans).at(-1)).toEqual(['1: 1-2', '1: 3-', '2: 1-3', '2: 3-']);
  });
});

test('a pipeline’s SQL step remembers its deletions, and starts afresh once its table is dropped', async () => {
  const project = await pipelineProject('classic');
  const run = async (values: string): Promise<string[][]> => {
    const step = {
      ...{ id: 'dim', layer: 'silver', type: 'sql', table: 'keyed', load: 'merge' },
      ...{ merge_keys: ['id'], sequence_by: 'seq', delete_when: 'op = {mark}', columns: ['id', 'seq'] },
      query: `SELECT * FROM VALUES ${values} AS changes(id, seq, op)`,
    };
    project.write([step], { params: { mark: { default: 'D' } } });
    expect((await project.run()).error).toBeNull();
    return tableLines('classic', 'silver.keyed');
  };
  expect(await run("(1, 1, 'U'), (2, 5, 'D')")).toEqual([['1 1']]);
  expect(await run("(2, 3, 'U')")).toEqual([['1 1']]);
  rmSync(`${project.warehouse}/silver/keyed`, { recursive: true });
  expect(await run("(2, 3, 'U')")).toEqual([['2 3']]);
});
