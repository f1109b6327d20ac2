/** Random graphs of nodes that split, stack and look up rows, each with a plain reference for what it should give. */
import fc from 'fast-check';
import type { JsonObject } from '../../core/syntax/json';

export interface Row {
  id: number;
  k?: number;
  v?: number;
  /** The codes of the last check that set it aside. */
  why?: string[];
}

/** The rows of each link, in the run. */
type RowsAt = (link: string) => Row[];

export interface RandomNode {
  values: JsonObject & { id: string; input: string };
  port?: 'rest' | 'invalid';
  /** What should go on and what should leave by the port; undefined where chance decides. */
  expected(rowsAt: RowsAt): [Row[], Row[]] | undefined;
}

export const GRAPH_SCHEMA = 'id INT, k INT, v INT';

const small = fc.option(fc.integer({ min: 0, max: 5 }), { nil: undefined, freq: 5 });

export const randomRows = (seed: number, count: number): Row[] =>
  fc
    .sample(fc.record({ k: small, v: small }), { seed, numRuns: count })
    .map((row, index) => ({ id: seed * 100 + index, ...row }));

type Breaks = (row: Row, input: Row[], rowsAt: RowsAt) => boolean;

function rulesOver(known: string): [JsonObject, Breaks | undefined][] {
  return [
    [{ rule: 'not_null', columns: ['v'] }, ({ v }) => v === undefined],
    [{ rule: 'range', column: 'v', max: 4 }, ({ v = 0 }) => v > 4],
    [{ rule: 'expression', condition: 'v + 2 >= k' }, ({ k = 0, v = 9 }) => v + 2 < k],
    [
      { rule: 'unique', columns: ['k', 'v'] },
      (row, input) => input.filter(({ k, v }) => k === row.k && v === row.v).length > 1,
    ],
    [
      { rule: 'references', columns: ['k'], in: known, keys: ['v'] },
      ({ k }, _, rowsAt) => k !== undefined && !rowsAt(known).some(({ v }) => v === k),
    ],
    [{ rule: 'invalid_count', column: 'k', invalid_values: [3] }, ({ k }) => k === 3],
    [{ rule: 'expression', condition: 'rand() < 0.7' }, undefined],
  ];
}

const split = (rows: Row[], goesOn: (row: Row) => boolean): [Row[], Row[]] => [
  rows.filter(goesOn),
  rows.filter((row) => !goesOn(row)),
];

function randomNode(id: string, input: string, other: string, [kind = 0, choice = 0]: number[]): RandomNode {
  const node = (
    values: JsonObject,
    expected: (rows: Row[], rowsAt: RowsAt) => [Row[], Row[]] | undefined,
    port?: RandomNode['port'],
  ): RandomNode => ({
    values: { id, input, ...values },
    port,
    expected: (rowsAt) => expected(rowsAt(input), rowsAt),
  });
  const rules = rulesOver(other);
  // Half of the checks look keys up, as that is what ties the branches of a graph together.
  const lookup = rules.find(([{ rule }]) => rule === 'references')!;
  const chosen = [rules[choice % rules.length]!, choice % 4 < 2 ? lookup : rules[(choice >> 2) % rules.length]!];
  const check = node(
    { type: 'check', annotate: `why_${id}`, rules: chosen.map(([rule], index) => ({ ...rule, code: `c${index}` })) },
    (rows, rowsAt) => {
      if (chosen.some(([, breaks]) => !breaks)) return undefined;
      const codesOf = (row: Row): string[] =>
        chosen.flatMap(([, breaks], index) => (breaks?.(row, rows, rowsAt) ? [`c${index}`] : []));
      const [valid, invalid] = split(rows, (row) => codesOf(row).length === 0);
      return [valid, invalid.map((row) => ({ ...row, why: codesOf(row) }))];
    },
    'invalid',
  );
  const kinds = [
    check,
    check,
    check,
    node(
      { type: 'filter', condition: `v > ${choice % 4}` },
      (rows) => split(rows, ({ v = -1 }) => v > choice % 4),
      'rest',
    ),
    node({ type: 'filter', condition: 'rand() < 0.5' }, () => undefined, 'rest'),
    node(
      { type: 'validate_schema', rules: [{ field: 'k', type: 'number', required: true, max_value: 4 }] },
      (rows) => split(rows, ({ k = 9 }) => k <= 4),
      'invalid',
    ),
    node(
      { ...check.values, ...(choice % 2 ? { muted: true } : { skip_if_false: false }) },
      (rows) => [rows, []],
      'invalid',
    ),
    node({ type: 'concat', with: [other, input], allow_missing_columns: true }, (rows, rowsAt) => [
      [...rows, ...rowsAt(other), ...rows],
      [],
    ]),
    node(
      { type: 'sql', inputs: { o: other }, query: 'SELECT id, k, v FROM _df LEFT ANTI JOIN o USING (k, v)' },
      (rows, rowsAt) => [
        rows.filter(
          ({ k, v }) => k === undefined || v === undefined || !rowsAt(other).some((row) => row.k === k && row.v === v),
        ),
        [],
      ],
    ),
  ];
  return kinds[kind % kinds.length]!;
}

/** Each node takes any output of the sources or of the nodes before it, mostly a recent one. */
export function randomGraph(seed: number, sources: string[], size: number): RandomNode[] {
  const links = [...sources];
  const draws = fc.sample(fc.array(fc.nat(9_999), { minLength: 4, maxLength: 4 }), {
    seed,
    numRuns: size,
    unbiased: true,
  });
  return draws.map(([back = 0, any = 0, ...rest], index) => {
    const node = randomNode(
      `g${seed}n${index}`,
      links.at(-1 - (back % 3)) ?? '',
      links[any % links.length] ?? '',
      rest,
    );
    links.push(...(node.port ? [`${node.values.id}.${node.port}`] : []), node.values.id);
    return node;
  });
}
