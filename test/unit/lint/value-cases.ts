import type { JsonObject } from '../../../core/syntax/json';
import { flow, SIDE } from '../../support/lint';
import { filter, output, transforms, type DiagnosticCases } from './diagnostic-case';

const rule = (values: JsonObject): string => transforms({ type: 'rule', ...values });
const range = (bounds: JsonObject): string => rule({ rule: 'range', column: 'qty', ...bounds });
const pattern = (text: string): string => rule({ rule: 'regex', column: 'name', pattern: text });
const where = (condition: string): string => transforms(filter(condition));
const added = (expression: string): string => transforms({ type: 'with_column', column: 'x', expression });
const group = (...agg: string[]): JsonObject => ({ type: 'group_by', by: ['id'], agg });
const grouped = (...agg: string[]): string => transforms(group(...agg));
const query = (text: string): string => transforms({ type: 'sql', query: text });
const merged = (condition: string): string => output({ mode: 'merge', merge_keys: ['id'], merge_condition: condition });

const HISTORY = { mode: 'history', merge_keys: ['id'], sequence_by: 'day' };
const VALID_TO = { type: 'with_column', column: 'valid_to', expression: 'day' };

const joined = (schema: string): string =>
  flow({ transforms: [{ type: 'join', with: 'side', on: ['id'] }], beside: [{ ...SIDE, schema }] });

const quarantined = (onFailure: string, type: string): string =>
  flow({
    top: { on_failure: onFailure },
    transforms: [{ type: 'rule', rule: 'sql', failed_rows: 'SELECT * FROM _validation_df' }],
    beside: [{ id: 'kept', type, format: 'json', path: 'kept' }],
  });

export const VALUE_CASES: DiagnosticCases = {
  'unknown-diagnostic': {
    fires: [
      { text: flow({ top: { lint: { ignore: ['debug_node'] } } }), at: '"debug_node"', fixedHas: '"debug-node"' },
    ],
    silent: [flow({ transforms: [{ type: 'debug' }], top: { lint: { ignore: ['debug-node', 'unknown-column'] } } })],
  },
  'invalid-bounds': {
    fires: [
      { text: range({ min: 9, max: 1 }), at: '1', fixedHas: '"min": 1, "max": 9' },
      { text: range({ min: '10', max: 9 }), at: '9', fixedHas: '"min": 9' },
      { text: range({ min: '2026-02-01', max: '2026-01-31' }), at: '"2026-01-31"', fixedHas: '"max": "2026-02-01"' },
      { text: range({ min: 9, targets: [{ max: 1 }] }), at: '1', fixedHas: '"max": 9' },
      { text: range({ max: '1,000' }), at: '"1,000"', says: '1000 or 1', fixedHas: '"max": 1000' },
      { text: range({ max: 'R$ 1.234,5' }), at: '"R$ 1.234,5"', fixedHas: '"max": 1234.5' },
      { text: rule({ rule: 'row_count', min: '1 000' }), at: '"1 000"', fixedHas: '"min": 1000' },
      {
        text: rule({ rule: 'avg', column: 'qty', must_be: 'between 90 and 10' }),
        at: '"between 90 and 10"',
        fixedHas: 'between 10 and 90',
      },
    ],
    silent: [
      range({ min: 9, max: '10' }),
      range({ min: 1, max: 1 }),
      range({ min: 'a', max: 'm' }),
      range({ min: '2026-01-31 12:00', max: '2026-02-01' }),
      rule({ rule: 'freshness', column: 'day', must_be: 'between 30m and 2h' }),
    ],
  },
  'invalid-pattern': {
    fires: [
      { text: pattern('^(paid'), at: '(', says: 'never closed', fixedHas: String.raw`^\\(paid` },
      { text: pattern('a[0-9'), at: '[', fixedHas: String.raw`a\\[0-9` },
      { text: pattern('*.csv'), at: '*', says: 'repeats nothing', fixedHas: String.raw`\\*.csv` },
      { text: where("name RLIKE 'a)'"), at: ')', fixedHas: String.raw`a\\\\)` },
      { text: added("split(name, '+')"), at: '+', fixedHas: String.raw`\\\\+` },
    ],
    silent: [
      ...['[(]', '[]a]+', '[a-z&&[^b]]{2,}', String.raw`\(\p{L}++\Q)[\E`, '(?i)(?<n>a|)b*?', '(?x) a # (', 'a]}'].map(
        pattern,
      ),
      where("name RLIKE '(' || 'a)' AND name LIKE '(%'"),
    ],
  },
  'misplaced-function': {
    fires: [
      { text: added('qty / sum(qty)'), at: 'sum', fixedHas: 'sum(qty) OVER ()' },
      { text: added('row_number()'), at: 'row_number', says: 'needs a window' },
      { text: where('row_number() OVER (ORDER BY id) = 1'), at: 'row_number', says: 'Make it a column' },
      { text: where('qty > avg(qty)'), at: 'avg', says: 'Group by' },
      { text: query('SELECT id FROM _df WHERE count(*) > 1 GROUP BY id'), at: 'count', says: 'HAVING' },
    ],
    silent: [
      added('sum(qty) OVER (PARTITION BY id) + greatest(id, qty)'),
      where('qty > (SELECT avg(n) FROM sales.limits)'),
      transforms(group('sum(qty) AS total'), filter('sum(qty) > 1')),
      query('SELECT id, rank() OVER (ORDER BY sum(qty)) AS r FROM _df GROUP BY id HAVING count(*) > 1'),
    ],
  },
  'not-aggregated': {
    fires: [
      { text: grouped('count(*) AS n', 'name'), at: 'name', fixedHas: '["id", "name"]' },
      { text: grouped('qty * 2 AS twice'), at: 'qty', fixedHas: '["id", "qty"]' },
      { text: grouped('qty'), at: 'qty' },
      { text: transforms({ type: 'select', columns: ['name', 'sum(qty) AS n'] }), at: 'name', says: 'use Group by' },
    ],
    silent: [
      grouped('sum(qty) + id AS a', 'a * 2 AS b', "'x' AS c", 'current_date AS d'),
      grouped('transform(collect_list(qty), q -> q + 1) AS a', 'stats.median(qty) AS b'),
      transforms({ type: 'select', columns: ['name', 'sum(qty) OVER () AS n'] }),
    ],
  },
  'duplicate-aggregate': {
    fires: [
      { text: grouped('sum(qty) AS total', 'max(qty) AS Total'), at: 'Total', fixedHas: 'AS total_2' },
      { text: grouped('count(*) AS id'), at: 'id', fixedHas: 'AS id_2' },
      { text: grouped('sum(qty)', 'sum(qty)'), at: '"sum(qty)"', fixedHas: '["sum(qty)"]' },
    ],
    silent: [grouped('sum(qty) AS qty', 'max(qty)', 'min(qty)')],
  },
  'qualify-clause': {
    fires: [{ text: query('SELECT * FROM _df QUALIFY row_number() OVER (ORDER BY id) = 1'), at: 'QUALIFY' }],
    silent: [query("SELECT id AS qualify, 'qualify' AS word FROM _df ORDER BY qualify")],
  },
  'unknown-view': {
    fires: [
      { text: query('SELECT * FROM df'), at: 'df', fixedHas: 'FROM _df' },
      { text: query('SELECT * FROM src'), at: 'src', severity: 'warning', fixedHas: 'FROM _df' },
      {
        text: transforms({ type: 'sql', inputs: { rates: 'src' }, query: 'SELECT 1 FROM _df, ratse' }),
        at: 'ratse',
        severity: 'warning',
        fixedHas: '_df, rates',
      },
      { text: rule({ rule: 'sql', query: 'SELECT count(*) FROM _df' }), at: '_df', fixedHas: 'FROM _validation_df' },
    ],
    silent: [
      query('WITH df AS (SELECT 1 AS id) SELECT * FROM df'),
      query('SELECT * FROM _df JOIN df USING (id)'),
      query('SELECT * FROM orders'),
      transforms({ type: 'sql', inputs: { df: 'src' }, query: 'SELECT * FROM df' }),
    ],
  },
  'merge-condition-order': {
    fires: ['S.qty > T.qty', 'T.day = S.day AND t.name <> s.name'].map((condition) => ({
      text: merged(condition),
      at: `"${condition}"`,
      says: 'sequence_by',
      fixedHas: condition.includes('AND') ? undefined : '"sequence_by": "qty"',
    })),
    silent: [merged("T.day = S.day AND T.day >= DATE '2026-01-01'")],
  },
  'keyed-columns': {
    fires: [
      { text: output({ ...HISTORY, sequence_by: 'name' }), at: '"name"', says: 'Cast it' },
      { text: flow({ transforms: [VALID_TO], output: HISTORY }), at: '"merge_keys"', says: 'valid_to' },
    ],
    silent: [flow({ transforms: [VALID_TO], output: { ...HISTORY, columns: ['id', 'day'] } })],
  },
  'unmarked-rows': {
    fires: [
      { text: quarantined('warn', 'quarantine_valid'), at: '"SELECT * FROM _validation_df"', says: 'expression' },
    ],
    silent: [quarantined('fail', 'quarantine_valid'), quarantined('warn', 'report')],
  },
  'text-meets-number': {
    fires: [
      { text: where('name = 7'), at: '7', says: 'name is text', fixedHas: "name = '7'" },
      { text: where('qty + 1 <> trim(name)'), at: 'qty + 1', fixedHas: 'CAST(qty + 1 AS STRING) <> trim(name)' },
      { text: where('name NOT IN (7, 8)'), at: '7, 8', fixedHas: "('7', '8')" },
      { text: where("id = '007'"), at: 'id', fixedHas: 'CAST(id AS STRING)' },
      { text: added("CASE name WHEN 1 THEN 'a' END"), at: '1', fixedHas: "WHEN '1'" },
      {
        text: flow({ transforms: [filter('name = {n}')], top: { params: { n: { default: 7 } } } }),
        at: '{n}',
        fixedHas: 'CAST({n} AS STRING)',
      },
      { text: joined('id STRING'), at: '"id"', says: 'text on the right', fixedHas: '"id": "string"' },
    ],
    silent: [where("id = '7' AND name > 5 AND int(name) = 7 AND day = '2026-01-01'"), joined('id BIGINT')],
  },
};
