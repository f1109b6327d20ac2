import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { jsonDestination, jsonLines, jsonSource, linked, writtenRows } from '../support/jobs';
import { describeInMatrix, python, readRows, runJob, scratchFolder } from '../support/spark';

const CONDITIONS = [
  'code = 7',
  'n <=> code',
  'NOT trim(code) != n + 0',
  'code IN (7, 9)',
  'code IS NOT DISTINCT FROM n',
  'CASE code WHEN 7 THEN true END',
  'nullif(code, n) IS NULL',
  'coalesce(code, 0) > 6',
  'exists(array(code), code -> code = n)',
  'size(CAST(array(n) AS array<int>)) > n - 7 AND code = n',
  'code = 7.0 -- a fraction',
];

const QUERIES = [
  'SELECT a.n FROM t a JOIN t b ON a.code = b.n',
  'SELECT n FROM t WHERE n IN (SELECT code FROM t)',
  'SELECT n FROM t WHERE code IN (SELECT n FROM t)',
  'SELECT n FROM t WHERE (n, n) IN (SELECT n, code FROM t)',
  'SELECT n FROM t UNION SELECT code FROM t WHERE n = 7 ORDER BY 1 LIMIT 5',
  'WITH u AS (SELECT code, array(n), n FROM t) SELECT n FROM ((SELECT * FROM u) INTERSECT SELECT n, array(7), n FROM t)',
  'SELECT n FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.code = a.n)',
  'WITH u AS (SELECT lower(code) AS code, n FROM t) SELECT n FROM u GROUP BY n HAVING max(code) = n',
  "SELECT n FROM t WHERE current_date - INTERVAL 1 DAY > DATE '2020-01-01' AND code = n",
];

describeInMatrix('exact values', (on) => {
  async function run(files: Record<string, unknown[]>, nodes: JsonObject[], options: JsonObject = {}) {
    const folder = scratchFolder(
      Object.fromEntries(Object.entries(files).map(([name, rows]) => [`${name}.json`, jsonLines(rows)])),
    );
    const result = await runJob(folder, { version: 1, nodes: linked(...nodes) }, { on, ...options });
    return { ...result, folder, rows: writtenRows(folder, 'out/main') };
  }

  test('text meets a number only if it spells it exactly', async () => {
    const code = `
      import re
      from jobgraph_runtime import run_query
      run = new_run()
      def rows(code):
          return spark.range(1).selectExpr(f"concat('{code}', repeat('x', int(id))) AS code", "int(id + 7) AS n")
      def outcome(make):
          try:
              return [list(row) for row in make().select("n").collect()]
          except Exception as error:
              return "refused" if re.match(r"(\\[USER_RAISED_EXCEPTION]|In this join) (?=.*code).* is text", str(error)) else str(error)[:600]
      def filtered(df, condition):
          return outcome(lambda: df.filter(run.node("f", input=df).expr("condition", condition)))
      def queried(df, query):
          return outcome(lambda: run_query(run, query, {"t": df}))
      plain, padded, long = rows("7"), rows("007"), rows("12345678901234567891")
      result = {
          **{sql: [filtered(df, sql) for df in (plain, padded)] for sql in args["conditions"]},
          **{sql: [queried(df, sql) for df in (plain, padded)] for sql in args["queries"]},
          "literal": [filtered(plain.selectExpr("n AS code", "n"), f"code IN ('8', '{text}')") for text in ("7", "007")],
          "order": [filtered(df, "code < 12345678901234567892") for df in (padded, long)],
          "using": [queried(padded, f"SELECT n FROM t JOIN (SELECT {key} AS code) u USING (code)") for key in ("'007'", 7)],
          "meant": [filtered(padded, "CAST(code AS INT) = n AND code = '007' AND code > 5")],
          "names": [plain.select(*run.node("s", input=plain).exprs("columns", ["code = n", "code = n AS same"])).columns,
                    run_query(run, "SELECT code = n FROM t", {"t": plain}).columns],
      }
      run.cleanup.run_all()
    `;
    const expected = [...CONDITIONS, ...QUERIES, 'literal', 'order', 'using'].map((sql) => [sql, [[[7]], 'refused']]);
    expect(await python(code, { on, args: { conditions: CONDITIONS, queries: QUERIES } })).toEqual({
      ...Object.fromEntries(expected),
      meant: [[[7]]],
      names: [['(code = n)', 'same'], ['(code = n)']],
    });
  });

  test('in a job, a parameter and a join’s condition are guarded, and plain digits still match', async () => {
    const files = { l: [{ agent: '7' }, { agent: '007' }], r: [{ id: 7 }] };
    const filter = { id: 'one', type: 'filter', condition: 'agent = {agent}' };
    const main = jsonDestination('main');
    const filtered = await run(files, [jsonSource('l'), filter, main], { params: { agent: 7 } });
    expect(filtered.error).toMatchObject({ node: 'one', message: expect.stringMatching(/^agent is text.*"007"/) });
    const join = { id: 'both', type: 'join', input: 'l', with: 'r', on: 'l.agent = r.id' };
    const nodes = [jsonSource('l'), jsonSource('r'), join, main];
    expect((await run(files, nodes)).error?.message).toContain('l.agent is text');
    expect((await run({ ...files, l: [{ agent: '7' }, { agent: '8' }] }, nodes)).rows).toEqual([{ agent: '7', id: 7 }]);
  });

  test('a merge matches text keys exactly, and its conditions neither convert text nor repeat a key', async () => {
    const folder = scratchFolder({
      'old.json': jsonLines([{ id: '007', day: 'a', locked: true }]),
      'new.json': jsonLines([{ id: 7, day: 'a', locked: true }]),
      'moved.json': jsonLines([{ id: '007', day: 'b', locked: true }]),
    });
    const write = async (from: string, values: JsonObject) => {
      const lake = { id: 'lake', type: 'destination', format: 'delta', path: 'lake', ...values };
      return (await runJob(folder, { version: 1, nodes: linked(jsonSource(from), lake) }, { on })).error?.message;
    };
    const merge = { mode: 'merge', merge_keys: ['id'] };
    expect(await write('old', merge)).toBeUndefined();
    expect(await write('new', { replace_where: 'id = 7' })).toContain('id is text and 7 is a number');
    expect(await write('moved', { ...merge, merge_condition: 'NOT T.locked' })).toMatch(/id = 007.*sequence_by/);
    expect(await write('moved', { ...merge, merge_condition: '(T.day = S.day) AND T.locked' })).toBeUndefined();
    expect(await write('new', merge)).toBeUndefined();
    const rows = await readRows('delta', `${folder}/lake`, { on, orderBy: ['id', 'day'] });
    expect(rows.map(({ id, day }) => `${String(id)} ${String(day)}`)).toEqual(['007 a', '007 b', '7 a']);
  });

  test('rules read a fraction in plain digits, whatever its size', async () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
    const numbers = [12345678.9, 0.0005, -1e7, 1e-7, 10, ...fc.sample(finite, { seed: 1, numRuns: 100 })];
    const code = `
      from jobgraph_runtime.checks.rule_column import find_column
      df = spark.range(1).select(F.explode(F.split(F.lit(args), ",")).alias("x")).selectExpr("double(x) AS x")
      column = find_column(df, "x", "rule", "column")
      result = [list(row) for row in df.selectExpr(column.text, column.has_shape("-?[0-9]+")).collect()]
    `;
    const rows = await python<[string, boolean][]>(code, { on, args: numbers.join() });
    expect(rows.slice(0, 5)).toEqual([
      ['12345678.9', false],
      ['0.0005', false],
      ['-10000000.0', true],
      ['0.0000001', false],
      ['10.0', true],
    ]);
    expect(rows.filter(([text]) => !/^-?\d+\.\d+$/.test(text))).toEqual([]);
    expect(rows.map(([text]) => Number(text) + 0)).toEqual(numbers.map((number) => number + 0));
  });

  test('rows that hold maps are told apart by their entries, in any order', async () => {
    const rows = [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: 1 }].map((tags) => ({ tags, deep: [{ tags }] }));
    const result = await run({ in: rows }, [
      jsonSource('in', { schema: 'tags MAP<STRING, INT>, deep ARRAY<STRUCT<tags: MAP<STRING, INT>>>' }),
      { id: 'once', type: 'distinct' },
      { id: 'keyed', type: 'drop_duplicates', columns: ['tags'] },
      { id: 'unique', type: 'rule', rule: 'unique', columns: ['tags', 'deep'] },
      { id: 'sizes', type: 'select', columns: ['size(tags) AS size'] },
      jsonDestination('main'),
    ]);
    expect(result.error).toBeNull();
    expect(result.rows).toEqual([{ size: 1 }, { size: 2 }]);
  });

  test('no part of a secret reaches what is printed, or a column’s name', async () => {
    const [key, password] = ['sk-Live9fQ2xWv7TzPq4LmN8bR5', 'horse-battery-staple-horse'];
    const shown = [
      "'${env:KEY}'",
      "upper('${env:KEY}')",
      "base64('a:${env:KEY}')",
      "concat('Bearer now ', {password})",
    ];
    const result = await run(
      { in: [{ id: 1 }] },
      [
        jsonSource('in'),
        { id: 'keys', type: 'select', columns: shown },
        { id: 'more', type: 'sql', query: "SELECT *, length('${env:KEY}') FROM _df LIMIT ${env:TOP}" },
        { id: 'look', type: 'debug', actions: ['show', 'columns'] },
        jsonDestination('main'),
      ],
      { secrets: { KEY: key, TOP: '1000' }, params: { password } },
    );
    expect(result.error).toBeNull();
    expect(JSON.stringify(result.events) + result.log).not.toMatch(/sk-live|9fq2|horse|YTpzay1MaXZl/i);
    expect(Object.keys(result.rows?.[0] ?? {})).toEqual([
      "'KEY'",
      "upper('KEY')",
      "base64('a:KEY')",
      "concat('Bearer now ', password)",
      "length('KEY')",
    ]);
  });
});
