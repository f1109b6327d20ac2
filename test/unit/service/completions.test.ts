import { describe, expect, test } from 'vitest';
import { PALETTE } from '../../../core/catalog/catalog';
import { applyTextEdits } from '../../../core/edit/pieces';
import type { JobFiles } from '../../../core/model/files';
import type { JsonObject } from '../../../core/syntax/json';
import { withoutTabStops } from '../../../core/service/snippets';
import { diskFiles } from '../../../runner/system/disk-files';
import { atCaret, flow, problemsIn, SIDE } from '../../support/lint';
import { scratchFolder } from '../../support/scratch';

const PARAMS = { params: { since: { type: 'date', default: '2026-01-01' }, low: {} } };
const PARAM_NAMES = ['since', 'low', 'run_id', 'run_interval_start', 'run_interval_end'];
const collect = (as: string): JsonObject => ({ type: 'collect', column: 'id', as });
const inStep = (step: JsonObject): string =>
  flow({ top: PARAMS, transforms: [collect('ids'), step, collect('later')], beside: [SIDE] });
const inFilter = (condition: string): string => inStep({ type: 'filter', condition });
/** Puts raw text in place of the last member of the destination. */
const inOutput = (raw: string, output: JsonObject = {}): string =>
  flow({ output: { ...output, X: 0 } }).replace('"X": 0', raw);

async function labels(marks: string, trigger?: string, files?: JobFiles): Promise<string[]> {
  const { service, offset } = await atCaret(marks, files);
  return (await service.completions(offset, trigger)).map(({ label }) => label);
}

async function accept(marks: string, label: string): Promise<string> {
  const { text, service, offset } = await atCaret(marks);
  const {
    span,
    snippet,
    filterText = label,
  } = (await service.completions(offset)).find((item) => item.label === label)!;
  // An editor drops an item that does not match what was typed since the start of its range.
  expect(filterText.toLowerCase().startsWith(text.slice(span.offset, offset).toLowerCase())).toBe(true);
  return applyTextEdits(text, [{ ...span, content: withoutTabStops(snippet) }]);
}

describe('placeholders', () => {
  test.each(['{{▮', '<<▮', '{{▮}}', '<<▮>>', '{{i▮}}', '{{i▮dz}}', '{{▮}'])(
    '%s gives the visible variables and leaves no stray bracket',
    async (typed) => {
      expect(await labels(inFilter(`id IN (${typed})`))).toEqual(['ids']);
      expect(await accept(inFilter(`id IN (${typed})`), 'ids')).toBe(inFilter('id IN ({{ids}})'));
    },
  );

  test.each(['{▮', '<▮', '{▮}', '<▮>', '<si▮', '{si▮x}'])('%s gives the parameters', async (typed) => {
    expect(await labels(inFilter(`day > ${typed}`))).toEqual(PARAM_NAMES);
    expect(await accept(inFilter(`name = "a" AND day > ${typed} OR true`), 'since')).toBe(
      inFilter('name = "a" AND day > {since} OR true'),
    );
  });

  test.each(['qty <▮', 'qty<▮', 'qty <<▮', 'cast(id AS array<▮', "name RLIKE '(?<▮'", '-- <▮'])(
    'typing %s opens nothing',
    async (typed) => {
      expect(await labels(inFilter(typed), '<')).toEqual([]);
    },
  );

  test('are offered in paths and options, and not in labels', async () => {
    expect(await accept(flow({ top: PARAMS, output: { path: 'out/<▮' } }), 'low')).toContain('"out/{low}"');
    expect(await accept(flow({ output: { options: { password: '${▮}' } } }), 'env:NAME')).toContain('"${env:}"');
    expect(await labels(inStep({ type: 'distinct', label: '{▮' }))).toEqual([]);
  });

  test('are offered in a string that is not closed yet', async () => {
    expect(await labels(inFilter('day > {▮').replace('▮" },', '▮'))).toEqual(PARAM_NAMES);
  });

  test('that are used and not declared are offered inside params', async () => {
    const marks = inFilter('day > {until} AND qty > {low}').replace('"since"', '▮\n"since"');
    expect(await labels(marks)).toEqual(['until', 'new parameter']);
    expect(await accept(marks, 'until')).toContain('"until": { "type": "string" },');
  });
});

describe('SQL', () => {
  test('gives columns with their types, then functions with their signatures', async () => {
    const { service, offset } = await atCaret(inFilter('q▮'));
    const found = await service.completions(offset);
    expect(found[1]).toMatchObject({ label: 'qty', detail: 'int' });
    expect(found.find(({ label }) => label === 'upper')).toMatchObject({ snippet: 'upper($0)', detail: 'upper(str)' });
  });

  test('quotes a name where SQL needs it, and only there', async () => {
    expect(await accept(inFilter('un▮ > 0'), 'unit price')).toBe(inFilter('`unit price` > 0'));
    expect(await accept(inStep({ type: 'sort', columns: ['▮'] }), 'unit price')).toContain('["unit price"]');
  });

  test('gives what follows a dot', async () => {
    expect(await labels(inFilter('address.▮'), '.')).toEqual(['city']);
    expect(await labels(inStep({ type: 'join', with: 'side', on: 'l.id = r.▮' }), '.')).toEqual(['id', 'name']);
    expect(await labels(inFilter('qty > 1.▮'), '.')).toEqual([]);
  });

  test('gives columns as the keys of a map, and as items not yet in quotes', async () => {
    const cast = inStep({ type: 'cast', columns: { id: 'long', X: 0 } }).replace('"X": 0', '"▮"');
    expect(await labels(cast)).not.toContain('id');
    expect(await accept(cast, 'qty')).toContain('{ "id": "long", "qty": "" }');
    expect(await accept(inOutput('"merge_keys": [▮]'), 'id')).toContain('"merge_keys": ["id"]');
  });
});

describe('JSON', () => {
  test('gives the fields that a node lacks and can use', async () => {
    const found = await labels(inOutput('▮'));
    expect(found).toEqual(expect.arrayContaining(['mode', 'partition_by', 'options']));
    expect(found.filter((label) => ['path', 'merge_keys', 'condition'].includes(label))).toEqual([]);
    expect(await accept(inOutput('"mer▮"', { mode: 'merge' }), 'merge_keys')).toContain('"merge_keys": [""] }');
    expect(await accept(inOutput('mo▮ "label": "a"'), 'mode')).toContain('"mode": "", "label"');
    expect(await accept(inOutput('"mo▮d": "append"'), 'mode')).toContain('"mode": "append"');
    expect(await labels('{ "name": "a", ▮ }')).toEqual(expect.arrayContaining(['nodes', 'params', 'on_failure']));
  });

  test('gives the choices that suit, and a format’s options', async () => {
    expect(await labels(inOutput('"mode": "▮"'))).toContain('merge');
    expect(await labels(inOutput('"mode": "▮"', { format: 'csv' }))).not.toContain('merge');
    expect(await labels(flow({ output: { format: '▮' } }))).not.toContain('binary');
    expect(await accept(inOutput('"mode": ▮'), 'append')).toContain('"mode": "append"');
    expect(await accept(inOutput('"options": { ▮ }', { format: 'csv' }), 'header')).toContain('{ "header": false }');
    expect(await labels(inStep({ type: 'distinct', muted: 0 }).replace('"muted": 0', '"muted": ▮'))).toEqual([
      'true',
      'false',
    ]);
    expect(await labels(inStep({ type: 'quality_gate', rules: [{ rule: '▮' }] }))).toContain('row_count');
  });

  test('gives the ids that make no cycle, the nearest first, and rule codes', async () => {
    expect(await labels(inStep({ type: 'distinct', input: '▮' }))).toEqual(['s1', 'src', 'side']);
    const rules = [
      { type: 'rule', rule: 'unique', columns: ['id'] },
      { type: 'rule', rule: 'row_count' },
    ];
    expect(
      await labels(flow({ transforms: rules, beside: [{ id: 'q', type: 'quarantine_invalid', rules: ['▮'] }] })),
    ).toEqual(['unique(id)']);
  });

  test('gives the files of a folder', async () => {
    const files = diskFiles(scratchFolder({ 'data/a.csv': '', 'data/more/b.csv': '', 'data/_SUCCESS': '' }));
    expect(await labels(flow({ source: { path: 'data/▮' } }), '/', files)).toEqual(['a.csv', 'more']);
  });

  test('gives nothing in a comment', async () => {
    expect(await labels(inOutput('// ▮\n'))).toEqual([]);
    expect(await labels(inOutput('/* ▮ */'))).toEqual([]);
  });

  test('gives a linked node for each item of the palette, which lacks only its values', async () => {
    const marks = flow().replace('{ "id": "out"', '▮\n{ "id": "out"');
    expect(await accept(marks, 'filter')).toContain(
      '{ "id": "filter", "type": "filter", "input": "src", "condition": "" },',
    );
    const offered = await labels(marks);
    expect(offered).toHaveLength(PALETTE.length);
    for (const label of offered) {
      const codes = (await problemsIn(await accept(marks, label))).map(({ code }) => code);
      expect(
        codes.filter((code) => /syntax|unknown-(type|field)|duplicate-key/.test(code)),
        label,
      ).toEqual([]);
    }
  });

  test('gives a whole job in an empty file', async () => {
    expect(await problemsIn(await accept('▮', 'job'))).toMatchObject([{ code: 'required-field', path: ['path'] }]);
  });
});
