/** Random jobs over rows of (id, k, v), with a plain reference that carries a flag on each traced row. */
import fc from 'fast-check';
import type { JsonObject } from '../../core/syntax/json';
import type { Row } from './random-graphs';

export interface Flagged extends Partial<Row> {
  traced: boolean;
}

/** Nodes in a row, the last of which gives (id, k, v) again; and the rows that each should give. */
type Stretch = [JsonObject, Flagged[]][];

function groups(rows: Flagged[], keyOf: (row: Flagged) => unknown): Flagged[][] {
  const found = new Map<string, Flagged[]>();
  for (const row of rows) {
    const key = JSON.stringify([keyOf(row)]);
    found.set(key, [...(found.get(key) ?? []), row]);
  }
  return [...found.values()];
}

const anyTraced = (rows: Flagged[]): boolean => rows.some(({ traced }) => traced);
const equal = (rows: Flagged[]): Flagged[] =>
  groups(rows, ({ id, k, v }) => [id, k, v]).map((same) => ({ ...same[0], traced: anyTraced(same) }));
const highestFirst = (rows: Flagged[]): Flagged[] =>
  rows.toSorted((a, b) => (b.v ?? -1) - (a.v ?? -1) || (b.id ?? -1) - (a.id ?? -1) || (b.k ?? -1) - (a.k ?? -1));

function joined(left: Flagged[], right: Flagged[], how: string): Flagged[] {
  const matches = (row: Flagged, others: Flagged[]) => others.filter(({ k }) => k !== undefined && k === row.k);
  if (how === 'semi' || how === 'anti')
    return left.filter((row) => matches(row, right).length > 0 === (how === 'semi'));
  const alone = (rows: Flagged[], others: Flagged[], side: string) =>
    how === side || how === 'full' ? rows.filter((row) => matches(row, others).length === 0) : [];
  return [
    ...left.flatMap((l) => matches(l, right).map((r) => ({ ...l, v: r.v, traced: l.traced || r.traced }))),
    ...alone(left, right, 'left').map((row) => ({ ...row, v: undefined })),
    ...alone(right, left, 'right').map(({ v, traced }) => ({ v, traced })),
  ];
}

function stretches(rows: Flagged[], other: string, others: Flagged[], choice: number): Stretch[] {
  const how = ['inner', 'left', 'right', 'full', 'semi', 'anti'][choice % 6]!;
  const pairs = joined(rows, others, how);
  const withoutId = rows.map((row) => ({ ...row, id: 0 }));
  const totals = groups(rows, ({ k }) => k).map((all) => ({ id: all.length, k: all[0]!.k, traced: anyTraced(all) }));
  const items = rows.flatMap((row) => Array.from({ length: (row.v ?? 0) % 3 }, () => ({ ...row, v: 1 })));
  const distinct: Stretch[number] = [{ type: 'distinct' }, equal(rows)];
  const isSemi = how === 'semi' || how === 'anti';
  return [
    [[{ type: 'filter', condition: 'v > 0 AND k BETWEEN 0 AND 4' }, rows.filter(({ k = 9, v = 0 }) => v > 0 && k < 5)]],
    [
      [{ type: 'select', columns: ['0 AS id', 'k', 'v'] }, withoutId],
      [{ type: 'distinct' }, equal(withoutId)],
    ],
    [
      [{ type: 'join', with: other, on: 'l.k = r.k', how }, pairs],
      [{ type: 'select', columns: ['l.id', 'l.k', isSemi ? 'l.v' : 'r.v'] }, pairs],
    ],
    [[{ type: 'union', with: other, by: 'position' }, [...rows, ...others]]],
    [
      [{ type: 'group_by', by: ['k'], agg: ['int(count(*)) AS id'] }, totals],
      [{ type: 'select', columns: ['id', 'k', 'id AS v'] }, totals.map((row) => ({ ...row, v: row.id }))],
    ],
    [
      distinct,
      [
        { type: 'keep_latest', keys: ['k'], order_by: ['v', 'id'] },
        groups(equal(rows), ({ k }) => k).map((same) => highestFirst(same)[0]!),
      ],
    ],
    [
      distinct,
      [{ type: 'sort', columns: ['v', 'id', 'k'], ascending: false }, equal(rows)],
      [{ type: 'limit', count: 9 }, highestFirst(equal(rows)).slice(0, 9)],
    ],
    [
      [{ type: 'with_column', column: 'v', expression: 'array_repeat(1, v % 3)' }, rows],
      [{ type: 'explode', column: 'v', keep_empty: false }, items],
    ],
    [
      [
        { type: 'check', rules: [{ rule: 'unique', columns: ['k', 'v'] }] },
        groups(rows, ({ k, v }) => [k, v]).flatMap((same) => (same.length === 1 ? same : [])),
      ],
    ],
    [
      [
        { type: 'sql', inputs: { o: other }, query: 'SELECT a.id, a.k, o.v FROM _df a LEFT JOIN o ON a.k = o.k' },
        joined(rows, others, 'left'),
      ],
    ],
  ];
}

/** Each kind of stretch comes once in every ten. It reads a recent one, and any other, that has traced rows. */
export function randomTrace(seed: number, sources: Record<string, Flagged[]>, size: number) {
  const rowsAt = new Map(Object.entries(sources));
  const links = Object.keys(sources);
  const nodes: JsonObject[] = [];
  const draws = fc.sample(fc.array(fc.nat(9_999), { minLength: 3, maxLength: 3 }), {
    seed,
    numRuns: size,
    unbiased: true,
  });
  for (const [index, [back = 0, any = 0, choice = 0]] of draws.entries()) {
    let input = links.at(-1 - (back % 3)) ?? links[0]!;
    const other = links[any % links.length]!;
    const all = stretches(rowsAt.get(input)!, other, rowsAt.get(other)!, choice);
    for (const [values, rows] of all[(seed + 3 * index) % all.length]!) {
      const id = `n${nodes.length}`;
      nodes.push({ id, input, ...values });
      rowsAt.set((input = id), rows);
    }
    if (anyTraced(rowsAt.get(input)!) && rowsAt.get(input)!.length < 200) links.push(input);
  }
  const counts = [...rowsAt].map(([id, rows]) => [id, rows.filter(({ traced }) => traced).length] as const);
  return { nodes, expected: Object.fromEntries(counts) };
}
