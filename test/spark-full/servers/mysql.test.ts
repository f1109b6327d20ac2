import { describe, expect, it } from 'vitest';
import { copy, jsonLines, readEach, succeeds } from '../../spark/formats/jobs';
import { withConnectors } from '../../support/connector-spark';
import { newSchema, type DatabaseFormat } from '../../support/databases';
import { describeOnEngines, scratchFolder } from '../../support/spark';

const FORMATS = ['mariadb', 'mysql'] as const;
const TYPES = `id INT, name STRING, big BIGINT, tiny TINYINT, price DECIMAL(20,4), ratio DOUBLE, small FLOAT, flag BOOLEAN,
  day DATE, at TIMESTAMP, bytes BINARY`;
const TYPED = {
  ...{
    id: 1,
    name: "d'Ávila \\ 😀",
    big: 2 ** 52,
    tiny: -3,
    price: 1234567890.1234,
    ratio: 0.1 + 0.2,
    small: 1.2345678,
  },
  ...{
    flag: true,
    day: '1815-12-10',
    at: '2040-01-01T10:00:00.123Z',
    bytes: Buffer.alloc(70_000, 200).toString('base64'),
  },
};
const FILES = {
  'typed.json': jsonLines(TYPED, { id: 2 }),
  'in.json': jsonLines({ name: 'a', id: 1 }, { name: 'b', id: 2 }),
  'twice/a.json': jsonLines({ id: 1, name: 'a' }),
  'twice/b.json': jsonLines({ id: 2, name: 'b' }, { id: 1, name: 'again' }),
  'empty.json': '',
};
const json = (path: string, schema = 'name STRING, id INT') => ({ format: 'json', path, schema });

async function withPeople(format: DatabaseFormat, engine = 'InnoDB') {
  const schema = await newSchema(format);
  schema.query(`CREATE TABLE people (id INT PRIMARY KEY, Name TEXT, origin VARCHAR(9) DEFAULT 'job') ENGINE = ${engine};
    INSERT INTO people VALUES (9, 'old', 'before')`);
  return { ...schema, people: () => schema.query('SELECT * FROM people ORDER BY id') };
}

describeOnEngines('MariaDB and MySQL', (on) => {
  it('give back every value that was written to a new table', async () => {
    const schemas = await Promise.all(FORMATS.map(newSchema));
    const options = await withConnectors({ on, secrets: Object.assign({}, ...schemas.map(({ secrets }) => secrets)) });
    const [folder, tables] = [scratchFolder(FILES), schemas.map((schema) => schema.node('typed'))];
    await succeeds(copy(folder, json('typed.json', TYPES), tables, options));
    const [given, ...stored] = await readEach(folder, [json('typed.json', TYPES), ...tables], options);
    expect(given).toMatchObject([{ name: TYPED.name, at: expect.stringContaining('.123') }, { id: 2 }]);
    expect(stored).toEqual([given, given]);
    expect(schemas.map((schema) => schema.tables())).toEqual([['typed'], ['typed']]);
  });
});

describe.each(FORMATS)('%s', (format) => {
  it('replaces the rows of one table and appends to another by name, and lets no overwrite cascade', async () => {
    const { node, people, query, secrets } = await withPeople(format);
    query(`CREATE TABLE visits (name TEXT, id INT, host INT, FOREIGN KEY (host) REFERENCES people (id) ON DELETE CASCADE);
      INSERT INTO visits VALUES ('old', 0, 9)`);
    const destinations = [node('people'), node('visits', { mode: 'append' })];
    await succeeds(copy(scratchFolder(FILES), json('in.json'), destinations, await withConnectors({ secrets })));
    expect([people(), query('SELECT * FROM visits ORDER BY id')]).toEqual([
      ['1|a|job', '2|b|job'],
      ['old|0|9', 'a|1|', 'b|2|'],
    ]);
  });

  it.each<[string, string, object, RegExp, string?]>([
    ['an overwrite breaks a key', 'twice', {}, /Duplicate entry/],
    ['the last rows of an append break a key', 'twice', { mode: 'append' }, /Duplicate entry/],
    ['the source is empty', 'empty.json', {}, /allow_empty/],
    ['the table has no transactions', 'in.json', {}, /MyISAM, which has no transactions/, 'MyISAM'],
  ])('changes nothing when %s', async (_, source, values, message, engine) => {
    const { node, people, tables, secrets } = await withPeople(format, engine);
    const options = await withConnectors({ secrets });
    const { error } = await copy(
      scratchFolder(FILES),
      json(source),
      [node('people', values, { batchsize: 1 })],
      options,
    );
    expect(error?.message).toMatch(message);
    expect([people(), tables()]).toEqual([['9|old|before'], ['people']]);
  });
});
