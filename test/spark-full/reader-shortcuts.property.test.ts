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
