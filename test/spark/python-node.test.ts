import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { describeOnEngines, readRows, runJob, scratchFolder, writeFiles } from '../support/spark';
import { destination, ending, job, lines, rules, source, written, type Node } from './run/jobs';

const INPUT = { 'in.json': lines([{ id: 1, n: 5, day: '2026-01-31' }]) };
const IN = source('id INT, n INT, day DATE');
const calling = (name: string, fields: Node = {}): Node => ({
  id: 'py',
  type: 'python',
  file: 'code/steps.py',
  function: name,
  ...fields,
});

const STEPS = `from dataclasses import dataclass
from pyspark.sql import functions as F
from lib import maths

@dataclass
class Scale:
    by: int

def enrich(df, other, factor, since, days, words):
    scaled = F.udf(lambda n: maths.times(n, Scale(factor).by), "int")
    kinds = " ".join(type(value).__name__ for value in (factor, since, days[0], words[0], words[1]))
    return df.select("id", scaled("n").alias("scaled"), F.lit(kinds).alias("kinds"), F.lit(other.count()).alias("others"))
`;

const FAULTY = `from pyspark.sql import functions as F

def in_driver(df):
    return {}["absent"]

def in_udf(df):
    def broken(n):
        return n // 0
    return df.withColumn("n", F.udf(broken, "int")("n"))

def no_result(df):
    df.limit(1)

def wrong_column(df):
    return df.select("colour")

def collects(df):
    df.collect()
    return df
`;

describeOnEngines('a python node', (on) => {
  it('gets typed arguments and named inputs, runs UDFs from imported files, and uses an edit at once', async () => {
    const times = (operator: string) => ({ 'code/lib/maths.py': `def times(a, b):\n    return a ${operator} b\n` });
    const folder = scratchFolder({ ...INPUT, 'code/steps.py': STEPS, ...times('*') });
    const args = { factor: '{factor}', since: '{since}', days: '{{days}}', words: ['x{factor}', 1.5] };
    const nodes = [
      IN,
      { id: 'seen', type: 'collect', column: 'day', as: 'days' },
      calling('enrich', { inputs: { other: 'in' }, args }),
      destination('main'),
    ];
    const params = { factor: { type: 'integer', default: 3 }, since: { type: 'date', default: '2026-01-01' } };
    expect(ending(await runJob(folder, job(nodes, { params }), { on }))).toBe('succeeded');
    expect(written(folder, 'main')).toEqual([{ id: 1, scaled: 15, kinds: 'int date date str float', others: 1 }]);

    writeFiles(folder, times('+'));
    expect(ending(await runJob(folder, job(nodes, { params }), { on }))).toBe('succeeded');
    expect(written(folder, 'main')).toMatchObject([{ scaled: 8 }]);
  });

  it.each([
    ['in_driver', 4, /^code\/steps\.py, line 4: KeyError: 'absent'$/],
    ['in_udf', 8, /^code\/steps\.py, line 8: ZeroDivisionError: .*zero$/],
    ['no_result', undefined, /^no_result\(\) returned nothing/],
    ['wrong_column', on === 'classic' ? 15 : undefined, /`colour` cannot be resolved/],
  ])('leads the error of %s to its line', async (name, line, message) => {
    const folder = scratchFolder({ ...INPUT, 'code/steps.py': FAULTY });
    const { error } = await runJob(folder, job([IN, calling(name), destination('main')]), { on });
    expect(error?.message).toMatch(message);
    expect([error?.location?.node, error?.code?.line]).toEqual(['py', line]);
  });

  it('is not blamed for an earlier node whose rows it asks for', async () => {
    const folder = scratchFolder({ ...INPUT, 'code/steps.py': FAULTY });
    const bad = { id: 'bad', type: 'with_column', column: 'n', expression: 'n / (id - 1)' };
    const { error } = await runJob(folder, job([IN, bad, calling('collects'), destination('main')]), { on });
    expect(error?.location).toMatchObject({ node: 'bad', path: ['expression'] });
  });
});

it('writes the very rows that were checked, in the declared columns', async () => {
  const code = `import uuid
from pyspark.sql import functions as F
def draw(spark):
    return spark.range(200).select("id", F.udf(lambda: uuid.uuid4().int % 2, "int")().alias("coin"), F.lit(0).alias("more"))`;
  const folder = scratchFolder({ 'code/steps.py': code });
  const nodes = [
    calling('draw', { input: undefined, schema: 'id INT, coin INT' }),
    ...rules({ rule: 'sum', column: 'coin', must_be: '>= 0' }),
    destination('main'),
    destination('copy'),
    destination('shown', { format: 'view', path: 'Drawn' }),
  ];
  const result = await runJob(folder, job(nodes));
  expect(ending(result)).toBe('succeeded');
  const rows = written(folder, 'main');
  expect([Object.keys(rows[0]!), written(folder, 'copy')]).toEqual([['id', 'coin'], rows]);
  expect(await readRows('table', 'drawn')).toHaveLength(200);
  expect(result.rules[0]?.metricValue).toBe(rows.filter(({ coin }) => coin).length);
});

it('the recipe reads every page of an API, and keeps the old rows when a page fails or there are none', async () => {
  const pages: Record<string, object> = {
    '/1': { items: [{ id: 1, total: 9.99 }], next: '/2' },
    '/2': { items: [{ id: 2, total: 20 }] },
    '/cut': { items: [{ id: 3, total: 1 }], next: '/gone' },
    '/none': { items: [] },
  };
  let isBusy = true;
  const server = createServer(({ url = '', headers }, response) => {
    const refusal = headers.authorization !== 'Bearer s3cret-token' ? 401 : !pages[url] ? 404 : undefined;
    const status = refusal ?? (url === '/2' && isBusy ? 429 : 200);
    isBusy &&= status !== 429;
    response.writeHead(status, { 'Retry-After': '0' }).end(JSON.stringify(pages[url]));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const folder = scratchFolder();
  cpSync('examples/recipes/paged-api', folder, { recursive: true });
  const read = async (page: string): Promise<string> => {
    const params = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${page}` };
    return ending(await runJob(folder, 'orders.job.json', { params, secrets: { API_TOKEN: 's3cret-token' } }));
  };

  expect(await read('/1')).toBe('succeeded');
  expect(await read('/cut')).toMatch(/^failed: api\.py, line \d+: HTTPError: HTTP Error 404/);
  expect(await read('/none')).toMatch(/^failed: The source pages has no rows/);
  expect(written(folder, 'orders')).toEqual([
    { id: 1, total: 9.99 },
    { id: 2, total: 20 },
  ]);
});
