import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../../core/syntax/json';
import { jsonLines, jsonSource } from '../../support/jobs';
import { describeOnEngines, runJob, scratchFolder, type TestOptions } from '../../support/spark';
import { workbook } from '../../support/workbook';
import { readEach, succeeds } from '../formats/jobs';

const TEXTS = ['=1+1', '00123', '#N/A', 'é\r\u0001_x0041_', '-1"&A1&"'];
const FILES = {
  'in.json': jsonLines(TEXTS.map((text, id) => ({ id, text })).toReversed()),
  'out/plain.csv': 'old',
  'out/folder.csv/part-0.csv': 'old',
  'out/mine.xlsx': workbook({ Sheet1: [['a']], Budget: [['b']] }),
};

const file = (name: string, more: JsonObject = {}): JsonObject => ({
  format: name.endsWith('.xlsx') ? 'excel' : 'csv',
  path: `out/${name}`,
  single_file: true,
  ...more,
});

function write(folder: string, columns: string[], destinations: JsonObject[], options: TestOptions) {
  const nodes = [
    jsonSource('in', { schema: 'id INT, text STRING' }),
    { id: 'spread', type: 'repartition', input: 'in', num_partitions: 3 },
    { id: 'sorted', type: 'sort', input: 'spread', columns: ['id'] },
    { id: 'rows', type: 'select', input: 'sorted', columns },
    ...destinations.map((values, at) => ({ id: `out${at}`, type: 'destination', input: 'rows', ...values })),
  ];
  return runJob(folder, { version: 1, name: 'one', nodes }, { ...options, force: true });
}

const textOf = (folder: string, name: string): string => readFileSync(path.join(folder, 'out', name), 'utf8');

describeOnEngines('one file', (on) => {
  test('is exact for programs, marked for spreadsheets, and typed in Excel', async () => {
    const folder = scratchFolder(FILES);
    chmodSync(path.join(folder, 'out/plain.csv'), 0o600);
    const typed = ['id', 'text', "DATE'2026-01-31' AS day", "TIMESTAMP'2026-01-31 10:30:00.25' AS at", 'id = 0 AS ok'];
    const unfit = ["DATE'1850-01-01' AS old", '1234567890123456789 AS long', '2.50 AS `=price`', '0.1D + 0.2D AS sum'];
    const two = { columns: ['id', 'text'] };
    const destinations = [
      file('plain.csv', two),
      file('new/packed.csv.gz', two),
      file('people.csv', { columns: ['text', 'long', '=price'], for_spreadsheets: true }),
      file('book.xlsx', { options: { sheet: 'Texts' } }),
    ];
    await succeeds(write(folder, [...typed, ...unfit], destinations, { on }));

    const plain = 'id,text\n0,=1+1\n1,00123\n2,#N/A\n3,"é\r\u0001_x0041_"\n4,"-1""&A1&"""\n';
    expect(textOf(folder, 'plain.csv')).toBe(plain);
    expect(statSync(path.join(folder, 'out/plain.csv')).mode & 0o777).toBe(0o600);
    expect(gunzipSync(readFileSync(path.join(folder, 'out/new/packed.csv.gz'))).toString()).toBe(plain);
    const marked = ["'=1+1", '"=""00123"""', '"#N/A"', '"é\r\u0001_x0041_"', `"'-1""&A1&"""`];
    expect(textOf(folder, 'people.csv')).toBe(
      `\ufefftext,long,'=price\n${marked.map((text) => `${text},"=""1234567890123456789""",2.50\n`).join('')}`,
    );
    expect(readdirSync(path.join(folder, 'out')).filter((name) => name.startsWith('.'))).toEqual([]);

    const parts = unzipSync(readFileSync(path.join(folder, 'out/book.xlsx')));
    expect(strFromU8(parts['xl/worksheets/sheet1.xml']!)).not.toMatch(/<f[ >]|t="e"/);
    const [rows] = await readEach(folder, [{ format: 'excel', path: 'out/book.xlsx', options: { sheet: 'Texts' } }], {
      on,
    });
    const constant = {
      day: '2026-01-31',
      at: '2026-01-31T10:30:00.250',
      old: '1850-01-01',
      long: '1234567890123456789',
      '=price': 2.5,
      sum: 0.1 + 0.2,
    };
    expect(rows).toEqual(TEXTS.map((text, id) => ({ id, text, ok: id === 0, ...constant })));
  });

  test('stays as it was when a later destination fails, or something else changes it', async () => {
    const folder = scratchFolder(FILES);
    const failed = await write(folder, ["repeat('x', 32768) AS long"], [file('plain.csv'), file('new/book.xlsx')], {
      on,
    });
    expect(failed.error?.message).toMatch(/In row 1, long has more than the 32,767 characters/);
    expect(textOf(folder, 'plain.csv')).toBe('old');
    expect(existsSync(path.join(folder, 'out/new'))).toBe(false);

    // The second destination is staged between the look at the first and its commit.
    const overtaken = await write(folder, ['id'], [file('plain.csv'), file('other.csv')], {
      on,
      onUpdate(update) {
        if (update.type === 'node' && update.node === 'out0' && update.state === 'running')
          writeFileSync(path.join(folder, 'out/plain.csv'), 'newer');
      },
    });
    expect(overtaken.error?.message).toMatch(/something else changed it/);
    expect(textOf(folder, 'plain.csv')).toBe('newer');
  });
});

test.each<[RegExp, string, JsonObject]>([
  [/is a folder/, 'id', file('folder.csv')],
  [/already exists/, 'id', file('plain.csv', { mode: 'error' })],
  [/would delete its sheet "Budget"/, 'id', file('mine.xlsx')],
  [/cannot hold the column ids/, 'array(id) AS ids', file('book.xlsx')],
  [/1,048,580 rows do not fit/, 'explode(sequence(1, 209716)) AS n', file('book.xlsx')],
])('one file is refused with %s', async (message, column, destination) => {
  const { error } = await write(scratchFolder(FILES), [column], [destination], {});
  expect(error?.message).toMatch(message);
});
