import { expect, test } from 'vitest';
import { parseJob } from '../../core/model/job';
import { asObject } from '../../core/syntax/json';
import { fillForeignSql } from '../../core/codegen/fill-sql';

const filled = (sql: string, dialect: string): string =>
  fillForeignSql(sql, dialect, ({ name }) => name)
    .map((part) => (typeof part === 'string' ? part : `<${part.code.replace(/jg\.database_|\(.*/g, '')}>`))
    .join('');

test.each([
  [
    'postgresql',
    "/* it's {x} */ a = {x} -- isn't\nOR b IN ({{x}})",
    "/* it's {x} */ a = <value> -- isn't\nOR b IN (<value>)",
  ],
  [
    'postgresql',
    String.raw`"it's" = 'C:\' OR b = {x} OR c = 'a''{x}'`,
    String.raw`"it's" = 'C:\' OR b = <value> OR c = 'a''<text>'`,
  ],
  ['postgresql', "$$it's$$ = ${env:X} OR a = {!x}", "$$it's$$ = <value> OR a = {x}"],
  ['mysql', String.raw`a = 'it\'s {x}' OR b = {x} # it's`, String.raw`a = 'it\'s <text>' OR b = <value> # it's`],
  ['sqlserver', "[it's] = {x}", "[it's] = <value>"],
])('in a query for %s, %j knows what is quoted', (dialect, sql, expected) => {
  expect(filled(sql, dialect)).toBe(expected);
});

test.each([
  ['postgresql', '"{x}"'],
  ['postgresql', "E'{x}'"],
  ['postgresql', '$a${x}$a$'],
  ['mysql', String.raw`'\{x}'`],
])('in a query for %s, a value in %s is refused', (dialect, sql) => {
  expect(() => filled(sql, dialect)).toThrow(/single quotes/);
});

test('a map keeps the order in which it is written, whatever its keys', () => {
  const { job } = parseJob('{ "nodes": [{ "columns": { "before": "a", "2025": "b", "7": "c" } }] }');
  expect(Object.keys(asObject(job.nodes[0]?.values.columns))).toEqual(['before', '2025', '7']);
});
