import { describe, expect, it } from 'vitest';
import { analyseColumns } from '../../../core/analysis/columns/analyse';
import { fingerprints } from '../../../core/analysis/columns/fingerprints';
import { readJob } from '../../../core/model/job';
import type { JsonObject } from '../../../core/syntax/json';
import samples from '../../cases/sql.json';
import { chainJob, lastColumns, printColumns, printFinding } from '../../support/columns';

const select = (...columns: string[]): JsonObject => ({ type: 'select', columns });
const filter = (condition: string): JsonObject => ({ type: 'filter', condition });
const sql = (query: string): JsonObject => ({ type: 'sql', query });
const join = (on: string | string[], how = 'inner', second = 'customers'): JsonObject => ({
  type: 'join',
  with: second,
  on,
  how,
});
const FEW = select('id', 'name', 'amount');
const TOTALS = { type: 'group_by', by: ['name'], agg: ['sum(amount) AS total'] };

const columnsAfter = (...transforms: JsonObject[]): string => printColumns(lastColumns(chainJob(transforms)));
const findingsIn = (...transforms: JsonObject[]): string[] =>
  analyseColumns(chainJob(transforms)).findings.map(printFinding);

describe('the columns', () => {
  it.each<[string, ...JsonObject[]]>([
    ['ID int, unit price double, city string, n bigint', select('ID', '`unit price`', 'address.city', 'id * 2L n')],
    ['city string, zip int, sku array<string>', select('address.*', 'items.sku')],
    ['id int, amount double', FEW, select('* EXCEPT (name)')],
    ['a double, b double', select('amount * 2 AS a', 'a + 1 AS b')],
    ['key string, value string', select('explode(attrs)')],
    ['at int, item struct<sku:string,qty:int>', select('posexplode(items) AS (at, item)')],
    ['id int, …', select('id', 'id + 1', 'items[0].qty')],
    ['id int, …', select('id', 'upper(name')],
    ['name string, sum(amount) double, count(1) bigint', { ...TOTALS, agg: ['sum(amount)', 'count(*)'] }],
    ['name string, …', { ...TOTALS, pivot: 'id' }],
    [
      'id bigint, who string, amount double',
      FEW,
      { type: 'cast', columns: { id: 'long' } },
      { type: 'rename', mappings: { NAME: 'who' } },
    ],
    [
      'id int, name string, amount double, a int, b int',
      FEW,
      { type: 'with_column', columns: { a: 'id', b: 'a + 1' } },
    ],
    [
      'id int, s struct<a:struct<b:int,c:string>>',
      select('id'),
      { type: 'struct', column: 's', fields: { 'a.b': 'id', a: { c: "'x'" } } },
    ],
    ['items struct<sku:string,qty:int>', select('items'), { type: 'explode', column: 'items' }],
    ['id int, name string, value', select('id', 'amount AS value'), { type: 'unpivot', columns: ['value'] }],
    ['name string, id int, amount double, id int, tier string', FEW, join(['name'])],
    ['id int, name string, amount double', FEW, join('l.id = r.id', 'anti')],
    ['id int, name string, amount double, …', FEW, join(['id'], 'left', 'unknown')],
    [
      'id int, name string, amount double, tier string',
      FEW,
      { type: 'concat', with: 'customers', allow_missing_columns: true },
    ],
    ['id int, name string, amount double', FEW, { ...select('id'), muted: true }],
    ['id int, name string, amount double', FEW, { ...filter('id > 1'), skip_if_false: '{on}' }],
    ['id int, name string, amount double, …', FEW, { ...select('id'), skip_if_false: '{on}' }],
    ['id int, name string, amount double, …', FEW, { type: 'include', path: 'missing.json' }],
    ['a, b int', { ...select('a', '1 AS b'), input: 'unknown' }],
    ['id int, n bigint', sql('WITH t AS (SELECT id, name FROM _df) SELECT id, count(*) n FROM t GROUP BY ALL')],
    ['id int, sku string', sql('SELECT id, i.sku FROM _df LATERAL VIEW explode(items) v AS i')],
    ['…', sql('SELECT * FROM other')],
  ])('are %s', (expected, ...transforms) => {
    expect(columnsAfter(...transforms)).toBe(expected);
  });

  it('know the step that made them, and their parents', () => {
    const job = chainJob([
      { type: 'with_column', column: 'net', expression: 'amount - `unit price`' },
      { type: 'rename', mappings: { net: 'due' } },
      select('due'),
    ]);
    const [due] = lastColumns(job).columns;
    expect(due?.origin).toMatchObject({ node: { id: 's2' }, path: ['mappings', 'net'] });
    const grandparents = due?.parents[0]?.parents.map(({ name, origin }) => `${origin.node.id}.${name}`);
    expect(grandparents).toEqual(['orders.amount', 'orders.unit price']);
  });

  it('survive cycles and links to nothing', () => {
    const job = readJob({
      nodes: [
        { id: 'a', input: 'b', ...filter('x > 1') },
        { id: 'b', input: 'a', with: 'c', type: 'join' },
      ],
    });
    expect(analyseColumns(job).findings).toEqual([]);
    expect(printColumns(lastColumns(job))).toBe('…');
  });
});

describe('a finding', () => {
  it.each<[string, ...JsonObject[]]>([
    ['unknown-column amout', filter('amout > 1')],
    ['unknown-column town', filter("address.town = 'x'")],
    ['unknown-column first', select('name.first')],
    ['unknown-column quantity', filter('exists(items, i -> i.quantity > 1)')],
    ['unknown-column i', filter('exists(items, i -> i.qty > 1) AND i.qty > 0')],
    ['unknown-column b', select('b + 1 AS a', 'id AS b')],
    ['unknown-column amount', select('id'), select('amount')],
    ['unknown-column amount', TOTALS, filter('amount > 1')],
    ['unknown-column amount', select('id'), join(['id']), filter('amount > 1')],
    ['unknown-column amount', join('l.id = r.amount')],
    ['unknown-column amount', join(['amount'])],
    ['unknown-column amount', join('amount')],
    ['unknown-column nme', select('nme'), select('nme')],
    ['unknown-column nme', { type: 'cast', columns: { nme: 'int' } }],
    ['unknown-column nme?', { type: 'drop', columns: ['nme'] }],
    ['unknown-column nme?', { type: 'rename', mappings: { nme: 'a', name: 'b', b: 'c' } }],
    ['unknown-column nme', { type: 'rule', rule: 'not_null', targets: [{ columns: ['id', 'nme'] }] }],
    ['unknown-column town', { type: 'rule', rule: 'not_null', column: 'address.town' }],
    ['unknown-column adress.city', { type: 'rule', rule: 'not_null', column: 'adress.city' }],
    ['unknown-column address.city', { type: 'sort', columns: ['address.city'] }],
    ['unknown-column nme', { type: 'rule', rule: 'sql', query: 'SELECT count(nme) > 0 FROM _validation_df' }],
    [
      'unknown-column name',
      { type: 'debug', transformations: [select('id AS n'), select('n', 'name')] },
      select('name'),
    ],
    ['unknown-column nme', { type: 'destination', mode: 'merge', merge_condition: 'T.anything = S.nme AND other' }],
    ['unknown-column id', { ...filter('true'), skip_if_false: 'id > {n}' }],
    ['unknown-column nme', sql('SELECT id FROM _df d WHERE EXISTS (SELECT 1 FROM _df e WHERE e.id = d.nme)')],
    ['unknown-column a.b', select('id AS `a.b`'), select('a.b')],
    ['ambiguous-column name', join(['id']), filter("name = 'x'")],
    ['ambiguous-column name', join(['id']), { type: 'sort', columns: ['name'] }],
    ['ambiguous-column id', join('id = 1')],
    ['ambiguous-column name?', join(['id']), join(['name'])],
    ['ambiguous-column id', sql('SELECT id FROM _df a JOIN _df b ON a.id = b.id')],
    ['unknown-function uper?', select('uper(name) AS n')],
    ['sql-syntax AND', filter('amout > 1 AND')],
    ['sql-syntax FROM', sql('SELECT 1, FROM _df')],
    ['sql-syntax <day>', filter('id > <day>')],
    ['sql-syntax STRNG', { type: 'cast', columns: { id: 'STRNG' } }],
  ])('is %s', (expected, ...transforms) => {
    expect(findingsIn(...transforms)).toEqual([expected]);
  });

  it.each<[string, ...JsonObject[]]>([
    ['any letter case', filter("NAME = 'x' AND Address.City = attrs.anything")],
    [
      'a struct’s field in a check',
      { type: 'rule', rule: 'unique', columns: ['id', 'address.city'] },
      { type: 'rule', rule: 'range', min: 0, targets: [{ column: 'Address.Zip' }] },
      { type: 'quality_gate', rules: [{ rule: 'missing_count', column: 'attrs.any', must_be: '= 0' }] },
      { type: 'validate_schema', rules: [{ field: 'address.city', type: 'string' }] },
    ],
    ['a dotted name in a check', select('id', 'id AS `id.x`'), { type: 'rule', rule: 'not_null', column: 'id.x' }],
    ['names that Spark supplies', filter('current_date > current_timestamp AND _metadata.file_size > 0')],
    ['units', filter('date_add(DAY, 1, now()) > now() AND extract(YEAR FROM now()) > 1')],
    [
      'a filter on a column that a select dropped',
      select('id'),
      { type: 'drop', columns: ['id'] },
      filter('amount > id'),
    ],
    [
      'a sort on a column that was renamed',
      { type: 'rename', mappings: { id: 'key' } },
      { type: 'sort', columns: ['id'] },
    ],
    ['an aggregate in a filter after a grouping', TOTALS, filter('max(amount) > total')],
    ['a filter after a select from an unknown source', { ...select('a'), input: 'unknown' }, filter('b > 1')],
    [
      'qualifiers after a join',
      join(['id']),
      filter('r.id > 1'),
      select('l.name', 'r.name AS other', 'r.id', 'l.address.city'),
    ],
    ['one column selected twice', select('id', 'ID'), filter('id > 1'), sql('SELECT id FROM _df')],
    ['a lambda variable named like a side', join(['id']), filter('exists(items, l -> l.qty > 1)')],
    [
      'a column that a skippable step makes',
      { type: 'with_column', column: 'x', expression: '1', skip_if_false: '{on}' },
      select('x', 'y'),
    ],
    ['a muted step', { ...filter('amout >'), muted: true }],
    ['a forbidden column', { type: 'rule', rule: 'schema', forbidden_columns: ['ssn'] }],
    ['a computed name', select('`total_{year}`', 'IDENTIFIER({x})'), select('anything')],
    ['a function in a catalog', select('main.udfs.clean(name) AS n')],
    [
      'aliases in later clauses',
      sql('SELECT name n, sum(amount) s FROM _df GROUP BY n HAVING s > max(id) ORDER BY s, min(id)'),
    ],
    ['a time window', sql("SELECT window.start FROM _df GROUP BY window(now(), '1 day')")],
    ['a table that is not the input', sql('SELECT other FROM _df JOIN rates USING (id)')],
  ])('is not made of %s', (_, ...transforms) => {
    expect(findingsIn(...transforms)).toEqual([]);
  });

  it('offers what could replace the word', () => {
    const { findings } = analyseColumns(
      chainJob([select('id', '`unit price`', 'name'), join(['id']), select('name', 'l.unit')]),
    );
    expect(findings.map(({ message, candidates }) => [message, candidates])).toEqual([
      ['2 columns are named "name" here. Write l.name or r.name.', ['l.name', 'r.name']],
      ['"l" has no column "unit". Its columns are id, unit price, name.', ['id', '`unit price`', 'name']],
    ]);
  });

  it('is left out where Spark is set to read names another way', () => {
    const job = chainJob([select('id AS a', 'id AS A'), select('a')], {
      spark: { configs: { 'spark.sql.caseSensitive': true } },
    });
    expect(analyseColumns(job).findings).toEqual([]);
  });

  it('is made for exactly the columns that Spark finds in each sample', () => {
    const differing = samples.flatMap(({ kind, sql: text, columns }) => {
      if (kind !== 'expression' || !columns || text === 'address.*') return [];
      const { findings } = analyseColumns(chainJob([select('1 AS nothing'), select(text)]));
      const found = [...new Set(findings.map(({ start, end }) => text.slice(start, end)))].sort();
      return String(found) === String(columns) ? [] : [{ text, found }];
    });
    expect(differing).toEqual([]);
  });
});

describe('a schema learned from Spark', () => {
  const transforms = [{ ...filter('a > 1'), input: 'unknown' }, select('a', 's.y', 'c')];
  const columns = [
    { name: 'a', type: 'int' },
    { name: 's', type: 'struct<x:date>' },
  ];
  const learned = new Map([
    ['unknown', { fingerprint: fingerprints(chainJob(transforms)).get('unknown') ?? '', columns }],
  ]);

  it('gives types, and warnings only', () => {
    const job = chainJob(transforms);
    const analysis = analyseColumns(job, undefined, learned);
    expect(analysis.findings.map(printFinding)).toEqual(['unknown-column y?', 'unknown-column c?']);
    expect(printColumns(lastColumns(job, analysis))).toBe('a int, y, c');
  });

  it('is dropped when its node or anything upstream changes, but not for a new label', () => {
    const printOf = (first: JsonObject): string | undefined =>
      fingerprints(chainJob([first, filter('true')])).get('s2');
    expect(printOf({ ...FEW, label: 'Few' })).toBe(printOf(FEW));
    expect(printOf(select('id'))).not.toBe(printOf(FEW));
    const job = chainJob(transforms);
    job.nodes[1]!.values.path = 'lake.other';
    expect(analyseColumns(job, undefined, learned).findings).toEqual([]);
  });

  it('does not make a side of a join unknown', () => {
    const job = chainJob([select('id'), join(['id'], 'left', 'unknown'), select('r.a', 'b')]);
    const joined = {
      fingerprint: fingerprints(job).get('s2') ?? '',
      columns: [{ name: 'id', type: 'int' }, ...columns],
    };
    expect(analyseColumns(job, undefined, new Map([['s2', joined]])).findings.map(printFinding)).toEqual([
      'unknown-column b?',
    ]);
  });
});
