import { expect, test } from 'vitest';
import { loadSourceColumns } from '../../../core/analysis/sources/source-columns';
import { readJob } from '../../../core/model/job';
import type { JsonObject } from '../../../core/syntax/json';
import { diskFiles } from '../../../runner/system/disk-files';
import { scratchFolder } from '../../support/scratch';
import { formula, SHEET_TOPS, workbook, type Cell } from '../../support/workbook';

async function columnsOf(book: Uint8Array, options: JsonObject = {}) {
  const job = readJob({ nodes: [{ id: 'in', type: 'source', format: 'excel', path: 'in.xlsx', options }] });
  return (await loadSourceColumns(job, diskFiles(scratchFolder({ 'in.xlsx': book })))).get('in');
}

const ROWS: Cell[][] = [
  [' id ', 'R&D', formula('total')],
  [1, 'a', 2],
];
const LONG = [['id'], ...Array.from({ length: 20_000 }, (_, at) => [at])];

test.each<[string, Parameters<typeof workbook>[0], JsonObject]>([
  ['id, R&D, total', { Old: { rows: [['x']], hidden: true }, New: ROWS }, {}],
  ['id, R&D, total', { First: [['x']], Second: [['Title'], ...ROWS] }, { sheet: 'SECOND', headerRow: 2 }],
  ['R&D', { Only: [['Title'], ...ROWS] }, { range: '$b$2:B' }],
  [
    'id, …',
    {
      Only: [
        ['id', 'a', 'A', 2026],
        [1, 2, 3, 4],
      ],
    },
    {},
  ],
  [
    'id, a, …',
    {
      Only: [
        ['id', 'a'],
        [1, 2, 'note'],
      ],
    },
    {},
  ],
  ['id, …', { Only: LONG }, {}],
  ['…', { Only: ROWS }, { sheet: '{name}' }],
  ['…', { Only: ROWS }, { header: false }],
])('a workbook has the columns %s', async (expected, sheets, options) => {
  const { fields, complete } = (await columnsOf(workbook(sheets), options))!;
  expect([...fields.map(({ name }) => name), ...(complete ? [] : ['…'])].join(', ')).toBe(expected);
});

test.each(SHEET_TOPS)('the header under a title is found in %j', async (rows, headerRow) => {
  expect((await columnsOf(workbook({ Only: rows })))?.headerRow ?? null).toBe(headerRow);
});

test('a file that is no workbook, or unpacks to too much, has no columns', async () => {
  expect(await columnsOf(Buffer.from('id\n1\n'))).toBeUndefined();
  expect(await columnsOf(workbook({ Only: ROWS }, { 'xl/large.xml': new Uint8Array(33 * 2 ** 20) }))).toBeUndefined();
});
