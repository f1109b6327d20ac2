/** Tables of files and what a reader must make of them. A whole table is read in one call to Spark. */
import { beforeAll, describe, expect, it } from 'vitest';
import { formatOf } from '../../../core/catalog/formats/formats';
import type { Files } from '../../support/scratch';
import { ENGINES, python, scratchFolder, type Engine } from '../../support/spark';

export interface Source {
  /** The one file, unless there are `files`, whose whole folder is read. */
  text?: string | Uint8Array;
  files?: Files;
  /** Within the folder of `files`. */
  path?: string;
  /** Queries whose rows Spark writes there, by folder. */
  written?: Record<string, string>;
  options?: Record<string, string | boolean>;
  schema?: string;
  skip_rows?: number;
}

export interface Outcome {
  /** As DDL. */
  columns?: string;
  /** Decimals, dates and timestamps are text. */
  rows?: unknown[][];
  count?: number;
  error?: string;
  warnings: string[];
}

export interface ReadingCase extends Source, Pick<Outcome, 'columns' | 'rows' | 'count'> {
  error?: RegExp;
  /** Without it, there must be none. */
  warning?: RegExp;
  /** Also read over Spark Connect: one case for each way in which the reader uses Spark. */
  connect?: true;
}

const READ_ALL = `
  from concurrent.futures import ThreadPoolExecutor
  from threading import Lock
  import jobgraph_runtime
  from jobgraph_runtime.engine.errors import JobError
  from jobgraph_runtime.engine.identifiers import backticked

  reader = getattr(jobgraph_runtime, args["reader"])
  shared, lock = new_run(), Lock()

  def configure(key, value):
      with lock:
          return shared.settings.prefer(key, value)

  def read(source):
      warnings = []
      run = new_run(source.pop("folder"), lambda event: warnings.append(event["message"]))
      run.settings.prefer = configure
      try:
          for folder, query in source.pop("written", {}).items():
              spark.sql(query).coalesce(1).write.format(source["format"]).save(f"{run.paths.base}/data/{folder}")
          df = reader(run.node("in"), source.pop("path"), **source)
          as_text = ("date", "timestamp", "decimal")
          shown = [F.col(backticked(n)).cast("string") if t.startswith(as_text) else backticked(n) for n, t in df.dtypes]
          rows = df.select(*shown).collect()
          columns = ", ".join(f"{name} {type}" for name, type in df.dtypes)
          return {"columns": columns, "rows": [list(row) for row in rows], "count": len(rows), "warnings": warnings}
      except Exception as failure:
          error = run.plan.explained(failure)
          return {"error": str(error) if isinstance(error, JobError) else f"Unexplained: {error!s:.900}", "warnings": []}

  try:
      for key, value in args["configs"].items():
          configure(key, value)
      # The other readers change a setting for a moment, which a second thread would see.
      with ThreadPoolExecutor(2 if args["reader"] == "read_csv" else 1) as pool:
          result = list(pool.map(read, args["sources"]))
  finally:
      shared.cleanup.run_all()
`;

interface ReadOptions {
  on?: Engine;
  configs?: Record<string, string>;
}

export function readSources(format: string, sources: Source[], { on, configs = {} }: ReadOptions = {}) {
  const reader = formatOf(format)?.reader;
  const placed = sources.map(({ text, files, path, written, options, schema, skip_rows }) => {
    const content = Object.entries(files ?? (written && {}) ?? { [`in.${format}`]: text ?? '' });
    // Brackets, which Spark would take for a pattern, are common in the names of people's folders.
    const root = scratchFolder(Object.fromEntries(content.map(([name, data]) => [`job [1]/data/${name}`, data])));
    const place = path ? `data/${path}` : files || written ? 'data' : `data/in.${format}`;
    const own = reader === 'read_files' ? { format, written } : { skip_rows };
    return { folder: `${root}/job [1]`, path: place, options, schema, ...own };
  });
  const all = { 'spark.sql.ansi.enabled': 'true', 'spark.sql.session.timeZone': 'UTC', ...configs };
  return python<Outcome[]>(READ_ALL, { on, args: { reader, sources: placed, configs: all } });
}

export function describeReading(title: string, format: string, table: Record<string, ReadingCase>, configs = {}): void {
  for (const on of ENGINES) {
    const cases = Object.entries(table).filter(([, { connect }]) => on === 'classic' || connect);
    if (cases.length === 0) continue;
    describe(`${title}, on ${on} Spark`, () => {
      let outcomes: Outcome[];
      beforeAll(async () => {
        const sources = cases.map(([, source]) => source);
        outcomes = await readSources(format, sources, { on, configs });
      });
      cases.forEach(([name, expected], index) => it(name, () => expectOutcome(outcomes[index]!, expected)));
    });
  }
}

function expectOutcome(outcome: Outcome, { columns, rows, count, error, warning }: ReadingCase): void {
  if (error) {
    expect(outcome.error ?? JSON.stringify(outcome)).toMatch(error);
    expect(outcome.error).not.toMatch(/^Unexplained/);
    return;
  }
  expect(outcome.error).toBeUndefined();
  expect(outcome.count).toBe(count ?? rows?.length);
  if (columns !== undefined) expect(outcome.columns).toBe(columns);
  const sorted = (all?: unknown[][]) => all?.map((row) => JSON.stringify(row)).sort();
  if (rows) expect(sorted(outcome.rows)).toEqual(sorted(rows));
  expect(outcome.warnings.join('\n')).toMatch(warning ?? /^$/);
}

export const latin1 = (text: string): Uint8Array => Buffer.from(text, 'latin1');

export const utf16 = (text: string): Uint8Array => Buffer.from(`\ufeff${text}`, 'utf16le');

/** More lines than a reader samples. */
export const manyLines = (line: (index: number) => string): string =>
  Array.from({ length: 600 }, (_, index) => `${line(index)}\n`).join('');
