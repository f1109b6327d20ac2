/** The header that we predict for a CSV file, against the one that the script's reader finds. */
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { csvColumns } from '../../core/analysis/sources/csv-header';
import { python } from '../support/spark';

const NAMES = ['id', 'Id', 'name', ' padded ', '', 'a,b', 'a;b', 'two\nlines', 'say "x"', 'preço', '_c1', '2026'];
const VALUES = ['1', '2', 'x', 'some words', '', '1,5', 'a;b', 'a|b', 'say "x"'];

const csvFile = fc
  .record({
    separator: fc.constantFrom(',', ';', '\t', '|', ', '),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    above: fc.constantFrom('', '', '', '', '\n', 'Report\n', 'Report,,\n', ',,\n', 'sep=;\n'),
    quotesAll: fc.boolean(),
    header: fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 4 }),
    rows: fc.array(fc.array(fc.constantFrom(...VALUES), { minLength: 4, maxLength: 4 }), { maxLength: 4 }),
    skipRows: fc.constantFrom(0, 0, 0, 1),
  })
  .map(({ separator, lineEnd, above, quotesAll, header, rows, skipRows }) => {
    const needsQuotes = (cell: string): boolean =>
      quotesAll || cell.includes(separator.charAt(0)) || /["\n]/.test(cell);
    const line = (cells: string[]): string =>
      cells
        .slice(0, header.length)
        .map((cell) => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell))
        .join(separator);
    return { text: above + [header, ...rows].map(line).join(lineEnd) + lineEnd, skipRows };
  });

it('names the same columns wherever we claim to know them', async ({ annotate }) => {
  const files = fc.sample(csvFile, { seed: 4, numRuns: 2_000, unbiased: true });
  const found = await python<(string[] | null)[]>(
    `
    from jobgraph_runtime.readers.csv.layout import csv_column_names, find_csv_layout
    from jobgraph_runtime.engine.errors import JobError
    from jobgraph_runtime.engine.options import Options
    from jobgraph_runtime.readers.context import ReadContext
    from jobgraph_runtime.readers.text.files import TextSample

    context = ReadContext(new_run().node("in"), "a", Options({}))

    def names(text, skipRows):
        try:
            layout = find_csv_layout(context, TextSample("a", text, True, True), skipRows, [])
        except JobError:
            return None
        return layout and csv_column_names(layout.header)
    result = [names(**file) for file in args]
    `,
    { args: files },
  );
  // The reader drops a nameless column only once it has seen that it is empty, which the layout does not tell.
  const named = (names: string[]): string => JSON.stringify(names.filter((name) => !/^_c\d_*$/.test(name)));
  const claims = files.flatMap((file, at) => {
    const ours = csvColumns(file.text, true, { skip_rows: file.skipRows });
    return ours?.complete && found[at]
      ? { ...file, ours: named(ours.fields.map(({ name }) => name)), theirs: named(found[at]) }
      : [];
  });
  await annotate(`Claimed the header of ${claims.length} of ${found.filter(Boolean).length} readable files`);
  expect(claims.filter(({ ours, theirs }) => ours !== theirs)).toEqual([]);
  expect(claims.length).toBeGreaterThan(files.length / 5);
});
