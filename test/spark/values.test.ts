import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { jsonDestination, jsonLines, jsonSource, linked, writtenRows } from '../support/jobs';
import { describeInMatrix, runJob, scratchFolder } from '../support/spark';

const PIECES = [
  "'",
  '"',
  '`',
  '\\',
  '\n',
  '\r',
  '\t',
  '\0',
  '--',
  '/*',
  '*/',
  ';',
  ')',
  '(',
  ',',
  '.',
  ' ',
  '%',
  '#',
  '{',
  '}',
  '{x}',
  '{{x}}',
  '${env:HOME}',
  '${spark.app.name}',
  '"""',
  '\\u0027',
  "' OR '1'='1",
  '\u2028',
  '\u202E',
  'é',
  '😀',
  'NULL',
  'r',
  '1',
  "__import__('os')",
];
const awkwardText = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));

describeInMatrix('values', (on) => {
  const texts = [
    ...new Set([...PIECES, ...fc.sample(awkwardText, { seed: on === 'classic' ? 1 : 2, numRuns: 40 }), '']),
  ];
  const rows = texts.map((text, id) => ({ id, text }));
  const source = jsonSource('rows', { schema: 'id INT, text STRING' });

  async function run(nodes: JsonObject[], job: JsonObject = {}, params: JsonObject = {}) {
    const folder = scratchFolder({ 'rows.json': jsonLines(rows) });
    const { error } = await runJob(folder, { version: 1, ...job, nodes: linked(source, ...nodes) }, { on, params });
    return { error, rows: writtenRows(folder, 'out/main') };
  }

  test('any text in a parameter arrives unchanged, wherever it is put', async () => {
    const places = (name: string): string =>
      `array({${name}}, '<{${name}}>', "<{${name}}>", r'\\{${name}}\\', 'a\\{${name}}', /* {${name}} */ '{!${name}}')`;
    const columns = texts.map((_, index) => `${places(`p${index}`)} AS p${index}`);
    const params = Object.fromEntries(texts.map((text, index) => [`p${index}`, text]));
    const transforms = [
      { id: 'one', type: 'limit', count: 1 },
      { id: 'shown', type: 'select', columns },
    ];
    const result = await run([...transforms, jsonDestination('main')], {}, params);
    expect(result.error).toBeNull();
    const expected = texts.map((text, index) => [
      `p${index}`,
      [text, `<${text}>`, `<${text}>`, `\\${text}\\`, `a\\${text}`, `{p${index}}`],
    ]);
    expect(result.rows).toEqual([Object.fromEntries(expected)]);
  });

  test('any text in a list or a collected value matches only itself', async () => {
    const result = await run(
      [
        { id: 'odd', type: 'with_column', column: 'odd', expression: 'if(id % 2 = 1, text, NULL)' },
        { id: 'saved', type: 'collect', column: 'odd', as: 'odd' },
        { id: 'marked', type: 'select', columns: ['id', 'text IN ({{odd}}) AS odd', 'text IN ({even}) AS even'] },
        jsonDestination('main'),
      ],
      {},
      { even: texts.filter((_, id) => id % 2 === 0) },
    );
    expect(result.error).toBeNull();
    expect(result.rows).toHaveLength(rows.length);
    for (const row of result.rows ?? [])
      expect(row).toMatchObject({ odd: Number(row.id) % 2 === 1, even: Number(row.id) % 2 === 0 });
  });

  test('any text in a column name, id, label or comment stays text', async () => {
    const names = [...new Map(texts.map((text) => [`c${text}`.toLowerCase(), `c${text}`])).values()];
    const words = texts.join(' ');
    const set = names.map((name) => ({
      id: name,
      label: name,
      comment: name,
      type: 'with_column',
      column: name,
      expression: 'CAST(NULL AS INT)',
    }));
    const result = await run(
      [
        { id: 'one', type: 'filter', condition: 'id = 0', label: words },
        ...set,
        { id: 'filled', type: 'fill_na', value: 7, columns: names, comment: words },
        { id: 'typed', type: 'cast', columns: Object.fromEntries(names.map((name) => [name, 'string'])) },
        { id: 'grouped', type: 'group_by', by: names, agg: ['count(*) AS n'] },
        { id: 'latest', type: 'keep_latest', keys: names, order_by: names.slice(0, 5) },
        { id: 'sorted', type: 'sort', columns: names },
        { id: 'checked', type: 'rule', rule: 'not_null', columns: names },
        jsonDestination('main', { columns: names }),
      ],
      { name: words, description: words },
    );
    expect(result.error).toBeNull();
    expect(result.rows).toEqual([Object.fromEntries(names.map((name) => [name, '7']))]);
  });

  test('values keep their types, and empty lists their logic', async () => {
    const typed = {
      f: 'CAST(0.1 AS FLOAT)',
      nan: "double('NaN')",
      dec: '12345678901234567890.123BD',
      ts: "TIMESTAMP '2025-10-26 01:30:00.123456Z'",
      ntz: "TIMESTAMP_NTZ '2025-03-30 01:30:00'",
      day: "DATE '0001-01-01'",
      bin: "X'00ff'",
      flag: 'true',
      neg: '-5',
    };
    const checks = [
      ...Object.keys(typed).map((name) => `${name} IN ({{${name}}})`),
      'NOT id IN ({none})',
      'id NOT IN ({none})',
      'id NOT IN ({none}, {none})',
      'id NOT IN ({none}, 5, {none})',
      'id IN ({none}, {zero})',
      'size(array({none})) = 0',
      '1 -{minus} = 4',
      "typeof({when}) = 'date'",
      '{exact} * 3 = 0.3',
      'IDENTIFIER({column}) = 0',
      "'{when}' = '2026-01-02'",
    ];
    const result = await run(
      [
        { id: 'one', type: 'filter', condition: 'id = 0' },
        { id: 'typed', type: 'with_column', columns: typed },
        ...Object.keys(typed).map((name) => ({ id: `save_${name}`, type: 'collect', column: name, as: name })),
        { id: 'checks', type: 'select', columns: checks.map((check, index) => `${check} AS c${index}`) },
        jsonDestination('main'),
      ],
      {
        params: { when: { type: 'date', default: '2026-01-02' } },
        spark: { configs: { 'spark.sql.session.timeZone': 'Europe/Lisbon' } },
      },
      { none: [], zero: [0], minus: -3, exact: 0.1, column: 'id' },
    );
    expect(result.error).toBeNull();
    expect(checks.filter((_, index) => result.rows?.[0]?.[`c${index}`] !== true)).toEqual([]);
  });

  test('too many collected values are refused, with the advice to join', async () => {
    const { error } = await run([
      { id: 'many', type: 'sql', query: 'SELECT id FROM range(10001)' },
      { id: 'saved', type: 'collect', column: 'id', as: 'ids' },
      jsonDestination('main'),
    ]);
    expect(error?.message).toMatch(/10,000.*join/);
  });
});
