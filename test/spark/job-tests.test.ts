import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseTests } from '../../core/job-tests/test-file';
import type { JsonObject } from '../../core/syntax/json';
import { draftTest } from '../../runner/job-tests/draft-test';
import { runJobTests } from '../../runner/job-tests/run-tests';
import { linked } from '../support/jobs';
import { python, scratchFolder, testRunner } from '../support/spark';

test('the example’s test passes, and so does one that is made from its rows', async () => {
  const folder = scratchFolder();
  cpSync('examples/orders', folder, { recursive: true, filter: (file) => !file.endsWith('out') });
  const file = `${folder}/orders.job.test.json`;
  expect(await runJobTests(testRunner, { file })).toMatchObject([{ failures: [], status: 'passed' }]);

  const request = {
    file: `${folder}/orders.job.json`,
    node: 'priced',
    text: readFileSync(`${folder}/orders.job.json`, 'utf8').replace('"params": {', '"params": { "api_key": {},'),
    paramTexts: { day: '2026-01-06', api_key: 'hunter22' },
    testsText: '// Mine.\n{ "tests": [] }\n',
  };
  const drafted = await draftTest(testRunner, request, {});
  expect(drafted).toMatchObject({
    status: 'succeeded',
    text: expect.stringMatching(/^\/\/ Mine[^]*"priced": \[\s*\{[^}]*1006[^]*1007/),
  });
  const text = drafted.status === 'succeeded' ? drafted.text : '';
  expect(text).not.toContain('hunter22');
  expect(await runJobTests(testRunner, { file, text })).toMatchObject([
    { name: 'priced', failures: [], status: 'passed' },
  ]);
  expect(existsSync(`${folder}/out`)).toBe(false);
});

test('a test that is made from awkward values reads back the same values', async () => {
  const columns = `X'00FF10' AS bytes, 9007199254740993 AS big, repeat('x', 10001) || 'y' AS long_text,
    named_struct('unit price', 1.2345678901234567E19D, 'a:b', array(-9007199254740993), 'raw', X'01') AS \`my struct\`,
    map('k', 9007199254740995) AS counts, array(TIMESTAMP '2026-01-02 03:04:05.678') AS times,
    12345678901234567890.12BD AS exact, CAST('NaN' AS DOUBLE) AS nan`;
  const seen = `SELECT bytes, hex(bytes) AS hex, string(big) AS big, right(long_text, 1) AS last, string(exact) AS exact,
    string(\`my struct\`.\`a:b\`) AS nested, hex(\`my struct\`.raw) AS raw, string(counts) AS counts,
    \`my struct\`.\`unit price\` = 1.2345678901234567E19D AS price, string(times) AS times, isnan(nan) AS nan FROM _df`;
  const nodes = linked(
    { id: 'in', type: 'source', format: 'parquet', path: 'in' },
    { id: 'seen', type: 'sql', query: seen },
  );
  const folder = scratchFolder({ 'a.job.json': { version: 1, nodes } });
  await python('spark.sql(args[0]).write.parquet(args[1])', { args: [`SELECT ${columns}`, `${folder}/in`] });
  const drafted = await draftTest(testRunner, { file: `${folder}/a.job.json`, node: 'seen', testsText: '' }, {});
  expect(drafted).toMatchObject({ status: 'succeeded' });
  const text = drafted.status === 'succeeded' ? drafted.text : '';
  expect(parseTests(text).tests[0]?.expect?.seen).toEqual([
    {
      bytes: "X'00FF10'",
      hex: '00FF10',
      big: '9007199254740993',
      last: 'y',
      exact: '12345678901234567890.12',
      nested: '[-9007199254740993]',
      raw: '01',
      counts: '{k -> 9007199254740995}',
      price: true,
      times: '[2026-01-02 03:04:05.678]',
      nan: true,
    },
  ]);
  expect(await runJobTests(testRunner, { file: `${folder}/a.job.test.json`, text })).toMatchObject([
    { status: 'passed' },
  ]);
});

test('a test touches no real store, and says what differs', async () => {
  const database = {
    format: 'postgresql',
    path: 'orders',
    options: { url: 'jdbc:postgresql://127.0.0.1:1/none', password: '${env:NOT_SET}' },
  };
  const nodes = linked(
    { id: 'in', type: 'source', ...database, schema: 'id INT, price DECIMAL(6,2), at TIMESTAMP' },
    { id: 'has_id', type: 'rule', rule: 'not_null', columns: ['id'] },
    { id: 'out', type: 'destination', format: 'delta', path: 'out/{day}', mode: 'merge', merge_keys: ['id'] },
  );
  const one = { in: [{ id: 1, price: 1.5, at: '2026-01-01T10:00:00' }] };
  const tests: [JsonObject, string, RegExp][] = [
    [
      { sources: one, expect: { out: [{ price: '1.50', at: '2026-01-01 10:00:00.000' }], has_id: { passed: true } } },
      'passed',
      /^$/,
    ],
    [
      { sources: { in: [{}] }, error: 'not_null(id)', expect: { out: [], has_id: { failed_count: 1 } } },
      'passed',
      /^$/,
    ],
    [
      { sources: one, expect: { in: [{ id: 2 }] } },
      'failed',
      /Missing \(1\):\n {2}\{ "id": 2 \}\nUnexpected \(1\):\n {2}\{ "id": 1 \}/,
    ],
    [{ sources: { in: [{ id: 7 }, { id: 7 }] }, expect: { out: [] } }, 'failed', /status is failed.*same key, id = 7/],
    [
      { sources: { in: [{ id: 1, at: '13/01/2026' }] }, status: 'failed' },
      'errored',
      /"at": "13\/01\/2026" in .* does not fit/,
    ],
    [{ sources: { in: [{ di: 1 }] }, expect: { in: [] } }, 'errored', /column di/],
    [{ sources: {}, status: 'failed' }, 'errored', /no rows for the source "in"/],
    [{ sources: one, expect: { uot: [] } }, 'errored', /no such node/],
    [{ sources: one }, 'errored', /expects nothing/],
  ];
  const folder = scratchFolder({
    'a.job.json': { version: 1, nodes },
    'a.job.test.json': { tests: tests.map(([each], index) => ({ name: `test ${index}`, ...each })) },
  });
  const results = await runJobTests(testRunner, { file: `${folder}/a.job.test.json` });
  expect(results.map(({ status, failures }) => [status, failures.map(({ message }) => message).join()])).toEqual(
    tests.map(([, status, message]) => [status, expect.stringMatching(message)]),
  );
  expect(readdirSync(folder)).toEqual(['a.job.json', 'a.job.test.json']);
});
