import { describeReading, latin1, manyLines, utf16 } from './reading';

// prettier-ignore
const TABLE = { columns: 'id bigint, name string', rows: [[1, 'pão'], [2, null]] };
const ARRAY = '[\r\n  {"id": 1, "name": "pão"},\r\n  {"id": 2}\r\n]\r\n';
const LONG = manyLines((id) => JSON.stringify({ id, parts: [{ a: 1 }, { a: 2 }] }));

// prettier-ignore
describeReading('JSON', 'json', {
  'lines, with a byte order mark and blank lines': { text: '\ufeff{"id":1,"name":"pão"}\r\n\r\n  \r\n{"id":2}', ...TABLE, connect: true },
  'an indented array, with a byte order mark': { text: `\ufeff${ARRAY}`, ...TABLE, connect: true },
  'an array on one line': { text: ARRAY.replaceAll('\r\n', ''), ...TABLE },
  'one indented object to a file': { files: { 'a.json': { id: 1, name: 'pão' }, 'b.json': { id: 2 } }, ...TABLE },
  'UTF-16': { text: utf16(ARRAY), options: { encoding: 'UTF-16' }, schema: TABLE.columns, ...TABLE },
  'UTF-16 in a folder with brackets, whose columns Spark cannot find': { text: utf16(ARRAY), options: { encoding: 'UTF-16' }, error: /Declare a schema, or rename/ },
  'lines in windows-1252': { text: latin1('{"id":1,"name":"pão"}\r\n{"id":2}\r\n'), options: { encoding: 'windows-1252' }, ...TABLE },
  'an empty array': { text: '[]\n', columns: '', rows: [], warning: /is empty/ },
  'more digits than a double keeps': { text: '{"n":12345678901234567.89}\n', rows: [['12345678901234567.89']] },
  'many lines with lists of objects': { text: LONG, count: 600 },
  'a broken line': { text: '{"id":1}\n{"id":\n{"id":3}\n', error: /in\.json is not valid JSON at line 2/ },
  'a broken line, left out when asked': { text: '{"id":1}\n{"id":\n', options: { mode: 'DROPMALFORMED' }, rows: [[1]] },
  'a late broken line': { text: `${LONG}{"id":\n`, error: /in\.json has invalid JSON.*\{"id":/, connect: true },
  'a late line with two objects': { text: `${LONG}{"id":1}{"id":2}\n`, error: /in\.json is not one valid JSON value/, connect: true },
  'late bytes of another encoding': { text: latin1(`${LONG}{"name":"pão"}\n`), error: /in\.json is not text in UTF-8/ },
  'indented objects one after another': { text: '{\n"id":1\n}\n{\n"id":2\n}\n', error: /line 4.*one array/ },
  'lines beside a document': { files: { 'a.json': ARRAY, 'b.json': '{"id":3}\n{"id":4}\n' }, error: /b\.json is not one valid JSON value/ },
  'values that are not objects': { text: '[1, 2]\n', error: /in\.json.*other than an object/ },
  'a schema': { text: ARRAY, schema: 'name STRING, id INT', columns: 'name string, id int', rows: [['pão', 1], [null, 2]] },
  'a value that does not fit the schema': { text: '{"id":1}\n{"id":"x"}\n', schema: 'id INT', error: /in\.json.*schema.*"x"/, connect: true },
  'a schema in another letter case': { text: ARRAY, schema: 'ID INT', error: /ID.*spells it id/ },
  'keys that differ in letter case, nested and across files': {
    files: { 'a.json': '{"who":{"email":"a"}}\n', 'b.json': '{"who":{"Email":"b"}}\n' },
    error: /who\.Email and who\.email/,
  },
  'a late key in another case than the schema': { text: `${LONG}{"ID":5}\n`, schema: 'id INT', error: /id and ID/ },
  'such keys in different objects': { text: '{"id":1,"of":{"ID":2}}\n', schema: 'id INT', rows: [[1]] },
  'late long numbers, which change only their own column': {
    text: `${manyLines(() => '{"a":0.5,"b":0.5,"c":[0.5]}')}{"a":0.12345678901234567891,"b":0.30000000000000004,"c":[9007199254740993]}\n`,
    columns: 'a decimal(38,20), b double, c array<decimal(38,1)>',
    count: 601,
  },
  'numbers that no one type holds': { text: '{"n":9007199254740993}\n{"n":1e300}\n', columns: 'n string', count: 2 },
  'a pinned double': { text: '{"o":{"n":9007199254740993}}\n', schema: 'o struct<n:double>', options: { exactTypes: true }, error: /o\.n .*DOUBLE would change/ },
  'a pinned folder': { files: { 'zip=01067/a.json': '{"id":1}\n' }, schema: 'id int, zip int', options: { exactTypes: true }, error: /zip .*INT would change/ },
  'a pinned decimal': { text: '{"n":1.005}\n', schema: 'n decimal(20,2)', options: { exactTypes: true }, error: /column n .*would change/ },
  'objects that are always empty': {
    text: '{"id":1,"tags":{},"o":{"x":1,"list":[{}]}}\n',
    columns: 'id bigint, o struct<list:array<string>,x:bigint>, tags string',
    rows: [[1, [['{}'], 1], '{}']],
    connect: true,
  },
  'empty text among other values': {
    text: '{"a":5,"b":[{"c":1.5}],"d":"x"}\n{"a":"","b":[{"c":""}],"d":""}\n',
    columns: 'a bigint, b array<struct<c:double>>, d string',
    rows: [[5, [[1.5]], 'x'], [null, [[null]], '']],
  },
  'the schema that Pin Schema writes for odd keys': { text: '{"o":{"dc:title":"x"}}\n', schema: 'o struct<`dc:title`:string>', rows: [[['x']]] },
  'a document whose name has a colon': { files: { '10:30.json': ARRAY }, ...TABLE },
});

// prettier-ignore
describeReading('Text', 'txt', {
  'skip_rows': { text: '\ufefftitle\r\n\r\n a \r\n\r\nb', skip_rows: 2, columns: 'value string', rows: [[' a '], [''], ['b']], connect: true },
  'UTF-16': { text: utf16('pão\r\nb\r\n'), options: { encoding: 'UTF-16' }, rows: [['pão'], ['b']] },
  'bytes of another encoding': { text: latin1('pão\n'), error: /in\.txt is not text in UTF-8/ },
});
