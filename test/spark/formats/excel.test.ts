import { expect, test } from 'vitest';
import { describeInMatrix, python, scratchFolder } from '../../support/spark';
import {
  declaringSize,
  elapsed,
  errorCell,
  formula,
  padded,
  SHEET_TOPS,
  timeOfDay,
  workbook,
  type Cell,
} from '../../support/workbook';
import { copy, readEach, succeeds } from './jobs';

const DAY = new Date('2026-01-31Z');
const TABLE: Cell[][] = [
  ['id', 'amount'],
  [1, 2.5],
  [2, 4],
];
const ROWS = [
  { id: 1, amount: 2.5 },
  { id: 2, amount: 4 },
];

const FILES = {
  'types.xlsx': workbook({
    Old: { rows: [['x']], hidden: true },
    Types: [
      ['id', ' code ', 'zip', 'day', 'at', 'ok', 'mixed', 'sum', 'clock', 'long', null, 'text'],
      [
        1,
        '00123',
        padded(123),
        DAY,
        new Date('2026-03-29T01:30:00.250Z'),
        true,
        7,
        formula(2),
        timeOfDay(0.5),
        1e12,
        null,
        'a_x000D_\né',
      ],
      [],
      [2, '12', padded(45000), null, DAY, false, DAY, formula(''), elapsed(1.5), { xml: ' s="2">' }, 'note', ' b'],
      [3, null, null, null, null, null, errorCell('#N/A')],
    ],
  }),
  'report.xlsx': workbook({
    Notes: [['x']],
    Orders: [['Orders of May'], [], ...TABLE, ['Total', 6.5]],
    Boxed: [['x', 'y'], ...TABLE.map((row) => ['x', ...row, 'x']), [null, 'Source: us']],
    Sums: [...TABLE, [null, 6.5]],
    Typed: [
      ['id', 'day'],
      ['1,5', '31/01/2026'],
    ],
    Bare: TABLE.slice(1),
    Fresh: [
      ['id', 'sum'],
      [1, formula(null)],
    ],
  }),
  'parts/day=1/a b.xlsx': workbook({ Only: TABLE.slice(0, 2) }),
  'parts/day=2/b.xlsx': workbook({
    Only: [
      ['AMOUNT', 'id'],
      [4, 2],
      ['n/a', 3],
    ],
  }),
  'parts/day=2/~$b.xlsx': 'who has it open',
  'bomb.xlsx': declaringSize(workbook({ Only: TABLE }), 2 ** 30),
  'text.xlsx': 'id\n1\n',
};

const excel = (path: string, options: object = {}, more: object = {}) => ({ format: 'excel', path, options, ...more });
const OUT = [{ format: 'json', path: 'out' }];

describeInMatrix('reading Excel', (on) => {
  test('cells keep what they hold, wherever the table lies', async () => {
    const warnings: string[] = [];
    const [types, titled, boxed, sums, bare, parts, declared] = await readEach(
      scratchFolder(FILES),
      [
        excel('types.xlsx'),
        excel('report.xlsx', { sheet: 'orders', headerRow: 3, skipTotals: true }),
        excel('report.xlsx', { sheet: 'Boxed', range: 'B2:C4' }),
        excel('report.xlsx', { sheet: 'Sums', skipTotals: true }),
        excel('report.xlsx', { sheet: 'Bare', header: false }, { schema: 'id INT, amount DECIMAL(3,1)' }),
        excel('parts', { nullValue: 'n/a' }),
        excel('types.xlsx', {}, { schema: 'CODE INT, id STRING' }),
        excel('report.xlsx', { sheet: 'Typed' }),
      ],
      { on, onUpdate: (update) => update.type === 'warning' && warnings.push(update.message) },
    );
    expect(types).toEqual([
      {
        id: 1,
        code: '00123',
        zip: '00123',
        day: '2026-01-31',
        at: '2026-03-29T01:30:00.250',
        ok: true,
        mixed: '7',
        sum: 2,
        clock: '12:00:00',
        long: 1e12,
        text: 'a\r\né',
      },
      {
        id: 2,
        code: '12',
        zip: '45000',
        at: '2026-01-31T00:00:00.000',
        ok: false,
        mixed: '2026-01-31',
        clock: '36:00:00',
        _c10: 'note',
        text: ' b',
      },
      { id: 3, mixed: '#N/A' },
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/mixed is read as text.* G4 of types.xlsx has '2026-01-31'/),
      expect.stringMatching(/its numbers, such as '1,5', are stored as text/),
      expect.stringMatching(/its dates, such as/),
    ]);
    expect([titled, boxed, sums, bare]).toEqual([ROWS, ROWS, ROWS, ROWS]);
    expect(parts).toEqual([
      { ...ROWS[0], day: 1 },
      { ...ROWS[1], day: 2 },
      { id: 3, day: 2 },
    ]);
    expect(declared).toEqual([{ CODE: 123, id: '1' }, { CODE: 12, id: '2' }, { id: '3' }]);
  });

  test.each<[RegExp, object]>([
    [/report.xlsx has no sheet "Ordrs", only "Notes", .* sheet to "Orders"/, excel('report.xlsx', { sheet: 'Ordrs' })],
    [
      /amount has '2.5' in row 2 of report.xlsx, which is no INT/,
      excel('report.xlsx', { sheet: 'Sums', skipTotals: true }, { schema: 'amount INT' }),
    ],
    ...(on === 'connect'
      ? []
      : ([
          [/title. If row 3 is its header, set the option headerRow to 3/, excel('report.xlsx', { sheet: 'Orders' })],
          [/nothing in row 2.*row 3 is the next/, excel('report.xlsx', { sheet: 'Orders', headerRow: 2 })],
          [/totals, in row 6/, excel('report.xlsx', { sheet: 'Orders', headerRow: 3 })],
          [/CODE .* 00123, .* INT would change/, excel('types.xlsx', { exactTypes: true }, { schema: 'CODE INT' })],
          [/seems to have no header/, excel('report.xlsx', { sheet: 'Bare' })],
          [/formula in B2 .* never computed/, excel('report.xlsx', { sheet: 'Fresh' })],
          [/unpacks to more than 512 MB/, excel('bomb.xlsx')],
          [/no .xlsx workbook/, excel('text.xlsx')],
        ] as [RegExp, object][])),
  ])('refuses with %s', async (message, source) => {
    const { error } = await copy(scratchFolder(FILES), source, OUT, { on });
    expect(error?.message).toMatch(message);
    expect(error?.location?.node).toBe('in');
  });
});

test('a run finds the titles that the editor does, and stops at its limit of cells', async () => {
  const folder = scratchFolder({
    ...FILES,
    ...Object.fromEntries(SHEET_TOPS.map(([rows], at) => [`${at}.xlsx`, workbook({ Only: rows })])),
  });
  // This leaves the library imported, which a snippet could not ask for.
  await succeeds(copy(folder, excel('0.xlsx'), OUT));
  const code = `
    from pathlib import Path
    from jobgraph_runtime.readers.excel.layout import header_below_title
    from jobgraph_runtime.readers.excel.sheet import Area, read_sheet
    books = [Path(args["folder"], f"{at}.xlsx").read_bytes() for at in range(args["count"])]
    result = [header_below_title(read_sheet(book, None, Area()).rows) for book in books]
    try:
        read_sheet(books[0], None, Area(), cells_left=5)
    except Exception as error:
        result.append(str(error))
  `;
  expect(await python(code, { args: { folder, count: SHEET_TOPS.length } })).toEqual([
    ...SHEET_TOPS.map(([, headerRow]) => headerRow),
    expect.stringMatching(/too large/),
  ]);
});
