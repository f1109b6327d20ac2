import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { withConnectors } from '../../support/connector-spark';
import { startPostgres, type Postgres } from '../../support/postgres';
import { ENGINES, scratchFolder, type Engine } from '../../support/spark';
import { copy, jsonLines, readEach, succeeds } from '../../spark/formats/jobs';

const ROWS = [
  { id: 1, name: "d'Ávila", tags: '["a"]' },
  { id: 2, name: 'b', tags: '[]' },
];
const folder = scratchFolder({
  'in.json': jsonLines(...ROWS),
  'twice/a.json': jsonLines({ id: 1, name: 'a' }),
  'twice/b.json': jsonLines({ id: 2, name: 'b' }, { id: 1, name: 'again' }),
  'fraction.json': jsonLines({ id: 1.5 }),
  'empty.json': '',
});
const json = (path: string) => ({ format: 'json', path });

let postgres: Postgres;

function table(path: string, values = {}, options = {}) {
  const server = { host: '127.0.0.1', port: postgres.port, database: 'postgres' };
  return {
    format: 'postgresql',
    path,
    ...values,
    options: { ...server, user: 'tester', password: '${env:PG}', ...options },
  };
}
const signedIn = (on: Engine = 'classic') => withConnectors({ on, secrets: { PG: postgres.password } });
const people = () => postgres.query('SELECT * FROM sales."People" ORDER BY id');
const tables = () => postgres.query("SELECT tablename FROM pg_tables WHERE schemaname = 'sales' ORDER BY 1");

beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());
beforeEach(() => {
  postgres.query(`
    SET client_min_messages = warning; DROP SCHEMA IF EXISTS sales CASCADE; CREATE SCHEMA sales;
    CREATE TABLE sales."People" (tags jsonb, "Name" text, id int PRIMARY KEY, origin text DEFAULT 'job');
    CREATE VIEW sales.everyone AS SELECT * FROM sales."People";
    INSERT INTO sales."People" VALUES (NULL, 'old', 9, 'before')`);
});

describe.each(ENGINES)('on %s Spark', (on) => {
  it('replaces the rows of a table and keeps its definition, makes a missing one, and reads both', async () => {
    await succeeds(copy(folder, json('in.json'), [table('sales."People"'), table('sales.fresh')], await signedIn(on)));
    expect(people()).toEqual([`["a"]|d'Ávila|1|job`, '[]|b|2|job']);
    expect(tables()).toEqual(['People', 'fresh']);

    const sources = [table('sales.fresh'), table('unused', {}, { query: 'SELECT max(id) AS id FROM sales.everyone' })];
    expect(await readEach(folder, sources, await signedIn(on))).toEqual([ROWS, [{ id: 2 }]]);
  });
});

it('appends by name', async () => {
  await succeeds(copy(folder, json('in.json'), [table('sales."People"', { mode: 'append' })], await signedIn()));
  expect(people()).toEqual([`["a"]|d'Ávila|1|job`, '[]|b|2|job', '|old|9|before']);
});

it.each<[string, object, object, RegExp]>([
  ['an overwrite breaks a key', json('twice'), {}, /duplicate key/],
  ['the last rows of an append break a key', json('twice'), { mode: 'append' }, /duplicate key/],
  ['the database would round a value', json('fraction.json'), {}, /id has the value 1\.5/],
  ['the source is empty', { ...json('empty.json'), schema: 'id INT' }, {}, /allow_empty/],
  ['the mode forbids it', json('in.json'), { mode: 'error' }, /already exists/],
  ['the name holds more SQL', json('in.json'), { path: 'sales.x; DELETE FROM sales."People"' }, /not a table's name/],
])('changes nothing when %s', async (_, source, values, message) => {
  const { error } = await copy(folder, source, [table('sales."People"', values)], await signedIn());
  expect(error?.message).toMatch(message);
  expect([people(), tables()]).toEqual([['|old|9|before'], ['People']]);
});

it('changes nothing when a later destination cannot be staged', async () => {
  postgres.query('CREATE TABLE sales.numbers (name int)');
  const destinations = [table('sales."People"'), table('sales.numbers', { columns: ['name'] })];
  const { error } = await copy(folder, json('in.json'), destinations, await signedIn());
  expect(error).toMatchObject({ node: 'out1', message: expect.stringMatching(/invalid input syntax/) });
  expect([people(), tables()]).toEqual([['|old|9|before'], ['People', 'numbers']]);
});

it('does not let an overwrite cascade to another table', async () => {
  postgres.query('CREATE TABLE sales.visits (id int REFERENCES sales."People" ON DELETE CASCADE)');
  postgres.query('INSERT INTO sales.visits VALUES (9)');
  const { error } = await copy(folder, json('in.json'), [table('sales."People"')], await signedIn());
  expect(error?.message).toMatch(/foreign key/);
  expect([people(), postgres.query('SELECT * FROM sales.visits')]).toEqual([['|old|9|before'], ['9']]);
});

it('explains a wrong password without showing it', async () => {
  const result = await copy(
    folder,
    json('in.json'),
    [table('sales.fresh')],
    await withConnectors({ secrets: { PG: 'mistyped-secret' } }),
  );
  expect(result.error).toMatchObject({
    node: 'out0',
    message: expect.stringMatching(/password authentication failed/),
  });
  expect(JSON.stringify(result)).not.toContain('mistyped-secret');
});
