import { expect, test } from 'vitest';
import { z } from 'zod';
import { compareRows } from '../../core/job-tests/compare-rows';
import { junitXml } from '../../core/job-tests/junit';
import { parseTests, testFile, testIds } from '../../core/job-tests/test-file';

const table = (type: string, ...values: (string | number | null)[]) => ({
  columns: [{ name: 'a', type }],
  rows: values.map((value) => [value]),
});

test.each<[string, string | number | null, string | number | null, boolean]>([
  ['double', 0.3, 0.1 + 0.2, true],
  ['double', 0.3, 0.3001, false],
  ['decimal(6,2)', 100, '100.00', true],
  ['decimal(6,0)', 1, '100', false],
  ['bigint', '9007199254740993', '9007199254740992', false],
  ['binary', "x'00ff'", '00FF', true],
  ['binary', '00FF', '00FF', true],
  ['binary', "X'00'", '0000', false],
  ['string', 1, '1', false],
  ['string', null, '', false],
  ['string', '1.0', '1', false],
  ['timestamp', '2026-01-01T10:00:00.500', '2026-01-01 10:00:00.5', true],
  ['timestamp', '2026-01-01 10:00:00', '2026-01-01 10:00:10', false],
])('as %s, %j and %j are the same: %s', (type, expected, actual, same) => {
  expect(compareRows([{ a: expected }], table(type, actual), false) === undefined).toBe(same);
});

test('repeats count, and order only where it is asked for', () => {
  expect(compareRows([{ a: 1 }], table('int', 1, 1), false)?.message).toContain('Unexpected (1)');
  expect(compareRows([{ a: 2 }, { a: 1 }], table('int', 1, 2), false)).toBeUndefined();
  expect(compareRows([{ a: 2 }, { a: 1 }], table('int', 1, 2), true)?.message).toContain('another order');
  expect(compareRows([{ b: 1 }], table('int', 1), false)?.message).toContain('no column "b"');
});

test('the column that changed comes first in the diff, and each row lies opposite its partner', () => {
  const columns = ['id', 'note', 'total'].map((name) => ({ name, type: 'string' }));
  const expected = [
    { id: 1, note: 'a', total: 9 },
    { id: 2, note: 'b', total: 5 },
  ];
  expect(
    compareRows(
      expected,
      {
        columns,
        rows: [
          [2, 'b', 5],
          [1, 'a', 3],
        ],
      },
      false,
    ),
  ).toEqual({
    message: expect.stringMatching(/^The rows differ in total\./),
    expected: '{ "total": 9, "id": 1, "note": "a" }\n{ "total": 5, "id": 2, "note": "b" }',
    actual: '{ "total": 3, "id": 1, "note": "a" }\n{ "total": 5, "id": 2, "note": "b" }',
  });
});

test('no test takes over the id of another that is deleted, even of the same name', () => {
  const tests = ['a', 'b', 'b', 'c'].map((name, index) => ({ name, sources: {}, params: { index } }));
  const ids = testIds(tests);
  for (const [gone, id] of ids.entries()) expect(testIds(tests.toSpliced(gone, 1))).not.toContain(id);
  expect(testIds(tests.slice(1))).toEqual(ids.slice(1));
  expect(new Set(testIds([tests[0]!, { ...tests[0]! }])).size).toBe(2);
});

test('a fault in a test file is located and explained', () => {
  const text = '{ "tests": [{ "name": "a", "sources": { "in": { "row": [] } } }] }';
  expect(parseTests(text).fault).toMatchObject({
    offset: text.indexOf('"in"'),
    message: expect.stringContaining('tests.0.sources.in: Give a list of rows'),
  });
  expect(parseTests('{ "version": 2, "tests": [] }').fault?.message).toContain('newer Jobgraph');
});

test('names and messages stay text in JUnit XML', () => {
  const xml = junitXml([
    {
      file: 'a&b',
      results: [
        {
          index: 0,
          name: '"><x/>\u0000',
          status: 'failed',
          seconds: 1,
          failures: [{ node: 'n', message: '</failure>' }],
        },
      ],
    },
  ]);
  expect(xml).toContain('<testsuite name="a&#38;b" tests="1" failures="1" errors="0" skipped="0">');
  expect(xml.match(/<\/?\w+/g)).toEqual([
    '<testsuites',
    '<testsuite',
    '<testcase',
    '<failure',
    '</failure',
    '</testcase',
    '</testsuite',
    '</testsuites',
  ]);
  expect(xml).not.toContain('\u0000');
});

test('the JSON Schema of a test file', async () => {
  const schema = { ...z.toJSONSchema(testFile, { target: 'draft-7' }), allowComments: true, allowTrailingCommas: true };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schemas/job-test.schema.json');
});
