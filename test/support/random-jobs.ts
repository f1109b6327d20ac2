import fc from 'fast-check';
import type { JsonObject } from '../../core/syntax/json';

const STEPS: JsonObject[] = [
  { type: 'filter', condition: 'a > {low}' },
  { type: 'filter', condition: 'a < 9', skip_if_false: '{low} > 0' },
  { type: 'filter', condition: 'a = 1', muted: true },
  { type: 'select', columns: ['a', 'b + 1 AS b', 'ingestion_ts'] },
  { type: 'drop', columns: ['c'], skip_if_false: false },
  { type: 'rename', mappings: { c: 'd' } },
  { type: 'cast', columns: { a: 'long' } },
  { type: 'with_column', column: 'c', expression: 'rand()', label: 'Noise' },
  { type: 'with_column', columns: { c: 'a', d: 'c' } },
  { type: 'struct', column: 's', fields: { 'x.y': 'a', z: { w: 'b' } } },
  { type: 'drop_duplicates', columns: ['a'] },
  { type: 'distinct' },
  { type: 'fill_na', value: { a: 0 } },
  { type: 'sort', columns: ['a', 'b'], ascending: [true, false] },
  { type: 'group_by', by: ['a'], agg: ['sum(b) AS b'], pivot: { column: 'c', values: [1] } },
  { type: 'sql', query: 'SELECT *\nFROM v', view_name: 'v' },
  { type: 'checkpoint', eager: false },
  { type: 'collect', column: 'a', as: 'ids' },
  { type: 'stop_if_empty', message: 'none' },
  { type: 'debug', actions: ['count'], transformations: [{ type: 'limit', count: 1 }] },
  { type: 'limit', count: 5 },
  { type: 'explode', column: 'c', as: 'e' },
  { type: 'unpivot', columns: ['b'] },
  { type: 'keep_latest', keys: ['a'], order_by: ['b'] },
  { type: 'window', order_by: ['a'], columns: { before: { function: 'lag', column: 'b' } } },
  { type: 'sample', fraction: 0.5, by: ['a'], seed: 7 },
  { type: 'flatten', separator: '__' },
  { type: 'clean_names', on_clash: 'number' },
  { type: 'repartition', num_partitions: 2, columns: ['a'] },
  { type: 'validate_schema', rules: [{ field: 'a', type: 'number' }], on_error: 'fail' },
  { type: 'quality_gate', rules: [{ rule: 'row_count', min: 1 }] },
  { type: 'join', on: ['a'], how: 'left', broadcast: 'left' },
  { type: 'join', on: 'l.a = r.b', skip_if_false: '{low}' },
  { type: 'concat', allow_missing_columns: true },
  { type: 'union' },
  { type: 'union', by: 'position' },
  { type: 'union', allow_missing_columns: true },
];

const RULES: JsonObject[] = [
  { rule: 'not_null', columns: ['a', 'b'], code: 'KEY' },
  {
    rule: 'range',
    targets: [
      { column: 'a', min: 0 },
      { column: 'b', max: 9 },
    ],
  },
  { rule: 'missing_percent', column: 'a', must_be: '< 5%', warn: '< 1%' },
  { rule: 'sql', failed_rows: 'SELECT * FROM _validation_df', output: { format: 'json', path: 'bad' } },
];

const WRITES: JsonObject[] = [
  { format: 'parquet', partition_by: ['a'] },
  { format: 'csv', mode: 'append', options: { sep: ';' }, columns: ['a'] },
  { format: 'delta', mode: 'merge', merge_keys: ['a'], merge_condition: 'T.b = S.b' },
  { format: 'delta', replace_where: 'a = {low}' },
];

/** Well-formed graphs with forks, side chains, nested joins and shared nodes. Their columns are not consistent. */
export const randomJobs: fc.Arbitrary<JsonObject> = fc.gen().map((generate) => {
  const pick = <T>(items: readonly T[]): T => items[generate(fc.nat, items.length - 1)] as T;
  const nodes: JsonObject[] = [];
  const add = (values: JsonObject): string => `n${nodes.push({ id: `n${nodes.length + 1}`, ...values })}`;
  const source = (): string => add({ type: 'source', format: 'json', path: `in${nodes.length}.json` });
  const transforms = (input: string, depth: number): string => {
    let last = input;
    for (let count = generate(fc.nat, Math.max(0, 4 - depth)); count > 0; count--) {
      const transform = pick(STEPS);
      const side = (): string =>
        transform.type === 'union' ? source() : transforms(pick([true, false]) ? last : source(), depth + 2);
      last = add({
        ...transform,
        input: last,
        ...(['join', 'concat', 'union'].includes(String(transform.type)) && { with: side() }),
      });
    }
    return last;
  };

  let trunk = transforms(source(), 0);
  const rules = RULES.slice(generate(fc.nat, RULES.length));
  for (const rule of rules) trunk = add({ type: 'rule', input: trunk, ...rule });
  const forks = [trunk];
  for (let count = 1 + generate(fc.nat, 2); count > 0; count--) {
    forks.push(transforms(pick(forks), 1));
    add({ type: 'destination', input: forks.at(-1), path: `out/${count}`, ...pick(WRITES) });
  }
  if (rules.length > 0) add({ type: 'quarantine_invalid', format: 'json', path: 'out/invalid', annotate: 'why' });
  return {
    version: 1,
    name: 'random',
    params: { low: { type: 'integer', default: 1 } },
    on_failure: pick(['fail', 'warn']),
    nodes,
  };
});
