import type { JsonObject } from '../../../core/syntax/json';
import { linked } from '../../support/jobs';
import { flow, SIDE } from '../../support/lint';
import { filter, type DiagnosticCases } from './diagnostic-case';

const VISITS = { ...SIDE, schema: 'id INT, day DATE, site STRING, site_name STRING, views INT, ok BOOLEAN' };
const DAILY = { type: 'group_by', by: ['id', 'day'], agg: ['sum(views) AS views'] };
const total = (agg: string, ...by: string[]): JsonObject => ({ type: 'group_by', by, agg: [`${agg} AS total`] });
const TOTAL = total('sum(qty)', 'name');
const MERGE = { mode: 'merge', merge_keys: ['id'] };

interface Joined {
  /** What makes the right input of the visits. */
  right?: JsonObject[];
  join?: JsonObject;
  then?: JsonObject[];
  source?: JsonObject;
  side?: JsonObject;
  output?: JsonObject;
  beside?: JsonObject[];
}

function joined({ right = [DAILY], join, then = [TOTAL], source, side, output, beside = [] }: Joined): string {
  const second = linked({ ...VISITS, ...side }, ...right.map((node, at) => ({ id: `r${at + 1}`, ...node })));
  const transforms = [{ type: 'join', with: second.at(-1)?.id, on: ['id'], ...join }, ...then];
  return flow({ transforms, source, output, beside: [...second, ...beside] });
}

const ON_ID = '["id"]';
const WIDER = '"on": ["id", "day"]';
const UNDECLARED = { format: 'delta', schema: undefined };

const afterLeftJoin = (condition: string, more: Joined = {}): string =>
  joined({ right: [], join: { how: 'left' }, ...more, then: [...(more.then ?? []), filter(condition)] });

const querying = (query: string): string =>
  flow({ transforms: [{ type: 'sql', inputs: { visits: 'side' }, query }], beside: [VISITS] });

const LEFT_JOINED = 'SELECT o.id FROM _df o LEFT JOIN visits v ON o.id = v.id';

export const JOIN_CASES: DiagnosticCases = {
  'outer-join-where': {
    fires: [
      { text: querying(`${LEFT_JOINED} WHERE o.qty > 0 AND V.site = 'a'`), at: 'V.site' },
      {
        text: querying(
          'WITH a AS (SELECT * FROM (SELECT id FROM _df LEFT OUTER JOIN visits USING (id) WHERE visits.ok)) SELECT * FROM a',
        ),
        at: 'visits.ok',
      },
    ],
    silent: [
      `${LEFT_JOINED} AND v.site = 'a' WHERE o.qty > 0`,
      `${LEFT_JOINED} WHERE v.id IS NULL OR v.views > 0`,
      `${LEFT_JOINED} WHERE EXISTS (SELECT 1 FROM visits v WHERE v.ok)`,
      `${LEFT_JOINED} UNION ALL SELECT v.id FROM visits v WHERE v.ok`,
    ].map(querying),
  },
  'fan-out': {
    fires: [
      { text: joined({}), at: ON_ID, says: 'for each day, and sum(qty) in "s2" counts it', fixedHas: WIDER },
      { text: joined({ source: UNDECLARED, side: UNDECLARED }), at: ON_ID, says: 'each id and day, as "r1" shows' },
      { text: joined({ join: { on: 'l.id = r.id', how: 'left' } }), at: '"l.id = r.id"' },
      ...[
        { type: 'keep_latest', keys: ['id', 'site'], order_by: ['day'] },
        { type: 'drop_duplicates', columns: ['ID', 'site'] },
        { type: 'rule', rule: 'unique', columns: ['id', 'site'] },
        { type: 'check', rules: [{ rule: 'unique', columns: ['id', 'site'] }] },
      ].map((keyed) => ({ text: joined({ right: [keyed] }), at: ON_ID, says: 'for each site' })),
      {
        text: joined({
          right: [filter('ok'), DAILY, filter('views > 0'), { type: 'select', columns: ['id AS visitor', 'views'] }],
          join: { on: 'id = visitor' },
          then: [
            filter("name = 'a'"),
            { type: 'with_column', column: 'net', expression: 'qty * `unit price`' },
            { type: 'rename', mappings: { net: 'revenue' } },
            { type: 'select', columns: ['round(sum(revenue), 2) AS revenue'] },
          ],
        }),
        at: '"id = visitor"',
        says: 'sum(revenue) in "s5"',
      },
      {
        text: joined({ right: [DAILY, { type: 'drop', columns: ['day'] }], then: [], output: MERGE }),
        at: ON_ID,
        says: '"out" gets several rows for one id',
      },
      {
        text: flow({
          transforms: [total('sum(qty)', 'id', 'day'), { type: 'join', with: 'side', on: 'id' }, total('sum(r.views)')],
          beside: [{ ...SIDE, schema: 'id INT, views INT' }],
        }),
        at: '"id"',
        says: 'The left input has a row for each id and day',
      },
    ],
    silent: [
      // The key is matched whole, is not known, or may not be the only one.
      joined({ join: { on: ['id', 'day'] } }),
      joined({ join: { on: 'l.id = r.id AND r.day = l.day' } }),
      joined({ right: [] }),
      joined({ right: [{ type: 'keep_latest', keys: ['site'], order_by: ['day'] }] }),
      joined({ right: [{ type: 'select', columns: ['id', 'site'] }, { type: 'distinct' }] }),
      joined({ right: [{ ...DAILY, muted: true }] }),
      // Something leaves one row for each match.
      joined({ join: { on: 'l.id = r.id AND r.day > l.day' } }),
      joined({ join: { how: 'semi' } }),
      joined({ right: [filter('day = {run_interval_start}'), DAILY] }),
      joined({ right: [DAILY, filter("day = '2026-01-01'")] }),
      joined({ right: [DAILY, filter('views = 1')] }),
      joined({ right: [DAILY, { type: 'keep_latest', keys: ['id'], order_by: ['day'] }] }),
      joined({ right: [DAILY, { type: 'limit', count: 1 }] }),
      joined({ right: [{ type: 'rule', rule: 'unique', columns: ['id'] }, DAILY] }),
      joined({ right: [DAILY, { type: 'rule', rule: 'unique', columns: ['id'] }] }),
      joined({ right: [{ type: 'with_column', column: 'day', expression: 'current_date()' }, DAILY] }),
      joined({ right: [{ type: 'with_column', column: 'day', expression: 'date_from_unix_date(id)' }, DAILY] }),
      joined({ right: [{ ...DAILY, by: ['site', 'site_name'] }], join: { on: 'l.name = r.site' } }),
      joined({ side: { path: 'data/{run_interval_start}' } }),
      // The copies are told apart, removed or not summed.
      joined({ then: [total('sum(views)', 'name')] }),
      joined({ then: [total('sum(qty * views)')] }),
      joined({ then: [total('sum(DISTINCT qty)')] }),
      joined({ then: [total('max(qty)')] }),
      joined({ then: [total('sum(qty) / count(*)')] }),
      joined({ then: [{ type: 'select', columns: ['qty', 'r.day'] }, total('sum(qty)', 'day')] }),
      joined({ then: [filter('r.day = l.day'), TOTAL] }),
      joined({ then: [{ type: 'drop_duplicates', columns: ['id'] }, TOTAL] }),
      joined({ then: [{ type: 'select', columns: ['id', 'qty', 'name'] }, { type: 'distinct' }, TOTAL] }),
      joined({
        then: [{ type: 'with_column', column: 'qty', expression: 'qty / count(*) OVER (PARTITION BY id)' }, TOTAL],
      }),
      joined({ then: [{ type: 'select', columns: ['id', 'r.day'] }], output: { ...MERGE, merge_keys: ['id', 'day'] } }),
      joined({ then: [{ type: 'select', columns: ['id', 'r.day'] }], output: { ...MERGE, sequence_by: 'day' } }),
      joined({ then: [{ type: 'select', columns: ['id', 'views'] }] }),
    ],
  },
  'outer-join-filter': {
    fires: [
      {
        text: afterLeftJoin("r.site = 'a' AND R.views > 1"),
        at: 'r.site',
        says: '"site" is NULL in the left rows that "s1" finds no match for',
        fixedHas: `"input": "side", "condition": "site = 'a' AND views > 1"`,
      },
      ...[
        ['qty > 0 AND ok', 'ok'],
        ['NOT ok OR qty > 0 AND views BETWEEN 1 AND 2', 'ok'],
        ["lower(site) NOT IN ('a', name)", 'site'],
        ['qty < views + 1', 'views'],
      ].map(([condition = '', at = '']) => ({ text: afterLeftJoin(condition), at, fixedHas: '"how": "inner"' })),
      {
        text: afterLeftJoin("place LIKE 'a%'", { then: [{ type: 'rename', mappings: { site: 'place' } }] }),
        at: 'place',
        fixedHas: '"how": "inner"',
      },
      { text: afterLeftJoin('qty > 0', { join: { how: 'right' } }), at: 'qty', fixedHas: '"input": "s2", "with"' },
      { text: afterLeftJoin('ok AND id > 0', { join: { how: 'full' } }), at: 'ok', fixedHas: '"how": "right"' },
      {
        text: afterLeftJoin('r.ok', { join: { how: 'left', on: 'l.day < r.day' }, side: UNDECLARED }),
        at: 'r.ok',
        fixedHas: '"with": "s2"',
      },
    ],
    silent: [
      ...[
        'site IS NULL',
        'site IS NOT NULL',
        'ok IS NOT TRUE',
        "site IS DISTINCT FROM 'a'",
        "NOT site <=> 'a'",
        'coalesce(views, 0) < 5',
        'ok OR qty > 0',
        'ok OR ok IS NULL',
        'ok AND views > 0 OR qty > 0',
        'NOT (ok AND qty > 0)',
        "name IN ('a', site)",
        'CASE WHEN ok THEN false ELSE true END',
        'views NOT IN (SELECT 1)',
        'id > 0 AND qty > 0',
      ].map((condition) => afterLeftJoin(condition)),
      afterLeftJoin('ok', { join: {} }),
      afterLeftJoin('ok', { source: UNDECLARED, side: UNDECLARED }),
      afterLeftJoin('views < 5', { then: [{ type: 'fill_na', value: 0 }] }),
      afterLeftJoin('views < 5', { then: [{ type: 'with_column', column: 'views', expression: 'nvl(views, 0)' }] }),
      afterLeftJoin('ok', { then: [{ type: 'rule', rule: 'not_null', columns: ['ok'] }] }),
      afterLeftJoin('total > 0', { then: [total('count(site)', 'id')] }),
      // The rows with no match go somewhere.
      ...['s2', 's3.rest'].map((input) =>
        afterLeftJoin('ok', {
          then: [{ type: 'checkpoint' }],
          beside: [{ id: 'others', type: 'destination', input, format: 'delta', path: 'lake/others' }],
        }),
      ),
    ],
  },
};
