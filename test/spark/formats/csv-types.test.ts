import { expect, it } from 'vitest';
import { runJob, scratchFolder } from '../../support/spark';
import { destination, ending, job } from '../run/jobs';
import { describeReading, manyLines, type ReadingCase } from './reading';

/** A file with a column for each entry: the values as written, the type, and the values as read if they differ. */
function typed(separator: string, table: Record<string, [string[], string, unknown[]?]>): ReadingCase {
  const columns = Object.values(table);
  const indexes = columns[0]![0].map((_, index) => index);
  const lines = [Object.keys(table), ...indexes.map((index) => columns.map(([written]) => `"${written[index]}"`))];
  return {
    text: lines.map((cells) => `${cells.join(separator)}\n`).join(''),
    columns: Object.entries(table)
      .map(([name, [, type]]) => `${name} ${type}`)
      .join(', '),
    rows: indexes.map((index) => columns.map(([written, , read]) => (read ?? written)[index])),
  };
}

const DAYS = ['2026-01-31', '2026-02-03'];

// prettier-ignore
describeReading('The types of CSV columns', 'csv', {
  'are given where no value changes': {
    ...typed(',', {
      small: [['-1', ' 20 '], 'int', [-1, 20]],
      large: [['1', '12345678901'], 'bigint', [1, 12345678901]],
      fraction: [['1', '.50'], 'double', [1, 0.5]],
      three: [['1.234', '2.500'], 'double', [1.234, 2.5]],
      computed: [['0.30000000000000004', '1e-05'], 'double', [0.30000000000000004, 0.00001]],
      precise: [['12345678901234567.89', '1'], 'decimal(38,2)', ['12345678901234567.89', '1.00']],
      grouped: [['1,234.5', '2,000'], 'double', [1234.5, 2000]],
      flag: [['TRUE', 'false'], 'boolean', [true, false]],
      gap: [['', '1'], 'int', [null, 1]],
      iso: [DAYS, 'date'],
      days: [['31/01/2026', '03/02/2026'], 'date', DAYS],
      months: [['1/31/2026', '2/3/2026'], 'date', DAYS],
      named: [['31-Jan-2026', 'February 3, 2026'], 'date', DAYS],
      old: [['1900-01-01T00:00:00-03:06:28', '1900-01-01 00:00:00'], 'timestamp', ['1900-01-01 03:06:28', '1900-01-01 00:00:00']],
      moment: [['2026-01-31T10:00:00.123456-03:00', '2026/02/03'], 'timestamp', ['2026-01-31 13:00:00.123456', '2026-02-03 00:00:00']],
    }),
    connect: true,
  },
  'are not given where one would': typed(',', {
    zip: [['00123', '45000'], 'string'],
    size: [['12D', '7F'], 'string'],
    part: [['1E5', '12E3'], 'string'],
    phone: [['+5511999', '5511998'], 'string'],
    barcode: [['123456789012345678901234', '1'], 'string'],
    impossible: [['2026-02-30', '2026-01-01'], 'string'],
    nanos: [['2026-01-31 10:00:00.123456789', '2026-01-31 10:00:00'], 'string'],
    time: [['10:30', '11:00'], 'string'],
    month: [['2026-01', '2026-02'], 'string'],
  }),
  'are text, with a warning, where no one type holds them all': {
    ...typed(',', { name: [['a', 'b'], 'string'], n: [['1e-05', '12345678901234567.89'], 'string'] }),
    warning: /n .*'1e-05'.*more digits/,
  },
  'follow quoted prices between commas': typed(',', { id: [['a', 'b'], 'string'], price: [['1,50', '12,25'], 'double', [1.5, 12.25]] }),
  'follow decimal commas in a semicolon file': typed(';', {
    price: [['1,5', '-12,25'], 'double', [1.5, -12.25]],
    points: [['1.234,5', '2.000'], 'double', [1234.5, 2000]],
    spaces: [['1\u00a0234,5', '2 000'], 'double', [1234.5, 2000]],
    weight: [['1,234', '2'], 'double', [1.234, 2]],
    day: [['31.01.2026', '03.02.2026'], 'date', DAYS],
    dots: [['01.02.2026', '03.02.2026'], 'date', ['2026-02-01', '2026-02-03']],
  }),
  'are text, with a warning, where the values could be read in two ways': {
    ...typed(',', {
      day: [['01/02/2026', '03/04/2026', '05/06/2026'], 'string'],
      dots: [['01.02.2026', '01.02.2026', '01.02.2026'], 'date', Array(3).fill('2026-02-01')],
      mixed: [['31/01/2026', '01/31/2026', '01/01/2026'], 'string'],
      list: [['1,2', '3,14', '5'], 'string'],
      address: [['192.168.100.200', '100.100.100.100', '100.100.100.101'], 'string'],
      price: [['1.5', 'n/a', '2'], 'string'],
    }),
    warning: /day .*dateFormat.*\n.*mixed.*\n.*list.*decimal.*\n.*address.*\n.*price .*'n\/a'.*nullValue/,
  },
  'take the order of days and months from another column': typed(';', {
    day: [['31/01/2026', '03/02/2026'], 'date', DAYS],
    at: [['01/02/2026 08:00', '03/02/2026 09:30'], 'timestamp', ['2026-02-01 08:00:00', '2026-02-03 09:30:00']],
  }),
  'are refused where a wrong guess would be out by a thousand': { text: 'a;b\n1.234;1,5\n', error: /column a .*'1\.234'.*option decimal/ },
  'follow the options': {
    ...typed(';', {
      count: [['1.234', '1.000.000'], 'bigint', [1234, 1000000]],
      day: [['01/02/26', 'NA'], 'date', ['2026-02-01', null]],
      at: [['01/02/2026 08:00', 'NA'], 'timestamp', ['2026-02-01 08:00:00', null]],
    }),
    options: { decimal: ',', dateFormat: 'dd/MM/yy', nullValue: 'NA' },
  },
  'do not ignore a locale in silence': { text: 'a\n1.234\n', options: { locale: 'de' }, error: /locale.*decimal/ },
  'are all text when asked': { text: 'a,b\n1,2.0\n', options: { inferSchema: false }, rows: [['1', '2.0']] },
  'are text, with a warning, where numbers carry a sign': {
    ...typed(';', { price: [['R$ 1.234,50', '2'], 'string'], share: [['5%', '7,5 %'], 'string'] }),
    warning: /price .*'R\$ 1\.234,50'.*sign off.*\n.*share/,
  },
});

// prettier-ignore
describeReading('Where the clocks change', 'csv', {
  'times stay as they are written': {
    text: 'at\n2026-03-08 01:59\n2026-03-08 03:00:00\n2026-11-01 1:30:00\n2026-03-08T02:30:00Z\n2026-03-08 00:05\n',
    rows: ['03-08 01:59', '03-08 03:00', '11-01 01:30', '03-07 21:30', '03-08 00:05'].map((time) => [`2026-${time}:00`]),
  },
  'a time that they skip needs no zone in a TIMESTAMP_NTZ': { text: 'at\n2026-03-08 02:30\n', schema: 'at TIMESTAMP_NTZ', rows: [['2026-03-08 02:30:00']] },
  'nor in a format of its own': {
    text: 'at\n08.03.26 02h30\n',
    schema: 'at TIMESTAMP_NTZ',
    options: { timestampFormat: "dd.MM.yy HH'h'mm" },
    rows: [['2026-03-08 02:30:00']],
  },
}, { 'spark.sql.session.timeZone': 'America/New_York' });

it.each([{}, { timestampFormat: 'yyyy-MM-dd HH:mm:ss' }])(
  'refuses a time that the clocks skip, with the options %j',
  async (options) => {
    const nodes = [{ id: 'in', type: 'source', format: 'csv', path: 'in.csv', options }, destination('main')];
    const spark = { configs: { 'spark.sql.session.timeZone': 'America/New_York' } };
    const result = await runJob(scratchFolder({ 'in.csv': 'at\n2026-03-08 02:30:00\n' }), job(nodes, { spark }));
    expect(ending(result)).toMatch(/^failed: The column at of in.csv has the time 2026-03-08 02:30:00, .*NTZ\.$/);
  },
);

// prettier-ignore
describeReading('A declared schema', 'csv', {
  'is matched to the header by name': {
    text: 'Day;unused;price;id;zip\n31/01/2026;x;1.234,5;007;00123\n',
    schema: 'id INT, price DECIMAL(10,2), day DATE, zip STRING',
    columns: 'id int, price decimal(10,2), day date, zip string',
    rows: [[7, '1234.50', '2026-01-31', '00123']],
    connect: true,
  },
  'is matched by position without a header': { text: 'x,y\n1,a\n', schema: 'id INT, name STRING', skip_rows: 1, options: { header: false }, rows: [[1, 'a']] },
  'gives an empty file its columns': { text: '', schema: 'STRUCT<id: INT>', columns: 'id int', rows: [] },
  'may not name a column that the file lacks': { text: 'id,name\n1,a\n', schema: 'id INT, nome STRING', error: /nome.*id, name/ },
  'turns no value into NULL': { text: 'id,n\n1,2\n2,12D\n', schema: 'id INT, n DOUBLE', error: /column n of .*in\.csv.*'12D'.*DOUBLE/, connect: true },
  "takes no spreadsheet's serial number for a year": { text: 'day\n45000\n', schema: 'day DATE', error: /'45000'.*DATE/ },
  'does not guess the order of days and months': { text: 'day\n01/02/2026\n', schema: 'day DATE', error: /'01\/02\/2026'.*dateFormat/ },
  'takes words under the header for data, and sums too': { text: 'who,a,b\nx,absent,exempt\ny,1,2\nz,2,3\n,3,5\n', schema: 'a STRING', count: 4 },
  'stops at a labelled total, wherever it is': { text: 'item,n\na,1\nSubtotal,1\nb,2\n', schema: 'n INT', error: /in\.csv.*totals: 'Subtotal,1'/ },
  'stops at a short row, whichever columns it names': { text: 'id,a,b\n1,x,y\n2,x\n', schema: 'id INT', error: /in\.csv.*'2,x'/ },
  'names a title': { text: 'Sales\nid,n\n1,2\n', schema: 'id INT', error: /title.*skip_rows to 1/ },
  'leaves out what does not fit, when asked': { text: 'id,n\n1,x\n2,\n3\n', schema: 'n INT', options: { mode: 'DROPMALFORMED' }, rows: [[null]] },
  'holds late rows to the spelling of the first': { text: `a;b\n${manyLines((id) => `${id};1`)}1;1.234\n`, schema: 'b DOUBLE', error: /'1\.234'.*decimal/ },
  'finds its columns in each file': {
    files: { 'day=1/a.csv': 'id\n1\n', 'day=2/a.csv': 'n,id\n0.5,2\n' },
    schema: 'id INT, n DOUBLE, day INT',
    rows: [[1, null, 1], [2, 0.5, 2]],
    warning: /no column n/,
  },
});

const pinned = (type: string, value: string): ReadingCase => ({
  text: `id,v\n1,${value}\n`,
  schema: `v ${type}`,
  options: { exactTypes: true },
  error: new RegExp(`column v of .*in.csv has the value '${value.replace('+', '.')}', which the type .* would change`),
});

// prettier-ignore
describeReading('A pinned schema refuses', 'csv', {
  'leading zeros': { ...pinned('int', '01067'), connect: true },
  'a plus sign': pinned('bigint', '+5511999'),
  'more digits than a double keeps': pinned('double', '9007199254740993'),
  'more places than a decimal has': pinned('decimal(38,2)', '1.005'),
  'a time of day in a date': pinned('date', '2026-01-31 10:00'),
  'another word for true': pinned('boolean', 'y'),
  'nothing that its types keep': {
    text: 'a,b,c,d,e\n0,0.30000000000000004,1.500,2026-01-31,TRUE\n,,,,false\n',
    schema: 'a int, b double, c decimal(38,2), d date, e boolean',
    options: { exactTypes: true },
    rows: [[0, 0.30000000000000004, '1.50', '2026-01-31', true], [null, null, null, null, false]],
  },
});

it('stops at a bad row that a later filter would drop, and logs no warning about its header', async () => {
  const folder = scratchFolder({ 'in.csv': 'id,country\n1,BR\n2,US\nx,DE\n' });
  const nodes = [
    { id: 'in', type: 'source', format: 'csv', path: 'in.csv', schema: 'id INT, country STRING' },
    { id: 'main', type: 'filter', input: 'in', condition: "country = 'BR' AND id > 0" },
    { id: 'out', type: 'destination', input: 'main', format: 'json', path: 'out' },
  ];
  const { error, log } = await runJob(folder, { version: 1, nodes });
  expect(error).toMatchObject({ node: 'in', field: 'schema', message: expect.stringMatching(/id of in\.csv.*'x'/) });
  expect(log).not.toContain('does not conform');
});

it('joins a file of sixty columns of text, whose plan must not double with each', async () => {
  const names = Array.from({ length: 60 }, (_, at) => `c${at}`);
  const folder = scratchFolder({ 'in.csv': `${names.join()}\n${names.map((name) => `v${name}`).join()}\n` });
  const read = (id: string) => ({ id, type: 'source', format: 'csv', path: 'in.csv' });
  const nodes = [read('in'), read('side'), { id: 'both', type: 'join', with: 'side', on: ['c0'], how: 'semi' }];
  const result = await runJob(folder, job([...nodes, destination('main')]));
  expect(result.written, ending(result)).toMatchObject([{ rows: 1 }]);
});
