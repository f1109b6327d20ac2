import { describe, expect, it } from 'vitest';
import { copy, jsonLines, succeeds } from '../../spark/formats/jobs';
import { withConnectors } from '../../support/connector-spark';
import { DATABASES, newSchema, type Schema } from '../../support/databases';
import { describeOnEngines, python, scratchFolder, type Engine, type TestResult } from '../../support/spark';

const BY_SEQUENCE = { mode: 'merge', merge_keys: ['ID'], sequence_by: 'at' };
const CHANGES = { ...BY_SEQUENCE, delete_when: "op = 'D'", columns: ['id', 'at', 'name'] };
const ODD_NAME = 'it\'s "a" `b`; --?';

const at = (fraction: number): string => `2040-01-01T00:00:00.00000${fraction}`;
const change = (id: string | null, fraction: number, name: string | null, op = 'U') => ({
  id,
  at: at(fraction),
  name,
  op,
});
const countsOf = ({ written }: TestResult) =>
  written.map((each) => [each.inserted, each.updated, each.deleted, each.late]);

async function load(schemas: Schema[], rows: object[], destinations: object[], on?: Engine, schema?: string) {
  const source = {
    format: 'json',
    path: 'in.json',
    schema: schema ?? 'id STRING, at TIMESTAMP, name STRING, op STRING',
  };
  const secrets = Object.assign({}, ...schemas.map((each) => each.secrets)) as Record<string, string>;
  return copy(
    scratchFolder({ 'in.json': jsonLines(...rows) }),
    source,
    destinations,
    await withConnectors({ on, secrets }),
  );
}

describeOnEngines('a merge into each database', (on) => {
  it('creates the table, keeps the newest change of each key, and revives no deleted row', async () => {
    const schemas = await Promise.all(DATABASES.map(newSchema));
    const merge = async (...rows: object[]) =>
      countsOf(
        await succeeds(
          load(
            schemas,
            rows,
            schemas.map((each) => each.node('people', CHANGES)),
            on,
          ),
        ),
      );

    const first = [change('007', 2, 'Bond'), change('7', 1, 'old'), change('7', 3, 'Seven'), change('a', 1, 'small')];
    expect(await merge(...first, change(null, 1, 'nobody'), change('gone', 5, null, 'D'))).toEqual(
      Array(3).fill([4, 0, 0, 0]),
    );
    const late = [change('007', 1, 'late'), change('gone', 4, 'late')];
    const second = [...late, change('7', 4, null, 'D'), change('A', 2, '😀'), change(null, 2, 'somebody')];
    expect(await merge(...second)).toEqual(Array(3).fill([1, 1, 1, 2]));
    for (const schema of schemas) {
      expect(schema.query('SELECT id, name FROM people').sort()).toEqual(['007|Bond', 'A|😀', 'a|small', '|somebody']);
      expect(schema.tables()).toEqual(['people', 'people_jobgraph_deleted']);
    }
  });
});

describe.each(['postgresql', 'mariadb'] as const)('a merge into a table of %s', (format) => {
  const BEFORE = ['1|one|kept', '2|two|kept'];
  async function withPeople() {
    const schema = await newSchema(format);
    schema.query(`CREATE TABLE people (id INT PRIMARY KEY, at TIMESTAMP(0) NULL, name VARCHAR(9) NOT NULL, note VARCHAR(9) DEFAULT 'new');
      INSERT INTO people VALUES (1, NULL, 'one', 'kept'), (2, NULL, 'two', 'kept')`);
    return { schema, people: () => schema.query('SELECT id, name, note FROM people ORDER BY id') };
  }

  it('takes a snapshot, leaves other columns alone, and clears away what a killed run left', async () => {
    const { schema, people } = await withPeople();
    const quoted = `"${ODD_NAME.replaceAll('"', '""')}"`;
    const live = `jobgraph_00000000_1_${Math.round(Date.now() / 1000)}_0000000b`;
    schema.query(`ALTER TABLE people ADD ${quoted} INT; CREATE TABLE ${live} (id INT);
      CREATE TABLE jobgraph_00000000_1_1700000000_0000000a (id INT)`);
    const rows = ['2', '3'].map((id) => ({ id, NAME: `no. ${id}`, [ODD_NAME]: 5 }));
    const destination = schema.node('people', { mode: 'merge', merge_keys: ['id'], delete_missing: true });
    const declared = `id STRING, NAME STRING, \`${ODD_NAME.replaceAll('`', '``')}\` INT`;
    expect(countsOf(await succeeds(load([schema], rows, [destination], 'classic', declared)))).toEqual([[1, 1, 1, 0]]);
    expect([people(), schema.query(`SELECT SUM(${quoted}) FROM people`)]).toEqual([
      ['2|no. 2|kept', '3|no. 3|new'],
      ['10'],
    ]);
    expect(schema.tables()).toEqual([live, 'people']);
  });

  const row = (id: string, name: string | null, op = 'U') => ({ id, at: '2030-01-01T00:00:00', name, op });
  it.each<[string, object[], object, RegExp]>([
    ['its last statement fails', [row('1', null, 'D'), row('2', 'changed'), row('3', null)], {}, /null/i],
    ['a key would lose its zeros', [row('001', 'changed')], {}, /id has the value 001/],
    [
      'a sequence would lose its fraction',
      [{ ...row('1', 'changed'), at: '2030-01-01T00:00:00.25' }],
      {},
      /at has the value .*\.25/,
    ],
    ['a snapshot is empty', [], { delete_missing: true }, /allow_empty/],
  ])('changes no row when %s', async (_, rows, values, message) => {
    const { schema, people } = await withPeople();
    const { error } = await load([schema], rows, [schema.node('people', { ...CHANGES, ...values })]);
    expect(error?.message).toMatch(message);
    expect([people(), schema.tables().filter((name) => !name.startsWith('people'))]).toEqual([BEFORE, []]);
  });

  it('replaces the rows and forgets the deletions in a full refresh, or does neither', async () => {
    const { schema, people } = await withPeople();
    schema.query(`CREATE TABLE people_jobgraph_deleted AS SELECT id, at FROM people WHERE 1 = 0;
      INSERT INTO people_jobgraph_deleted VALUES (3, '2035-01-01')`);
    const refresh = async (name: string) =>
      python(
        `
        from jobgraph_runtime import JdbcTarget
        from jobgraph_runtime.engine.execution import execute

        run, node = new_run(), args["node"]
        options = {**node["options"], "password": args["password"]}
        target = JdbcTarget("out", node["path"], node["format"], "merge", options, merge_keys=["id"], sequence_by="at")
        target.is_rebuilt = True
        run.write(spark.sql(f"SELECT 3 AS id, TIMESTAMP '2030-01-01' AS at, CAST({args['name']} AS STRING) AS name"), target)
        try:
            execute(run)
        finally:
            run.cleanup.run_all()`,
        {
          ...(await withConnectors()),
          args: { node: schema.node('people'), password: Object.values(schema.secrets)[0], name },
        },
      );
    const deletions = () => schema.query('SELECT id FROM people_jobgraph_deleted');
    await expect(refresh('NULL')).rejects.toThrow(/null/i);
    expect([people(), deletions()]).toEqual([BEFORE, ['3']]);
    await refresh("'three'");
    expect([people(), deletions()]).toEqual([['3|three|new'], []]);
  });
});

it('refuses keys that only the database finds equal', async () => {
  const schema = await newSchema('postgresql');
  schema.query('CREATE TABLE things (id uuid)');
  const id = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
  const destination = schema.node('things', { mode: 'merge', merge_keys: ['id'] });
  const { error } = await load([schema], [{ id }, { id: id.toUpperCase() }], [destination], 'classic', 'id STRING');
  expect([error?.message, schema.query('SELECT * FROM things')]).toEqual([
    expect.stringMatching(/Keys that differ here/),
    [],
  ]);
});
