/** What the readers do to be quick changes no answer. */
import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { python, scratchFolder } from '../support/spark';

const SEED = 19;

const joined = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 5 });

test('a shortcut gives a value the pattern that it would get without', async () => {
  const spelling = fc.oneof(
    joined('0', '1', '23', '456', '7890', '-', '.', ',', 'e', ' '),
    joined('true', 'FALSE', 'R', '$', '€', 'Jan ', 'september ', 'x', 'é', '31', ', 2026', ' 2026', '5'),
    fc
      .tuple(
        fc.constantFrom('2026-01-31', '2026/2/3', '2026-02-30', 'May 3, 2026'),
        joined('', ' 10:00', 'T9:05', ':59', '.5', 'Z'),
      )
      .map((parts) => parts.join('')),
  );
  const values = fc.sample(spelling, { seed: SEED, numRuns: 5_000 }).map((text) => text.trim());
  const code = `
    from unittest.mock import patch
    from jobgraph_runtime.engine.options import Options
    from jobgraph_runtime.readers.context import ReadContext
    from jobgraph_runtime.readers.text import profiling

    context = ReadContext(new_run().node("in"), "in.csv", Options())
    quick = profiling.pattern_sql(context)
    with patch.object(profiling, "shortcuts_sql", list):
        careful = profiling.pattern_sql(context)
    values = spark.range(1).select(F.from_json(F.lit(json.dumps(args)), "array<string>").alias("texts"))
    result = values.selectExpr(*(f"transform(texts, v -> {sql})" for sql in (quick, careful))).first()
  `;
  const [quick = [], careful = []] = await python<string[][]>(code, { args: values });
  expect(values.filter((_, at) => quick[at] !== careful[at])).toEqual([]);
  expect(careful).toEqual(expect.arrayContaining(['text', '.', 'year first', 'boolean', 'amount', 'month name, day']));
});

test('columns get the same types and warnings whether or not their usual spelling is found', async () => {
  const usual = ['7', '12345678901', '1.50', 'true', 'word', '2026-01-31', '2026-12-30 23:59:59', '', '1.234'];
  const late = [
    ...usual,
    ...['007', '-0', ' 8 ', '9223372036854775808', '0.12345678901234567891', '123456789012.345', '1,234.5', '1e-05'],
    ...['FALSE ', 'n/a', 'R$ 5', 'R2', 'May 3, 2026', '10:30', 'a\u001fb', '2024-02-29', '2026-02-29', '2026-04-31'],
    ...['2026-01-00', '2026-01-31 24:00:00', '2026-01-31T10:00', '2026-01-31 10:00:00.1234567', '31/01/2026'],
  ];
  const column = fc.tuple(fc.constantFrom(...usual), fc.constantFrom(...late), fc.constantFrom(1, 1, 700));
  const columns = fc.sample(column, { seed: SEED, numRuns: 120 });
  const code = `
    from jobgraph_runtime.engine.literals import sql_value
    from jobgraph_runtime.engine.options import Options
    from jobgraph_runtime.readers.context import ReadContext
    from jobgraph_runtime.readers.text.profiling import TextProfile
    from jobgraph_runtime.readers.text.type_inference import TextColumn
    from jobgraph_runtime.readers.text.usual_spellings import profile_long_columns

    def cell(usual, late, count):
        return f"IF(id >= {1200 - count}, {sql_value(late)}, {sql_value(usual)})"

    def decisions(profile):
        columns, warnings = [TextColumn(context, profile, at, name, name, ",") for at, name in enumerate(names)], []
        for column in columns:
            column.stays_text = lambda patterns, remedy, name=column.name: warnings.append(f"{name}: {remedy}")
        typed = rows.selectExpr(*(f"{column.inferred()} AS {column.name}" for column in columns))
        return [*map(" ".join, typed.dtypes), *warnings]

    context, names = ReadContext(new_run().node("in"), "in.csv", Options()), [f"c{at}" for at in range(len(args))]
    rows = spark.range(0, 1200, 1, 1).selectExpr(*(cell(*own) for own in args), "'in.csv'").toDF(*names, "_file")
    result = [decisions(TextProfile(context, rows, names).measure()), decisions(profile_long_columns(context, rows, names))]
  `;
  const [careful = [], quick] = await python<string[][]>(code, { args: columns });
  expect(quick).toEqual(careful);
  expect(careful.join()).toMatch(/double.*nullValue/);
});

test('plain lines give the rows and types that the checks of each row would give', async () => {
  const usual = {
    string: ['alpha', '"b, ""c"""', 'é'],
    int: ['7', '-12'],
    bigint: ['12345678901', '5'],
    double: ['1.50', '2'],
    boolean: ['true', 'FALSE'],
    date: ['2026-01-31'],
    timestamp: ['2026-12-30 23:59:59', '2026-01-02'],
    timestamp_ntz: ['2026-03-08T02:30'],
    'decimal(6,2)': ['9999.99', '-0.5'],
    smallint: ['12'],
    float: ['0.25'],
  };
  const odd = [
    ...['', '""', ' ', 'NA', '"NA"', '-0', '007', '+5', ' 8', '"8"', '12D', '0x1p3', '2147483648', '40000', '1.234'],
    ...['9223372036854775808', '0.12345678901234567891', '1.5e3', '1e5', '"1,5"', '1.', '.5', '10000.00', 'NaN', '٣'],
    ...['2024-02-29', '2026-02-29', '1900-02-29', '2000-02-29', '2026-04-31', '0000-01-01', '1582-10-10', '2026/01/31'],
    ...['2026-01-31 24:00:00', '2026-01-31T10:00', '2026-01-31 10:00:00.123456Z', '2026-01-31 10:00:00.1234567'],
    ...[
      'True',
      'Total',
      'sum:',
      'Sumatra',
      'C0',
      '"c0"',
      '5" disk',
      '"a"b',
      'a\\"',
      '"a\\"',
      'a,b;c',
      '\ufffd',
      '\u00a0',
    ],
  ];
  const shuffled = fc.shuffledSubarray(Object.entries(usual), { minLength: Object.keys(usual).length });
  const ways = [{}, { sep: ';', nullValue: 'NA' }, { exactTypes: true }].flatMap((options) =>
    [true, false].map((isDeclared) => ({ options, isDeclared })),
  );
  const sources = fc.sample(shuffled, { seed: SEED, numRuns: ways.length }).map((columns, at) => {
    const { options, isDeclared } = ways[at]!;
    const cells = (row: number): string[] => columns.map(([, values]) => values[row % values.length]!);
    const line = (row: string[]): string => row.join(options.sep ?? ',');
    return {
      options,
      schema: isDeclared ? columns.map(([type], position) => `c${position} ${type}`).join() : null,
      first: [columns.map((_, position) => `c${position}`), ...Array.from({ length: 500 }, (_, row) => cells(row))].map(
        line,
      ),
      late: odd.flatMap((value) => columns.map((_, position) => line(cells(0).with(position, value)))),
    };
  });
  const code = `
    from pathlib import Path
    from unittest.mock import patch
    from jobgraph_runtime.readers.csv import reader

    def read(source, lines, scan):
        Path(args["folder"], "in.csv").write_text("\\n".join(lines), "utf-8")
        run = new_run(args["folder"], lambda event: None)
        try:
            run.settings.set("spark.sql.session.timeZone", "Europe/Lisbon")
            with patch.object(reader, "scan_lines", scan):
                df = reader.read_csv(run.node("in"), "in.csv", options=source["options"], schema=source["schema"])
            return [df.dtypes, *df.select(*(F.col(name).cast("string") for name in df.columns)).collect()]
        finally:
            run.cleanup.run_all()

    def compare(source, scan_lines=reader.scan_lines):
        scans = []

        def watched(*given):
            scans.append((given[-1].lines, scan_lines(*given)))
            return scans[-1][1]

        read(source, source["first"], watched)
        expected = scans[0][0]
        plain = [line for line in source["late"] if expected.match_all([line])]
        late = spark.range(1).select(F.explode(F.from_json(F.lit(json.dumps(source["late"])), "array<string>")))
        lines = source["first"] + plain
        return {
            "inPython": plain,
            "inJava": [line for (line,) in late.filter(F.col("col").rlike(expected.java_regex)).collect()],
            "quick": read(source, lines, watched),
            "plainRows": scans[1][1].plain_rows,
            "careful": read(source, lines, lambda *given: scan_lines(*given[:-1], None)),
        }

    result = list(map(compare, args["sources"]))
  `;
  type Comparison = Record<'inPython' | 'inJava' | 'quick' | 'careful', unknown[]> & { plainRows: number };
  for (const found of await python<Comparison[]>(code, { args: { folder: scratchFolder(), sources } })) {
    expect(found.inPython.length).toBeGreaterThan(80);
    expect(found.inJava).toEqual(found.inPython);
    expect(found.plainRows).toBe(500 + found.inPython.length);
    expect(found.quick).toEqual(found.careful);
  }
});

test('bytes are bad just where a strict decoder refuses them', async () => {
  const piece = fc.constantFrom('61', 'c3a9', 'efbfbd', 'f09f9880', 'e9', 'c3', 'bf', 'eda080', 'c080');
  const lines = fc.sample(fc.string({ unit: piece, maxLength: 4 }), { seed: SEED, numRuns: 500 });
  const code = `
    from jobgraph_runtime.engine.options import Options
    from jobgraph_runtime.readers.context import ReadContext
    from jobgraph_runtime.readers.listing import Listing
    from jobgraph_runtime.readers.text.files import TextFiles

    files = TextFiles(Listing(ReadContext(new_run().node("in"), "in.csv", Options()), "", Options(), []))
    lines = spark.range(1).select(F.explode(F.split(F.lit(",".join(args)), ",")).alias("digits"))
    result = [is_bad for (is_bad,) in lines.select(files.has_bad_bytes(F.unhex("digits").cast("string"))).collect()]
  `;
  expect(await python(code, { args: lines })).toEqual(lines.map((hex) => !isUtf8(Buffer.from(hex, 'hex'))));
});

test('the head of a source has rows that all of it has', async () => {
  const row = fc.record({ note: joined('x', 'x', 'é', ',', '"', '\n'), gap: fc.constantFrom('', '', '\n', ' \n') });
  const file = fc.array(row, { minLength: 30, maxLength: 60 });
  const folders = fc.sample(fc.array(file, { minLength: 2, maxLength: 3 }), { seed: SEED, numRuns: 2 });
  const sources = folders.flatMap((given, at) => {
    // The first head ends inside a file. The second ends after one, and its values have line breaks.
    const files = given.map((rows, day) =>
      rows.map(({ note, gap }, id) => ({ row: { id, note: `x${note.replaceAll('\n', at ? '\n' : '')}`, day }, gap })),
    );
    return ['csv', 'json'].map((format) => {
      const texts = files.map((rows, day) => {
        const lines = rows.map(({ row: { id, note }, gap }) =>
          format === 'csv'
            ? `${id},"${note.replaceAll('"', '""')}"\n${gap}`
            : `${JSON.stringify({ id, note })}\n${gap}`,
        );
        return [`data/day=${day}/a.${format}`, (format === 'csv' ? 'id,note\n' : '') + lines.join('')] as const;
      });
      const longest = Math.max(...texts.map(([, text]) => text.split('\n').length));
      const all = files.flat().map(({ row }) => row);
      return { format, folder: scratchFolder(Object.fromEntries(texts)), lines: at ? longest + 5 : 25, all };
    });
  });
  const code = `
    import jobgraph_runtime as jg

    def read_head(source):
        run = new_run(source["folder"], lambda event: None)
        jg.keep_to_head(run.node("in"), source["lines"])
        try:
            return [row.asDict() for row in getattr(jg, f"read_{source['format']}")(run.node("in"), "data").collect()]
        finally:
            run.cleanup.run_all()

    result = list(map(read_head, args))
  `;
  const heads = await python<object[][]>(code, { args: sources });
  sources.forEach(({ all }, at) => {
    expect(all).toEqual(expect.arrayContaining(heads[at]!));
    expect(heads[at]!.length).toBeGreaterThan(5);
    expect(heads[at]!.length).toBeLessThan(all.length);
  });
});
