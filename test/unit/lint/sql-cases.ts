import type { JsonObject } from '../../../core/job/json';
import { flow, SIDE } from '../../support/lint';
import { CHECKPOINT, COLLECT, filter, NOT_NULL, steps, type RuleCases } from './rule-case';

const declared = (names: string[], ...list: JsonObject[]): string =>
  flow({ steps: list, top: { params: Object.fromEntries(names.map((name) => [name, {}])) } });
const withDay = (...list: JsonObject[]): string => declared(['since'], ...list);
const afterCollect = (...list: JsonObject[]): string => steps(CHECKPOINT, COLLECT, ...list);
const joined = (condition: string): string =>
  flow({
    steps: [{ type: 'join', with: 'side', on: 'l.id = r.id' }, filter(condition), { type: 'select', columns: ['qty'] }],
    beside: [SIDE],
  });
const pattern = (text: string): JsonObject => ({ type: 'rule', rule: 'regex', column: 'name', pattern: text });

export const SQL_CASES: RuleCases = {
  'placeholder-spelling': {
    fires: [
      { text: withDay(filter('day >= <since>')), at: '<since>', fixedHas: 'day >= {since}' },
      { text: withDay(filter("day = '<since>'")), at: '<since>', fixedHas: "'{since}'" },
      {
        text: withDay(filter("name = 'from <since> on'")),
        at: '<since>',
        severity: 'warning',
        fixedHas: 'from {since} on',
      },
      { text: withDay(filter('day >= ${since}')), at: '${since}', fixedHas: 'day >= {since}' },
      { text: afterCollect(filter('id IN (<<ids>>)')), at: '<<ids>>', fixedHas: 'IN ({{ids}})' },
      { text: afterCollect(filter('id IN (<ids>)')), at: '<ids>', fixedHas: 'IN ({{ids}})' },
      { text: afterCollect(filter('id IN ({{ ids }})')), at: '{{ ids }}', fixedHas: 'IN ({{ids}})' },
      {
        text: flow({ top: { params: { since: {} } }, output: { path: 'out/<since>' } }),
        at: '<since>',
        fixedHas: 'out/{since}',
      },
    ],
    silent: [
      declared(
        ['date', 'id'],
        filter('qty << 2 > {id} AND cast(NULL AS array<date>) IS NULL AND day > {date} AND qty <id> false'),
      ),
      declared(['year'], pattern('(?<year>\\d{4})\\k<year>{year}')),
      declared(['year'], filter("name RLIKE '(?<year>.)' OR name = '${year}' OR name = '<b>'")),
    ],
  },
  'misplaced-placeholder': {
    fires: [
      {
        text: flow({
          top: { params: { since: {} } },
          source: { schema: undefined },
          steps: [{ type: 'sort', columns: ['{since}'] }],
        }),
        at: '{since}',
        says: 'IDENTIFIER',
        severity: 'warning',
      },
      {
        text: withDay({ type: 'with_column', column: 'from_{since}', expression: '1' }),
        at: '{since}',
        severity: 'warning',
      },
      {
        text: flow({
          steps: [CHECKPOINT, COLLECT, NOT_NULL],
          beside: [{ id: 'r', type: 'report', format: 'json', path: 'out/{{ids}}' }],
        }),
        at: '{{ids}}',
      },
    ],
    silent: [
      withDay(
        { ...filter('day > {since}'), label: 'After {since}', comment: 'See {since}.' },
        { type: 'rename', mappings: { id: '{id}' } },
      ),
    ],
  },
  'undeclared-param': {
    fires: [
      {
        text: steps(filter('day > {since}')),
        at: '{since}',
        fixedHas: '"name": "test",\n  "params": {\n    "since": {}',
      },
      { text: withDay(filter('day > {sinse}')), at: '{sinse}', fixedHas: 'day > {since}' },
      { text: afterCollect(filter('id IN ({ids})')), at: '{ids}', fixedHas: '({{ids}})' },
    ],
    silent: [steps(pattern('^\\p{L}{2}a{1,3}{!literal}')), flow({ source: { path: 'data/{a,b}/${env:DAY}' } })],
  },
  'unused-param': {
    fires: [{ text: withDay(), at: '"since"', fixedHas: '"params": {' }],
    silent: [withDay({ ...filter('day > {since}'), muted: true })],
  },
  'unpublished-variable': {
    fires: [
      { text: afterCollect(filter('id IN ({{idz}})')), at: '{{idz}}', fixedHas: '({{ids}})' },
      { text: steps(filter('id IN ({{ids}})'), CHECKPOINT, COLLECT), at: '{{ids}}', says: 'comes later' },
      { text: steps({ ...COLLECT, muted: true }, filter('id IN ({{ids}})')), at: '{{ids}}', says: 'is muted' },
      { text: withDay(filter('day > {{since}}')), at: '{{since}}', fixedHas: 'day > {since}' },
    ],
    silent: [
      flow({
        steps: [CHECKPOINT, COLLECT, { type: 'join', with: 'few', on: ['id'], how: 'semi' }],
        beside: [SIDE, { id: 'few', input: 'side', ...filter('id IN ({{ids}})') }],
      }),
    ],
  },
  'sql-syntax': {
    fires: [
      { text: steps(filter('name = "a\\"b"\n\tAND AND id > 1')), at: 'AND' },
      { text: steps(filter('name = ‘a’')), at: '‘', says: 'quote' },
    ],
    silent: [withDay(filter("day > {since} AND name LIKE '%{since}%' -- why"))],
  },
  'unknown-column': {
    fires: [
      { text: steps(filter('name = "é\\n" AND qtty > 1')), at: 'qtty', fixedHas: 'AND qty > 1' },
      { text: steps(filter('unit_price > 1')), at: 'unit_price', fixedHas: '`unit price` > 1' },
      { text: steps({ type: 'cast', columns: { nmae: 'int' } }), at: 'nmae', fixedHas: '{ "name": "int" }' },
    ],
    silent: [
      flow({ source: { schema: undefined }, steps: [filter('anything > 1')] }),
      steps(filter('QTY > 1 AND address.city IS NULL')),
    ],
  },
  'ambiguous-column': {
    fires: [{ text: joined("name = 'a'"), at: 'name', fixedHas: "l.name = 'a'" }],
    silent: [joined("r.name = 'a' AND qty > 1")],
  },
  'unknown-function': {
    fires: [{ text: steps(filter("uper(name) = 'A'")), at: 'uper', fixedHas: 'upper(name)' }],
    silent: [steps(filter("UPPER(name) = 'A'"))],
  },
};
