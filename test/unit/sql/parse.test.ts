import { describe, expect, it } from 'vitest';
import { typeText } from '../../../core/syntax/sql/data-type';
import { splitStatements, tokenize } from '../../../core/syntax/sql/lexer';
import {
  parseSqlExpression,
  parseSqlItem,
  parseSqlQuery,
  parseSqlSchema,
  parseSqlType,
  tablesRead,
  typeFromSpark,
  type Parsed,
} from '../../../core/syntax/sql/parse';
import samples from '../../cases/sql.json';

function blamed(parser: (text: string) => Parsed<unknown>, text: string): [word: string, message: string] | undefined {
  const { problem } = parser(text);
  return problem && [text.slice(problem.start, problem.end), problem.message];
}

describe('the samples that Spark labelled', () => {
  const refused = samples.filter(({ kind, sql }) => (kind === 'query' ? parseSqlQuery : parseSqlItem)(sql).problem);

  it('refuses no valid one', () => {
    expect(refused.filter((sample) => sample.valid)).toEqual([]);
  });

  it('refuses every broken one, but for syntax that other Sparks take', () => {
    const missed = samples.filter((sample) => !sample.valid && !refused.includes(sample));
    expect(missed.map((sample) => sample.sql)).toEqual(['SELECT a FROM t QUALIFY row_number() OVER (ORDER BY a) = 1']);
  });
});

describe('an expression', () => {
  it.each([
    ['amount > 100 AND', 'AND', 'Expected a value after AND.'],
    ['amount >', '>', 'Expected a value after >.'],
    ['a = 1 b = 2', 'b', 'does not expect b after 1'],
    ['a = 1 AND OR b = 2', 'OR', 'Expected a value before OR.'],
    ['a AS b', 'AS', 'No alias'],
    ["name = 'abc", "'abc", 'not closed'],
    ['`unit price > 1', '`unit price > 1', 'backtick'],
    ['preço > 1', 'preço', '`preço`'],
    ['name = ‘abc’', '‘', 'typographic'],
    ['a =\u200B 1', '\u200B', 'invisible'],
    ['a && b', '&&', 'Write AND'],
    ['a IN {ids}', 'IN', 'round brackets'],
    ['a IN [1, 2]', 'IN', 'round brackets'],
    ['CASE WHEN a > THEN 1 END', 'THEN', 'Expected a value before THEN.'],
    ['CASE WHEN a THEN 1', '1', 'Expected END'],
    ['CAST(a AS STRNG)', 'STRNG', 'no type STRNG'],
    ['CAST(a AS VARCHAR)', 'VARCHAR', 'needs a length'],
    ['CAST(a AS DECIMAL(40, 2))', 'DECIMAL(40, 2)', 'at most 38'],
    ["d > DATE '31/01/2026'", "'31/01/2026'", '2026-01-31'],
    ['upper(name))', ')', 'closes nothing'],
    ['col_{n} > 1', '{n}', "IDENTIFIER('col_' || {n})"],
    ['a > {day', '{', 'Braces'],
  ])('%s is refused at %s', (text, word, message) => {
    expect(blamed(parseSqlExpression, text)).toEqual([word, expect.stringContaining(message)]);
  });

  it.each([
    'day >= {day} AND id IN ({{ids}}, 3) AND key = ${env:KEY}',
    "name LIKE '%{part}%' AND code RLIKE '^\\\\p{L}{2}$'",
    'IDENTIFIER({column}) > 1 OR `total_{year}` > 1',
    'ts > now() - INTERVAL {days} DAYS AND d = DATE {day}',
    'day >= <day> AND id IN (<<ids>>) AND qty <2 AND a << 2 > 1',
    'CAST(a AS ARRAY<ARRAY<ARRAY<DATE>>>) IS NULL',
    "payload:store.items[0]::string = 'a'",
    "case = 'open' AND interval > 1 AND end > start AND date - 1 > from",
    'a > ${spark.my.limit}',
    'IDENTIFIER({function})(a) > 1',
    'not > 1 AND NOT not IS NULL',
    'a /* one /* two */ */ > 1 -- why',
  ])('%s passes', (text) => {
    expect(blamed(parseSqlExpression, text)).toBeUndefined();
  });
});

describe('a query', () => {
  it.each([
    ['SELECT a FROM t GROUP a', 'GROUP', 'Expected BY'],
    ['SELECT a, FROM t JOIN u ON a = b', 'FROM', 'Remove the comma'],
    ['SELECT TOP 10 a FROM t', 'TOP', 'LIMIT'],
    ['SELECT * FROM {table}', '{table}', 'IDENTIFIER({table})'],
    ["SELECT a AS 'b' FROM t", "'b'", 'backticks'],
    ['SELECT 1; SELECT 2', 'SELECT', 'Only one query'],
  ])('%s is refused at %s', (text, word, message) => {
    expect(blamed(parseSqlQuery, text)).toEqual([word, expect.stringContaining(message)]);
  });

  it.each([
    'FROM t |> WHERE a > 1 |> WHATEVER',
    'SHOW TABLES',
    'SELECT a AS IDENTIFIER({name}) FROM t',
    "SELECT TRANSFORM(a) USING 'cat' FROM t",
    'SELECT * FROM f(TABLE(t))',
  ])('%s is left to Spark', (text) => expect(parseSqlQuery(text)).toMatchObject({ problem: undefined, whole: false }));

  it('names the tables that it reads', () => {
    const text = `WITH recent AS (SELECT * FROM bronze.orders), orders AS (SELECT * FROM orders)
      SELECT extract(YEAR FROM day), (SELECT max(x) FROM \`my db\`.rates) FROM recent JOIN Bronze.Orders o, range(3)`;
    expect(tablesRead(text)).toEqual({ tables: [['Bronze', 'Orders'], ['orders'], ['my db', 'rates']], certain: true });
    expect(tablesRead('FROM a.b |> JOIN c.d USING (id)')).toEqual({
      tables: [
        ['a', 'b'],
        ['c', 'd'],
      ],
      certain: false,
    });
    expect(tablesRead('SELECT * FROM IDENTIFIER({name})')).toEqual({ tables: [], certain: false });
  });

  it('is split from the next at a semicolon outside quotes and comments', () => {
    const statements = splitStatements("SELECT ';' -- a;\n;; /* ; */ ; SELECT `a;b`\n-- end");
    expect(statements.map(({ text }) => text)).toEqual(["SELECT ';'", 'SELECT `a;b`']);
  });
});

describe('a type', () => {
  it.each([
    ['LONG', 'bigint'],
    ['numeric', 'decimal(10,0)'],
    ['varchar(3)', 'string'],
    ['map<string, array<struct<`a b` integer NOT NULL>>>', 'map<string,array<struct<a b:int>>>'],
  ])('%s is %s', (text, printed) => {
    expect(typeText(parseSqlType(text).tree)).toBe(printed);
    expect(typeText(typeFromSpark(printed))).toBe(printed);
  });

  it('makes a schema, written either way', () => {
    for (const text of ["id INT COMMENT 'key', `a b` DATE", 'id: INT, `a b`: DATE', 'STRUCT<id: INT, `a b`: DATE>']) {
      expect(parseSqlSchema(text)).toMatchObject({ tree: [{ name: 'id' }, { name: 'a b' }], whole: true });
    }
    expect(blamed(parseSqlSchema, 'id INT name STRING')).toEqual(['name', 'Expected a comma, not name.']);
    expect(blamed(parseSqlSchema, 'id, name')).toEqual([',', 'Expected a type, not ,.']);
  });
});

describe('size', () => {
  it.each([
    ...['(', 'f(', 'a[', 'CASE WHEN ', '(SELECT ', 'x -> '].map((piece) => ['', piece]),
    ['a', '::int'],
    ['CAST(a AS ', 'ARRAY<'],
    ['(SELECT * FROM ', '('],
  ])('%s and %s repeated is refused without overflowing the stack', (start, piece) => {
    expect(parseSqlExpression(start + piece.repeat(9_000)).problem?.message).toContain('more than 200 levels');
  });

  it('does not count a long run of operators as nesting', () => {
    expect(parseSqlExpression(`${'NOT '.repeat(9_000)}${'a+1=b OR '.repeat(7_000)}c`).whole).toBe(true);
  });

  it('leaves very long SQL to Spark', () => {
    expect(parseSqlExpression(') '.repeat(60_000))).toMatchObject({ problem: undefined, whole: false });
  });

  it('takes a name that starts with a digit for a name', () => {
    const kinds = tokenize('1st 1e3 1.5BD 2L t.0a').map((token) => token.kind);
    expect(kinds).toEqual(['word', 'number', 'number', 'number', 'word', 'symbol', 'word', 'end']);
  });
});
