/** Comet against Spark's own engine, over the awkward values of both_engines.py. */
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ACCELERATED } from '../../../support/accelerated-spark';
import { python, scratchFolder } from '../../../support/spark';

/** Comet computes these. */
const NATIVE = [
  'try_add(i, 1), try_multiply(l, 2), try_divide(l, i), m * m, m / 3, round(m, 1), ceil(m), try_divide(w, m)',
  'try_cast(s AS INT), try_cast(s AS DOUBLE), try_cast(s AS DECIMAL(10, 2)), try_cast(s AS BOOLEAN), try_cast(s AS DATE)',
  'try_cast(d AS BIGINT), try_cast(d AS DECIMAL(20, 2)), string(d), string(f), string(w), double(w), float(l)',
  'd = 0.0, d < f, d <=> f, greatest(d, f), signum(d), isnan(d), sqrt(d), hash(d, f, m, w, s, t, day)',
  "upper(s), lower(s), initcap(s), length(s), reverse(s), trim(s), substring(s, -2), lpad(s, 3, 'é'), s < 'b'",
  String.raw`s LIKE '_', s RLIKE r'^\d+$', s RLIKE '^a$', regexp_replace(s, r'(a)|\s', '[$1]'), split(s, '[.,]')`,
  "day, t, string(t), date(t), hour(t), weekofyear(day), add_months(day, 1), from_utc_timestamp(t, 'Australia/Sydney')",
  'SELECT id FROM edges WHERE d = 0.0D OR f > 1e38 OR t > TIMESTAMP "2263-01-01"',
  'SELECT d, count(*), sum(m), avg(m), min(s), max(t) FROM edges GROUP BY d',
  'SELECT a.id, b.id FROM edges a JOIN edges b ON a.d = b.f',
  'SELECT /*+ MERGE(a) */ a.id, b.id FROM edges a FULL JOIN edges b ON a.i <=> b.i AND a.d < b.d',
  'SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id FROM edges a LEFT JOIN edges b ON a.t = b.t AND a.m > b.m',
  'SELECT /*+ SHUFFLE_HASH(b) */ a.id FROM edges a ANTI JOIN edges b ON a.s = b.s AND a.i < b.i',
  'SELECT /*+ SHUFFLE_HASH(b) */ a.id FROM edges a SEMI JOIN edges b ON a.s = b.s AND a.i <> b.i',
  'SELECT id FROM edges ORDER BY d, id LIMIT 40',
];

/** Left to itself it gives other rows for these, or might. */
const LEFT_TO_SPARK = [
  'ln(d)',
  'pow(d, f)',
  'sin(d)',
  'sum(d) OVER (ORDER BY id ROWS 1 PRECEDING)',
  'sum(l) OVER (ORDER BY id ROWS 7 PRECEDING)',
  'array_distinct(array(d, -d)), sort_array(array(d, -d, f)), array_max(array(d, -d))',
  'SELECT id FROM edges WHERE i NOT IN (SELECT l FROM edges WHERE id > 100)',
  'SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY f ORDER BY d DESC, id) AS n FROM edges) WHERE n = 1',
  "CASE WHEN id = 50 THEN raise_error('A guard') ELSE id END",
  'SELECT hex(string(bytes)) FROM bytes',
];

const IN_A_ZONE = [
  'hour(t)',
  'string(t), timestamp(day)',
  'unix_timestamp(day)',
  "date_trunc('day', t), date_format(t, 'HH')",
];

/** The first few fail on both engines. */
const RUN_AGAIN = [
  'i + 1',
  'w * w',
  'int(l)',
  'int(s)',
  'SELECT sum(l) FROM edges WHERE l > 0',
  "SELECT id FROM edges WHERE s RLIKE '^[0-9]{1,3}$' AND int(s) > 1",
  'struct(d) = struct(-d)',
];

const withModule = (code: string, args: object) =>
  python<{ engine: string }>(
    `sys.dont_write_bytecode = True; sys.path.append(args["folder"]); import both_engines; result = ${code}`,
    {
      ...ACCELERATED,
      args: { folder: path.resolve('test/spark-full/clusters/accelerate'), ...args },
    },
  );

async function engineWithSameRows(query: string, zone = 'UTC'): Promise<string> {
  const found = await withModule('both_engines.compare(new_run(), args["query"], args["zone"])', { query, zone });
  expect(found).toMatchObject({ onlySpark: [], onlyComet: [] });
  return found.engine;
}

beforeAll(() => withModule('both_engines.write_edges(spark, args["data"])', { data: scratchFolder() }));

test.each(NATIVE)('Comet gives the rows of Spark: %s', async (query) => {
  expect(await engineWithSameRows(query)).toBe('comet');
});

test.each(LEFT_TO_SPARK)('the rows are those of Spark: %s', (query) => engineWithSameRows(query));

test.each(IN_A_ZONE)('so are they in a zone with summer time: %s', (query) =>
  engineWithSameRows(query, 'America/New_York'),
);

test.each(RUN_AGAIN)('a failure is known to be Comet’s, so that Spark has the last word: %s', async (query) => {
  expect(await engineWithSameRows(query)).toBe('rerun');
});
