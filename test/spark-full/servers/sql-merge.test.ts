/** The SQL of a database's merge, run by each database's own client. No Spark is involved. */
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withDefaults } from '../../../runner/config/settings';
import { sparkPython } from '../../../runner/setup/python-environment';
import { DATABASES, newSchema, type DatabaseFormat } from '../../support/databases';

const STATEMENTS = `
import json, sys
from jobgraph_runtime.stores.jdbc import sql_database
from jobgraph_runtime.writers.sql_merge import SqlMerge

dialect, columns = sql_database(sys.argv[1]).dialect, ["k", "seq", "v"]
merge = SqlMerge(dialect, "t", "batch", columns, ["k"], ["k"], "seq", delete_missing=sys.argv[2] == "snapshot")
parts = {
    "tombstones": merge.create_tombstones("gone"),
    "create": SqlMerge.create_batch(dialect, "batch", "t", columns),
    "prepare": dialect.prepare_batch("batch", ["k"]),
    "apply": merge.transaction("gone"),
    "repeated": [f"SELECT CONCAT('row repeated ', n) FROM ({merge.repeated_keys()}) AS r WHERE n > 0"],
    "counts": [f"SELECT CONCAT_WS(' ', 'counts', inserted, updated, deleted, late) FROM ({merge.counts()}) AS c"],
}
print(json.dumps({name: ";\\n".join(statements) for name, statements in parts.items()}))
`;

type Change = [key: string | null, sequence: number, value: number, deletes: boolean];

const literal = (key: string | null): string => (key === null ? 'NULL' : `'${key}'`);
const valuesOf = (changes: Change[]): string =>
  `VALUES ${changes.map(([key, sequence, value, deletes]) => `(${literal(key)}, ${sequence}, ${value}, ${+deletes})`).join(', ')}`;
const rowsOf = (changes: Change[]): string[] =>
  changes.map(([key, sequence, value]) => `row ${key ?? '-'}.${sequence}.${value}`).sort();

/** The last change of each key. */
const newest = (changes: Change[]): Change[] => [
  ...new Map(changes.toSorted((a, b) => a[1] - b[1]).map((change) => [change[0], change])).values(),
];

/** Gives a function that merges batches into a new table with no index, and gives the counts of each, and the rows. */
async function merger(
  format: DatabaseFormat,
  kind: 'changes' | 'snapshot',
  columns = 'k VARCHAR(20), seq INT NOT NULL, v INT NOT NULL',
) {
  const [schema, { python }] = await Promise.all([newSchema(format), sparkPython(withDefaults(), {})]);
  const printed = execFileSync(python, ['-c', STATEMENTS, format, kind], { cwd: 'python', encoding: 'utf8' });
  const sql = JSON.parse(printed) as Record<
    'tombstones' | 'create' | 'prepare' | 'repeated' | 'apply' | 'counts',
    string
  >;
  return (batches: (string | undefined)[], times = 1, shown = 't') => {
    const merges = batches.flatMap((rows) => [
      sql.create,
      ...(rows ? [`INSERT INTO batch (k, seq, v, _jobgraph_action) ${rows}`] : []),
      sql.prepare,
      sql.repeated,
      ...Array<string>(times).fill(sql.apply),
      sql.counts,
      'DROP TABLE batch',
    ]);
    const start = [`DROP TABLE IF EXISTS t, gone; CREATE TABLE t (${columns})`, sql.tombstones];
    const show = `SELECT CONCAT('row ', COALESCE(k, '-'), '.', seq, '.', v) FROM ${shown}`;
    const lines = schema.query([...start, ...merges, show].join(';\n'));
    const counts = lines.filter((line) => line.startsWith('counts ')).map((line) => line.slice('counts '.length));
    return { counts, rows: lines.filter((line) => line.startsWith('row ')).sort() };
  };
}

describe.each(DATABASES)('%s', (format) => {
  test('changes in any order and any batches, some given twice, end as they would in order', async () => {
    const merge = await merger(format, 'changes');
    // MySQL's usual collations find the first four equal.
    const key = fc.constantFrom('a', 'A', 'á', 'a ', '007', '7', null);
    const change = fc.tuple(key, fc.nat(30), fc.nat(9), fc.boolean());
    const stories = fc.uniqueArray(change, { selector: ([, sequence]) => sequence, minLength: 8, maxLength: 20 });
    const batched = stories.chain((all) =>
      fc.array(fc.subarray(all, { minLength: 1 }), { minLength: 2, maxLength: 4 }),
    );
    const property = fc.property(batched, fc.integer({ min: 1, max: 2 }), (batches, times) => {
      const expected = newest(batches.flat()).filter(([, , , deletes]) => !deletes);
      expect(merge(batches.map(newest).map(valuesOf), times).rows).toEqual(rowsOf(expected));
    });
    fc.assert(property, { seed: 16, numRuns: 5 });
  });

  test('a snapshot deletes what it lacks, unless the table is newer, and can bring a row back', async () => {
    const merge = await merger(format, 'snapshot');
    const snapshot = (...rows: [string | null, number][]) => valuesOf(rows.map(([key, at]) => [key, at, at, false]));
    const first = snapshot(['a', 1], ['b', 1], [null, 2]);
    const old = snapshot(['a', 1], ['b', 1], ['never seen', 2]);
    const days = [first, snapshot(['a', 3], ['c', 4]), old, snapshot(['a', 5], ['b', 1])];
    expect(merge(days)).toEqual({
      counts: ['3 0 0 0', '1 1 2 0', '0 0 0 3', '1 1 1 0'],
      rows: ['row a.5.5', 'row b.1.1'],
    });
    expect(merge(days, 2).rows).toEqual(['row a.5.5', 'row b.1.1']);
    expect(merge([first, undefined, snapshot(['a', 1])])).toEqual({
      counts: ['3 0 0 0', '0 0 3 0', '0 0 0 1'],
      rows: [],
    });
  });
});

// Comparing every pair of these rows would outlast the test.
test.each(['postgresql', 'mariadb'] as const)('%s merges 20,000 keys into a table with no index', async (format) => {
  const merge = await merger(format, 'snapshot');
  const digits = (name: string) =>
    `(${Array.from({ length: 10 }, (_, n) => `SELECT ${n} AS n`).join(' UNION ')}) AS ${name}`;
  const numbers = (from: number, at: number) =>
    `SELECT CONCAT('k', ${from} + a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n), ${at}, 0, 0
      FROM ${[...'abcde'].map(digits).join(', ')} WHERE e.n < 2`;
  const { counts } = merge([numbers(0, 1), numbers(5000, 2), numbers(0, 1)], 1, 't LIMIT 1');
  expect(counts).toEqual(['20000 0 0 0', '5000 15000 5000 0', '0 0 0 20000']);
});

test.each(['mariadb', 'mysql'] as const)(
  '%s finds a key that it pads, and keeps a time that it would set',
  async (format) => {
    const merge = await merger(
      format,
      'changes',
      'k INT(5) ZEROFILL, seq INT, v DATETIME NOT NULL ON UPDATE CURRENT_TIMESTAMP',
    );
    const days = [1, 2].map((day) => `VALUES (7, ${day}, '2020-01-0${day}', 0)`);
    expect(merge(days)).toEqual({
      counts: ['1 0 0 0', '0 1 0 0'],
      rows: [expect.stringMatching(/^row 0*7.2.2020-01-02 00:00:00$/)],
    });
  },
);
