import { expect, test } from 'vitest';
import { Graph } from '../../core/model/graph';
import { readJob } from '../../core/model/job';
import type { Json, JsonObject } from '../../core/syntax/json';
import { cellCondition, rowCondition } from '../../core/trace/cell-conditions';
import { conjuncts } from '../../core/syntax/sql/condition-text';
import { MARK, markedQuery, overlookingMark, soleCondition } from '../../core/trace/sql';
import { countAt, readTrace, traceSummary } from '../../core/trace/trace';
import { jsonDestination, jsonSource, linked } from '../support/jobs';

test.each([
  ['a > 1 AND b BETWEEN 1 AND 2 and c', ['a > 1', 'b BETWEEN 1 AND 2', 'c']],
  ["(a OR b) AND c = 'x AND y'", ['(a OR b)', "c = 'x AND y'"]],
  ['CASE WHEN a AND b THEN c END AND d IN ({{ids}})', ['CASE WHEN a AND b THEN c END', 'd IN ({{ids}})']],
  ['a AND b OR c', ['a AND b OR c']],
])('the parts of %s', (condition, parts) => expect(conjuncts(condition)).toEqual(parts));

test.each([
  ['hash(a, *) * (2 * b)', `hash(a, * EXCEPT (${MARK})) * (2 * b)`],
  ['struct(* EXCEPT (a))', `struct(* EXCEPT (${MARK}, a))`],
  ["count(*) + size(array(l.*, '(*)'))", "count(*) + size(array(l.*, '(*)'))"],
  ['*', '*'],
])('%s overlooks the mark', (sql, rewritten) => expect(overlookingMark(sql)).toBe(rewritten));

test.each([
  'SELECT DISTINCT a FROM t',
  'SELECT a FROM t UNION SELECT a FROM u',
  'SELECT a FROM t EXCEPT TABLE u',
  'WITH t AS (SELECT 1 AS a) SELECT a FROM t',
  'SELECT a FROM t WHERE a IN (SELECT * FROM u)',
  'SELECT hash(*) FROM t',
  'SELECT * FROM t NATURAL JOIN t',
  'SELECT * FROM t JOIN u ORDER BY 3',
  'SELECT *, count(*) FROM t GROUP BY ALL',
  'SELECT * FROM t PIVOT (sum(b) FOR a IN (1))',
  'SELECT x FROM t AS renamed(x, y)',
])('a mark could change the rows of %s, so it gets none', (query) => {
  expect(markedQuery(query, ['t', 'u'])).toBeUndefined();
});

test('only the views whose rows a query gives carry a mark', () => {
  const carried = (query: string) => markedQuery(query, ['t', 'u', 'unused'])?.carried;
  expect(carried('SELECT * FROM U x JOIN t USING (a) ORDER BY a LIMIT 3')).toEqual([1, 0]);
  expect(carried('SELECT a FROM t LEFT ANTI JOIN u USING (a)')).toEqual([0]);
});

test('a query’s WHERE is blamed only where nothing else can drop a row', () => {
  expect(soleCondition('SELECT a FROM t WHERE a > 1;')?.trim()).toBe('a > 1');
  const others = ['a FROM t JOIN u USING (a) WHERE a > 1', 'a FROM t WHERE a > 1 LIMIT 2', 'max(a) FROM t WHERE a > 1'];
  expect(others.map((query) => soleCondition(`SELECT ${query}`))).toEqual([undefined, undefined, undefined]);
});

test('a cell’s value stays a value in its condition', () => {
  const text = { name: 'a`b', type: 'string' };
  expect(cellCondition(text, "x' OR '\\${y}")).toBe("`a``b` = 'x\\' OR \\'\\\\\\u0024{y}'");
  const columns = [text, { name: 'k', type: 'int' }, { name: 'K', type: 'int' }, { name: 'all', type: 'array<int>' }];
  expect(rowCondition(columns, [null, 1, 2, [3]])).toBe('`a``b` IS NULL');
});

function read(nodes: JsonObject[], reports: Record<string, Json>) {
  const graph = new Graph(readJob({ nodes }).nodes);
  return readTrace(graph, { where: '', from: undefined, nodes: graph.order }, new Map(Object.entries(reports)));
}

test('doubt flows down with the rows, and not through what is only looked up', () => {
  const found = (cause: string, rows: number) => ({ outputs: [rows], findings: [{ cause, rows: 2, columns: ['id'] }] });
  const steps = read(
    [
      ...linked(
        jsonSource('in'),
        { id: 'guess', type: 'python' },
        { id: 'gone', type: 'python' },
        jsonDestination('far'),
      ),
      { id: 'known', type: 'join', input: 'in', with: 'gone', how: 'semi', on: ['id'] },
      jsonDestination('near', { input: 'known' }),
      jsonDestination('maybe', { input: 'guess' }),
    ],
    {
      in: { outputs: [2], findings: [] },
      guess: found('inferred', 2),
      gone: found('lost', 0),
      known: { outputs: [1], findings: [] },
    },
  );
  expect(traceSummary(steps)).toBe('Traced 2 rows of in: far gets ?, near gets 1, maybe gets ≈2.');
  expect(countAt(steps, 'gone')?.rows).toBeNull();
});
