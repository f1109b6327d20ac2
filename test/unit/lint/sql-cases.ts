import type { JsonObject } from '../../../core/syntax/json';
import { flow, SIDE } from '../../support/lint';
import { CHECKPOINT, COLLECT, filter, NOT_NULL, transforms, type DiagnosticCases } from './diagnostic-case';

const declared = (names: string[], ...list: JsonObject[]): string =>
  flow({ transforms: list, top: { params: Object.fromEntries(names.map((name) => [name, {}])) } });
const withDay = (...list: JsonObject[]): string => declared(['since'], ...list);
const afterCollect = (...list: JsonObject[]): string => transforms(CHECKPOINT, COLLECT, ...list);
const joined = (condition: string): string =>
  flow({
    transforms: [
      { type: 'join', with: 'side', on: 'l.id = r.id' },
      filter(condition),
      { type: 'select', columns: ['qty'] },
    ],
    beside: [SIDE],
  });
const french = (step: JsonObject): string =>
  flow({
    source: { schema: '`N° commande` INT, `Quantité` INT, `Prix (€)` DOUBLE, Statut STRING, `net-total` INT' },
    transforms: [step],
  });
const computed = (expression: string): string => transforms({ type: 'with_column', column: 'made', expression });
const readAs = (options: JsonObject): string => flow({ source: { options } });
const pattern = (text: string): JsonObject => ({ type: 'rule', rule: 'regex', column: 'name', pattern: text });

export const SQL_CASES: DiagnosticCases = {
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
          transforms: [{ type: 'sort', columns: ['day_{since}'] }],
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
          transforms: [CHECKPOINT, COLLECT, NOT_NULL],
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
        text: transforms(filter('day > {since}')),
        at: '{since}',
        fixedHas: '"name": "test",\n  "params": {\n    "since": {}',
      },
      { text: withDay(filter('day > {sinse}')), at: '{sinse}', fixedHas: 'day > {since}' },
      { text: afterCollect(filter('id IN ({ids})')), at: '{ids}', fixedHas: '({{ids}})' },
    ],
    silent: [transforms(pattern('^\\p{L}{2}a{1,3}{!literal}')), flow({ source: { path: 'data/{a,b}/${env:DAY}' } })],
  },
  'unused-param': {
    fires: [{ text: withDay(), at: '"since"', fixedHas: '"params": {' }],
    silent: [withDay({ ...filter('day > {since}'), muted: true })],
  },
  'unpublished-variable': {
    fires: [
      { text: afterCollect(filter('id IN ({{idz}})')), at: '{{idz}}', fixedHas: '({{ids}})' },
      { text: transforms(filter('id IN ({{ids}})'), CHECKPOINT, COLLECT), at: '{{ids}}', says: 'comes later' },
      { text: transforms({ ...COLLECT, muted: true }, filter('id IN ({{ids}})')), at: '{{ids}}', says: 'is muted' },
      { text: withDay(filter('day > {{since}}')), at: '{{since}}', fixedHas: 'day > {since}' },
    ],
    silent: [
      flow({
        transforms: [CHECKPOINT, COLLECT, { type: 'join', with: 'few', on: ['id'], how: 'semi' }],
        beside: [SIDE, { id: 'few', input: 'side', ...filter('id IN ({{ids}})') }],
      }),
    ],
  },
  'sql-syntax': {
    fires: [
      { text: transforms(filter('name = "a\\"b"\n\tAND AND id > 1')), at: 'AND' },
      { text: transforms(filter('name = ‘a’')), at: '‘', says: 'quote' },
      { text: transforms(filter('qty > 4,5')), at: ',', says: 'decimal point' },
      { text: transforms(filter('[unit price] > 1')), at: '[unit price]', fixedHas: '"`unit price` > 1"' },
      { text: french(filter('N° commande > 1')), at: 'N° commande', fixedHas: '`N° commande` > 1' },
      {
        text: french(filter("quantité * Prix (€) > 1 AND 'Prix (€)' != Statut")),
        at: 'quantité',
        fixedHas: "`Quantité` * `Prix (€)` > 1 AND 'Prix (€)' != Statut",
      },
    ],
    silent: [withDay(filter("day > {since} AND name LIKE '%{since}%' -- why"))],
  },
  'unknown-column': {
    fires: [
      { text: flow({ output: { format: 'iceberg', partition_by: ['days(dya)'] } }), at: 'dya', fixedHas: 'days(day)' },
      { text: transforms(filter('name = "é\\n" AND qtty > 1')), at: 'qtty', fixedHas: 'AND qty > 1' },
      { text: transforms(filter('unit_price > 1')), at: 'unit_price', fixedHas: '`unit price` > 1' },
      { text: transforms({ type: 'select', columns: ['unit price'] }), at: 'unit price', fixedHas: '["`unit price`"]' },
      { text: transforms({ type: 'sort', columns: ['month(day)'] }), at: 'month(day)', says: 'Add column' },
      { text: french(filter('net-total > 1')), at: 'net-total', fixedHas: '`net-total` > 1' },
      { text: transforms({ type: 'cast', columns: { nmae: 'int' } }), at: 'nmae', fixedHas: '{ "name": "int" }' },
    ],
    silent: [
      flow({ source: { schema: undefined }, transforms: [filter('anything > 1')] }),
      transforms(filter('QTY > 1 AND address.city IS NULL')),
    ],
  },
  'ambiguous-column': {
    fires: [{ text: joined("name = 'a'"), at: 'name', fixedHas: "l.name = 'a'" }],
    silent: [joined("r.name = 'a' AND qty > 1")],
  },
  'column-clash': {
    fires: [
      {
        text: transforms({ type: 'with_column', column: 'address_city', expression: '1' }, { type: 'flatten' }),
        at: '"flatten"',
        says: '"address" and "address_city"',
        fixedHas: '"separator": "__"',
      },
      {
        text: transforms({ type: 'with_column', column: 'Unit-Price', expression: '1' }, { type: 'clean_names' }),
        at: '"clean_names"',
        says: '"unit_price"',
        fixedHas: '"on_clash": "number"',
      },
    ],
    silent: [
      transforms({ type: 'flatten' }, { type: 'clean_names' }, filter('unit_price > 1 AND address_city IS NULL')),
    ],
  },
  'quoted-column': {
    fires: [
      { text: transforms(filter('"unit price" IS NOT NULL')), at: '\\"unit price\\"', fixedHas: '`unit price` IS NOT' },
      { text: transforms(filter("'name' NOT IN ('a', 'b')")), at: "'name'", fixedHas: '"name NOT IN' },
      { text: computed("qty * 'unit price'"), at: "'unit price'", fixedHas: 'qty * `unit price`' },
      {
        text: flow({ source: { schema: undefined }, transforms: [{ type: 'group_by', agg: ['sum("Qty") AS total'] }] }),
        at: '\\"Qty\\"',
        fixedHas: 'sum(Qty)',
      },
      { text: computed('upper("name")'), at: '\\"name\\"', severity: 'warning', fixedHas: 'upper(name)' },
    ],
    silent: [
      transforms(filter('name != "name" AND "open" = name AND \'qty\' IN (name, address.city) AND name IN ("a", "b")')),
      computed('named_struct("id", id, \'qty\', 1)'),
      computed('CASE WHEN id > 1 THEN "qty" ELSE map(name, 1)["day"] END'),
      computed("'name'"),
      transforms({ type: 'group_by', agg: ['max("Y") AS has_orders'] }),
      transforms(filter('"open" IS DISTINCT FROM name OR "Acme Ltd" LIKE \'%\' || name || \'%\'')),
      transforms(filter('"open" IN ("shut", name) OR "m" BETWEEN "a" AND name')),
      flow({
        transforms: [filter('"unit price" > 0')],
        top: { spark: { configs: { 'spark.sql.ansi.doubleQuotedIdentifiers': true } } },
      }),
      withDay(filter("'qty' = {since} OR \"qty\" = '{since}' OR qty > 1")),
    ],
  },
  'null-comparison': {
    fires: [
      { text: transforms(filter('name != NULL')), at: '!= NULL', fixedHas: 'name IS NOT NULL' },
      { text: computed('if(qty=null, 0, qty)'), at: '=null', fixedHas: 'if(qty IS NULL, 0' },
    ],
    silent: [
      transforms(filter("name <=> NULL OR name = 'a = NULL' OR qty = nullif(id, 0) -- id = NULL")),
      transforms({ type: 'sql', query: 'FROM _df |> SET name = NULL' }),
    ],
  },
  'date-pattern': {
    fires: [
      ...[
        ['dd/mm/yyyy', 'dd/MM/yyyy'],
        ['mm/dd/yy', 'MM/dd/yy'],
        ['yyyymmdd', 'yyyyMMdd'],
        ['DD/MM/YYYY', 'dd/MM/yyyy'],
        ['YYYY-MM-DD HH24:MI:SS', 'yyyy-MM-dd HH:mm:ss'],
        ['YYYYMMDDHH24MISS', 'yyyyMMddHHmmss'],
        ['HHMMSS', 'HHmmss'],
        ['yyyymmddHHMMSS', 'yyyyMMddHHmmss'],
        ['dd.mm.yyyy hh:mm', 'dd.MM.yyyy HH:mm'],
        ["yyyy-MM-dd'T'HH:MM:ss", "yyyy-MM-dd'T'HH:mm:ss"],
      ].map(([at = '', right]) => ({ text: readAs({ timestampFormat: at }), at, fixedHas: `"${right}"` })),
      { text: computed("date_format(date_add(day, 1), 'yyyy-mm')"), at: 'yyyy-mm', fixedHas: "'yyyy-MM')" },
      { text: computed("try_to_timestamp(name, 'DD/MM/yyyy')"), at: 'DD/MM/yyyy', fixedHas: "'dd/MM/yyyy'" },
    ],
    silent: [
      ...[
        'yyyyMMddHHmmss',
        'yyyy-DDD',
        'YYYY-ww',
        'yyyyMMddmmss',
        'mm:ss.SS',
        'M/d/yy hh:mm a',
        'a hh:mm',
        'dd MMM yyyy',
        "d 'DD/MM' y",
      ].map((timestampFormat) => readAs({ timestampFormat })),
      computed("date_format(day, 'hh:mm')"),
      flow({ output: { format: 'csv', options: { timestampFormat: 'hh:mm' } } }),
      computed("to_date(replace(name, 'x', 'dd/mm'), 'dd/MM/yyyy')"),
    ],
  },
  'unknown-function': {
    fires: [{ text: transforms(filter("uper(name) = 'A'")), at: 'uper', fixedHas: 'upper(name)' }],
    silent: [transforms(filter("UPPER(name) = 'A'"))],
  },
};
