import { describe, expect, it } from 'vitest';
import type { FormatEntry } from '../../../core/metamodel/entry';
import { hasBeenRun, NEVER_RUN, TESTED_FORMATS } from '../../../core/catalog/formats/coverage';
import { FORMATS, formatOf } from '../../../core/catalog/formats/formats';
import { destinationFields } from '../../../core/catalog/io/destination';
import { COLUMN } from '../../../core/metamodel/shapes';
import type { JsonObject } from '../../../core/syntax/json';
import { runtimeFiles } from '../../../core/codegen/runtime';

const code = (text: string) => `\`${text}\``;

function optionRows({ readOptions, writeOptions }: FormatEntry): string[] {
  return [...new Set([...Object.keys(readOptions), ...Object.keys(writeOptions)])].flatMap((name) => {
    const [read, write] = [readOptions[name], writeOptions[name]];
    const isShared = read?.help === write?.help && read?.default === write?.default;
    return Object.entries(isShared ? { both: read } : { read, write }).flatMap(([use, field]) => {
      if (!field) return [];
      const usual = field.default === undefined ? '' : code(JSON.stringify(field.default));
      return `| ${code(name)} | ${use} | ${usual} | ${field.help} |`;
    });
  });
}

function section(entry: FormatEntry): string {
  const connector = (line: 'spark4' | 'spark3') =>
    entry.packages?.[line].map(code).join(', ') || (hasBeenRun(entry.format) ? 'built in' : 'none pinned');
  return [
    `## ${entry.format}\n\n${entry.help}${hasBeenRun(entry.format) ? '' : ` **${NEVER_RUN}**`}\n`,
    `- Path: ${entry.pathLabel.toLowerCase()}, such as ${code(entry.pathExample)}`,
    `- Modes: ${entry.modes.join(', ') || 'none'}`,
    ...(entry.packages ? [`- Connector on Spark 4: ${connector('spark4')}; on Spark 3.5: ${connector('spark3')}`] : []),
    '\n| Option | Use | Default | Meaning |\n| --- | --- | --- | --- |',
    ...optionRows(entry),
  ].join('\n');
}

describe('the formats', () => {
  it('are described in the reference', async () => {
    const intro = '# Format options\n\nGenerated from the catalog. [Formats](../formats.md) says how each behaves.';
    const page = `${[intro, ...FORMATS.map(section)].join('\n\n')}\n`;
    await expect(page).toMatchFileSnapshot('../../../docs/reference/formats.md');
  });

  it('each name a reader, and a target if they can be written, that the scripts have', () => {
    const defined = runtimeFiles()['jobgraph_runtime/__init__.py']!.split(/\W+/);
    for (const { reader, target, modes } of FORMATS) {
      expect(defined).toEqual(expect.arrayContaining(modes.length > 0 ? [reader, target] : [reader]));
    }
  });

  it('are marked in the picker if no test runs them', () => {
    const { titles } = destinationFields({}, COLUMN).format!.shape as { titles: Record<string, string> };
    expect([titles.kafka, titles.oracle]).toEqual(['kafka', 'oracle (never run)']);
    expect(
      Object.values(TESTED_FORMATS)
        .flat()
        .filter((name) => !formatOf(name)),
    ).toEqual([]);
  });

  it('are found in any letter case', () => {
    expect(['PostgreSQL', 'constructor'].map((name) => formatOf(name)?.format)).toEqual(['postgresql', undefined]);
  });

  it('offer only their own modes, and have no default where an overwrite cannot be undone', () => {
    const mode = (format: string) => destinationFields({ format }, COLUMN).mode!;
    const offered = (format: string) => Object.keys((mode(format).shape as { values: object }).values);
    expect(['mongodb', 'dynamodb'].map(offered)).toEqual([['overwrite', 'append'], ['append']]);
    expect(FORMATS.map(({ format }) => format).filter((format) => mode(format).required)).toEqual(
      'bigquery snowflake redshift mongodb documentdb cassandra elasticsearch opensearch'.split(' '),
    );
  });

  it('pin jars that fit Spark 3.5 on Java 11', () => {
    expect(['elasticsearch', 'iceberg'].flatMap((format) => formatOf(format)?.packages?.spark3)).toEqual([
      expect.stringContaining(':elasticsearch-spark-35_2.12:'),
      // From 1.11 on it needs Java 17.
      expect.stringContaining(':iceberg-spark-runtime-3.5_2.12:1.10.'),
    ]);
  });

  it("refuse an overwrite that Hudi's operation would not carry out", () => {
    const faults = (operation: string, mode = 'overwrite') =>
      formatOf('hudi')!.validate!({ mode, options: { 'hoodie.datasource.write.operation': operation } }, 'write')
        .length;
    expect([faults('upsert'), faults('upsert', 'append'), faults('insert_overwrite')]).toEqual([1, 0, 0]);
  });

  it.each<[string, JsonObject, string[]]>([
    ['xml', {}, ['required-field']],
    ['xml', { ROWTAG: 'order' }, []],
    ['postgresql', { database: 'shop' }, ['required-field']],
    ['postgresql', { url: 'jdbc:postgresql:shop' }, []],
    ['kafka', { 'kafka.bootstrap.servers': 'broker', subscribe: 'a', assign: '{}' }, ['invalid-value']],
    ['delta', { versionAsOf: 0, timestampAsOf: '2026-01-01' }, ['invalid-value']],
  ])('check that a %s source with %j has the options that it needs', (format, options, codes) => {
    const faults = formatOf(format)?.validate?.({ options }, 'read');
    expect(faults?.map((fault) => fault.code)).toEqual(codes);
  });
});
