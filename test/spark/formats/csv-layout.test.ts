import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ENGINES, python, scratchFolder } from '../../support/spark';
import { describeReading, latin1, manyLines, readSources, utf16 } from './reading';

// prettier-ignore
const TABLE = { columns: 'id int, name string', rows: [[1, 'pão'], [2, 'b']] };
const LONG = `id,name\n${manyLines((index) => `${index},a`)}`;

// prettier-ignore
describeReading('The ways in which people save a CSV file', 'csv', {
  'tabs, CRLF, a byte order mark and no last line end': { text: '\ufeffid\tname\r\n1\tpão\r\n2\tb', ...TABLE, connect: true },
  'pipes and old Mac line ends': { text: 'id|name\r1|pão\r2|b\r', ...TABLE },
  'empty rows anywhere': { text: '\n,\nid,name\n\n1,pão\n  \n,\n"",""\n2,b\n,,,\n\n', ...TABLE },
  'spaces after separators and around names': { text: 'id , name\n1, "pão"\n2, b\n', ...TABLE },
  'a separator at the end of every line': { text: 'id;name;\n1;pão;\n2;b;\n', ...TABLE },
  'a separator at the end of every row but the header': { text: 'id,name\n1,pão,\n2,b,\n', ...TABLE },
  'a sep= line': { text: 'sep=:\nid:name\n1:pão\n2:b\n', ...TABLE },
  'files joined end to end': { text: 'id,name\n1,pão\nid,name\n2,b\n', ...TABLE },
  'compressed files, one of them empty': {
    files: { 'a.csv.gz': gzipSync('id,name\n1,pão\n'), 'b.csv': '\ufeffID,Name \n2,b\n', 'c.csv': '' },
    rows: TABLE.rows,
    connect: true,
  },
  'comments and a longer separator': { text: '# by me\nid||name\n1||pão\n2||b\n', options: { sep: '||', comment: '#' }, ...TABLE },
  'quoted separators, quotes and line breaks, as Excel saves them': {
    text: '\ufeff"the\nid",note\r\n1,"a ""b"", c"\r\n2,"x\ny"\r\n3,5" nail\r\n4,\r\n',
    columns: 'the\nid int, note string',
    rows: [[1, 'a "b", c'], [2, 'x\ny'], [3, '5" nail'], [4, null]],
  },
  'quotes escaped with a backslash': { text: 'id,note\n1,"a \\"b\\", c"\n', rows: [[1, 'a "b", c']] },
  'backslashes and spaces are text': { text: 'a,b\n"C:\\x\\", y \n', rows: [['C:\\x\\', ' y ']] },
  'one column': { text: 'word\nword\na;b\nc\nd\n', columns: 'word string', rows: [['word'], ['a;b'], ['c'], ['d']] },
  'blank and repeated names': { text: ',a,A,b.`c`\n0,1,2,3\n', columns: '_c0 int, a1 int, A2 int, b.`c` int', count: 1 },
  'no header': { text: '1,5;x\n2,25;y\n', options: { header: false }, columns: '_c0 double, _c1 string', rows: [[1.5, 'x'], [2.25, 'y']] },
  'only a header': { text: 'id;name\n', columns: 'id string, name string', rows: [] },
  'an empty file': { text: '', columns: '', rows: [], warning: /is empty.*schema/, connect: true },
  'an empty quoted value in a column that is left out': {
    text: 'id,middle,qty,suffix,price\n1,"",5,", Jr.",70\n2,"",6,"Sr.",80\n',
    schema: 'qty INT, suffix STRING, price INT',
    rows: [[5, ', Jr.', 70], [6, 'Sr.', 80]],
  },
  'a column that Spark has a use for': { text: 'id,_corrupt_record,name\n1,,Ann\n', rows: [[1, null, 'Ann']] },
  'partition folders of any name': {
    files: { 'place=a/is_odd=1/a.csv': 'id\n1\n', 'place=b/is_odd=0/a.csv': 'id\n2\n' },
    rows: [[1, 'a', 1], [2, 'b', 0]],
    connect: true,
  },
  'partition folders keep their zeros': {
    files: { 'zip=00123/day=1/a.csv': 'id\n1\n', 'zip=45000/day=2/a.csv': 'id\n2\n' },
    columns: 'id int, zip string, day int',
    rows: [[1, '00123', 1], [2, '45000', 2]],
  },
  'partition folders keep their fractions': {
    files: { 'version=1.1/rate=0.5/a.csv': 'id\n1\n', 'version=1.10/rate=2/a.csv': 'id\n2\n' },
    rows: [[1, '1.1', 0.5], [2, '1.10', 2]],
  },

  'skip_rows, in every file': {
    files: { 'a.csv': '"Sales" of May\n\nid,name\n1,pão\n', 'b.csv': ',\n\nid,name\n2,b\n' },
    skip_rows: 2,
    ...TABLE,
    connect: true,
  },
  'a row of totals': { text: 'id,name,n\n1,a,2\n2,b,3\nTotal,,5\n', error: /in\.csv.*totals: 'Total,,5'.*skipTotals/, connect: true },
  'what may be totals, above other rows': { text: 'brand,n\nTotal,12\nShell,10\n', count: 2, warning: /'Total,12'.*skipTotals/ },
  'totals, left out when asked': {
    text: 'id;name\n1;pão\nSubtotal:;R$ 1,50\n2;b\nTOTAL GERAL;1.234,5\n',
    options: { skipTotals: true },
    ...TABLE,
  },
  'totals, kept when asked': { text: 'item,n\na,1\nTotal,1\n', options: { skipTotals: false }, rows: [['a', 1], ['Total', 1]] },
  'sums with no label': { text: 'id,name,n\n1,a,0.1\n2,b,0.2\n,,0.3\n', error: /in\.csv.*totals: ',,0\.3'.*skipTotals/, connect: true },
  'sums with a longer label': { text: 'item;n;mean\na;1.000,5;2\nb;2,25;4\nTotal sales;1.002,75;3\n', error: /totals: 'Total sales;1\.002,75;3'/ },
  'sums, left out of each file when asked': {
    files: { 'a.csv': 'id,n\n1,2\n2,3\n5,\n,5\n', 'b.csv': 'id,n\n3,1\n4,1\n,5\n' },
    options: { skipTotals: true },
    rows: [[1, 2], [2, 3], [5, null], [3, 1], [4, 1], [null, 5]],
    warning: /last row of .*a\.csv is left out.*',5'/,
  },
  'what is above a labelled total is data': { text: 'up,id\n,1\n1,2\n,3\nTotal,6\n', options: { skipTotals: true }, count: 3 },
  'a missing id is no label, nor a repeated number a sum': { text: 'id,a,b\n1,2,0\n,2,7\n,5,7\n', count: 3 },
  'a company named Total': { text: 'who,what,n\nTotal,fuel,1\nTotal,2026-01-03,2\nTotal 7,,3\nTotal,,\n', count: 4 },
  'units, left out when asked': {
    files: { 'a.csv': 'id,name\n[no.],text\n1,pão\n', 'b.csv': 'id,name\n[no.],text\n2,b\n' },
    options: { skipUnits: true },
    ...TABLE,
  },
  'a slip in the first row': { text: 'name,age\nx,old\ny,3\nz,4\n', count: 3, warning: /age .*'old'/ },
  'headers in another order, letter case and separator': { files: { 'a.csv': 'id,name\n1,pão\n', 'b.csv': '\nName;ID\nb;2\n' }, ...TABLE },
  'a header that gains a column': {
    files: { 'day=1/a.csv': 'id,n\n1,5\n', 'day=2/a.csv': 'n,code,id\n6,x,2\n', 'day=3/a.csv': 'id,n\n3,7\n' },
    columns: 'id int, n int, code string, day int',
    rows: [[1, 5, null, 1], [2, 6, 'x', 2], [3, 7, null, 3]],
    warning: /day=1\/a\.csv has no column code/,
  },
  'headers with nothing in common': { files: { 'a.csv': 'id,name\n1,aaa\n', 'b.csv': 'x,y\nb,2\n' }, error: /b\.csv.*shares no name.*a\.csv/ },
  'one column, in which two quotes are NULL': { text: 'v\na\n""\n\n" "\nc\n', rows: [['a'], [null], [' '], ['c']] },
  'a column that is also a partition folder': { files: { 'day=1/a.csv': 'day,id\n5,1\n' }, columns: 'day int, id int', rows: [[5, 1]] },
  'too few values': { text: 'id,name,n\n1,a,2\n2,b\n', error: /in\.csv.*as many values.*'2,b'.*mode/, connect: true },
  'too many values': { text: 'id,v\n1,a\n2,b,c\n3,d\n', error: /in\.csv.*as many values.*'2,b,c'/ },
  'too many values, left out when asked': { text: 'id,name\n1,pão\n9,x,y\n2,b\n', options: { mode: 'dropMalformed' }, ...TABLE },
  'quotes that mean nothing': { text: 'id\tname\n1\t"Big" Joe\n', options: { quote: '' }, rows: [[1, '"Big" Joe']] },

  'windows-1252, unannounced': { text: latin1('id,name\n1,pão\n'), error: /in\.csv is not text in UTF-8.*encoding/ },
  'windows-1252': { text: latin1('id,name\n1,pão\n2,b\n'), options: { encoding: 'windows-1252' }, ...TABLE, connect: true },
  'windows-1252 under the name latin1': { text: latin1('a,b\nd\x92\xc9t\xe9,\x80\n'), options: { charset: 'latin1' }, rows: [['d’Été', '€']] },
  'UTF-16, unannounced': { text: utf16('id\tname\r\n1\tpão\r\n'), error: /encoding.*UTF-16/ },
  'UTF-16': { text: utf16('id\tname\r\n1\tpão\r\n2\tb\r\n'), options: { encoding: 'UTF-16' }, ...TABLE },
  'a replacement character that is really there': { text: 'id,name\n1,\ufffd\n', rows: [[1, '\ufffd']] },
});

// prettier-ignore
describeReading('A CSV file that is longer than the sample, and split', 'csv', {
  'a late code keeps its column text': { text: `${LONG}007,b\n`, columns: 'id string, name string', count: 601 },
  'a late quoted line break': { text: `${LONG}600,"x\n1,y"\n`, columns: 'id int, name string', count: 601, connect: true },
  'a late quote that is never closed': { text: `${LONG}600,"x\n601,y\n`, error: /in\.csv has a quoted value/ },
  'a late quote in the wrong place': { text: `${LONG}600,"x"y"z"\n`, error: /in\.csv has a quoted value/, connect: true },
  'the same, with totals left out': { text: `${LONG}600,"x"y"z"\n`, options: { skipTotals: true }, error: /in\.csv has a quoted value/ },
  'totals at the end': { text: `${LONG}Total,9\n`, error: /in\.csv.*'Total,9'/ },
  'sums at the end': { text: `id,n\n${manyLines((index) => `${index},2`)},1200\n`, error: /in\.csv.*totals: ',1200'/ },
  'a late extra value': { text: `${LONG}600,x,y\n`, error: /in\.csv.*'600,x,y'/ },
  'late bytes of another encoding': { text: latin1(`${LONG}600,pão\n`), error: /in\.csv is not text in UTF-8/, connect: true },
  'skip_rows leaves out only the top': { text: `Title\n${LONG}`, skip_rows: 1, columns: 'id int, name string', count: 600 },
}, { 'spark.sql.files.maxPartitionBytes': '3000' });

it.each(ENGINES)('reads no file that comes after its lines were checked, on %s Spark', async (on) => {
  const code = `
    from pathlib import Path
    from jobgraph_runtime import read_csv

    rows = read_csv(new_run(args).node("in"), "data", schema="name STRING, n INT")
    Path(args, "data/late.csv").write_text("name,n\\nTotal,3\\n")
    result = sorted(row.n for row in rows.collect())
  `;
  const folder = scratchFolder({ 'data/a.csv': 'name,n\na,1\n', 'data/b.csv': 'name,n\nb,2\n' });
  expect(await python(code, { on, args: folder })).toEqual([1, 2]);
});

it('reads back any text that was saved by the rules of CSV', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a é,;\t|"\'\\#\n'), maxLength: 6 }).map((text) => `x${text}`);
  const file = fc.record({
    rows: fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 30 }),
    separator: fc.constantFrom(',', ';', '\t', '|'),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    quoteAll: fc.boolean(),
  });
  const files = fc.sample(file, { seed: 9, numRuns: 8 });
  const sources = files.map(({ rows, separator, lineEnd, quoteAll }) => {
    const needsQuotes = (text: string) => quoteAll || text.includes(separator) || /["\n]/.test(text);
    const write = (text: string) => (needsQuotes(text) ? `"${text.replaceAll('"', '""')}"` : text);
    return { text: [['a', 'b', 'c'], ...rows].map((row) => row.map(write).join(separator) + lineEnd).join('') };
  });
  const outcomes = await readSources('csv', sources);
  expect(outcomes.map(({ rows, error }) => rows ?? error)).toEqual(files.map(({ rows }) => rows));
});
