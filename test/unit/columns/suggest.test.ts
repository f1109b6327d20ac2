import { describe, expect, it } from 'vitest';
import { analyseColumns } from '../../../core/analysis/columns/analyse';
import type { Suggestions } from '../../../core/analysis/columns/model';
import type { JsonObject, JsonPath } from '../../../core/syntax/json';
import { chainJob } from '../../support/columns';

const FEW = { type: 'select', columns: ['id', 'name', '`unit price`', 'address', 'items'] };
const JOIN = { type: 'join', with: 'customers', on: ['id'] };
const ALL = 'id name `unit price` address items';

/** `¦` marks the cursor in the value at `path` of the last step. */
function suggestAt(transforms: JsonObject[], path: JsonPath, onKey = false): Suggestions | undefined {
  const marked = JSON.stringify(transforms);
  const offset = /"([^"¦]*)¦/.exec(marked)?.[1]?.length ?? 0;
  const job = chainJob([FEW, ...(JSON.parse(marked.replace('¦', '')) as JsonObject[])]);
  return analyseColumns(job).suggestAt({ node: job.nodes.at(-1)!, path, onKey }, offset);
}

function namesIn(suggestions: Suggestions | undefined): string {
  return (suggestions?.items ?? [])
    .filter(({ kind }) => kind !== 'keyword')
    .map(({ insert }) => insert)
    .join(' ');
}

const inFilter = (condition: string, ...before: JsonObject[]) =>
  suggestAt([...before, { type: 'filter', condition }], ['condition']);

describe('in a condition', () => {
  it.each([
    ['¦', ALL],
    ['id > 1 AND na¦', ALL],
    ['id > 1 AND in¦', ALL],
    ['coalesce(id, ¦', ALL],
    ['CASE WHEN ¦ THEN', ALL],
    ['id ) AND ¦', ALL],
    ['`unit p¦', ALL],
    ['address.¦', 'city zip'],
    ['address.ci¦ty = 1', 'city zip'],
    ['items[0].¦', 'sku qty'],
    ['exists(items, item -> ¦)', `item ${ALL}`],
    ['exists(items, item -> item.¦', 'sku qty'],
    ["name = 'na¦", ''],
    ['id > 1 -- na¦', ''],
    ['id > {na¦}', ''],
  ])('%s offers %s', (condition, expected) => {
    expect(namesIn(inFilter(condition))).toBe(expected);
  });

  it('qualifies the names that a join made ambiguous', () => {
    expect(namesIn(inFilter('¦', JOIN))).toBe('id l.name `unit price` address items r.name tier l r');
    expect(namesIn(inFilter('r.¦', JOIN))).toBe('id name tier');
    expect(namesIn(inFilter('l.address.¦', JOIN))).toBe('city zip');
  });

  it('replaces the whole word, and offers functions only where a value starts', () => {
    expect(inFilter('id > upp¦er(name)')).toMatchObject({ start: 5, end: 10, functions: true });
    expect(inFilter('address.¦')).toMatchObject({ start: 8, end: 8, functions: false });
    const afterValue = inFilter('id > 1 A¦');
    expect(afterValue?.functions).toBe(false);
    expect(afterValue?.items.map(({ label }) => label)).toContain('AND');
  });

  it('offers types in a cast', () => {
    expect(inFilter('CAST(id AS ¦)')?.items.map(({ label }) => label)).toContain('BIGINT');
  });

  it('tells the call and the argument', () => {
    expect(inFilter("substr(trim(name), (1 + 2), 'a,¦")?.call).toMatchObject({
      function: { name: 'substr' },
      argument: 2,
    });
    expect(inFilter('id IN (1, ¦')?.call).toBeUndefined();
  });
});

describe('in other fields', () => {
  it.each<[JsonObject, JsonPath, string]>([
    [{ type: 'select', columns: ['id AS early', '¦', 'id AS late'] }, ['columns', 1], `${ALL} early`],
    [{ type: 'select', columns: ['id AS ¦'] }, ['columns', 0], ''],
    [{ type: 'with_column', columns: { a: '1', b: '¦', c: '1' } }, ['columns', 'b'], `${ALL} a`],
    [{ type: 'sort', columns: ['¦'] }, ['columns', 0], 'id name unit price address items'],
    [{ type: 'filter' }, ['condition'], ALL],
    [{ ...JOIN, on: ['¦'] }, ['on', 0], 'id name'],
    [{ ...JOIN, on: 'l.id = r.¦' }, ['on'], 'id name tier'],
    [{ ...JOIN, on: 'l¦' }, ['on'], 'l.id l.name `unit price` address items r.id r.name tier l r'],
    [{ type: 'destination', merge_condition: 'S.¦' }, ['merge_condition'], ALL],
    [{ type: 'sql', query: 'SELECT ¦' }, ['query'], ALL],
    [{ type: 'sql', query: 'SELECT t.¦ FROM (SELECT id AS n FROM _df) t' }, ['query'], 'n'],
    [{ type: 'sql', query: 'WITH c AS (SELECT 1) SELECT * FROM ¦' }, ['query'], '_df c'],
    [{ type: 'sql', query: 'SELECT id FROM _df WHERE address.¦' }, ['query'], 'city zip'],
    [
      {
        type: 'debug',
        transformations: [
          { type: 'select', columns: ['id'] },
          { type: 'filter', condition: '¦' },
        ],
      },
      ['transformations', 1, 'condition'],
      'id',
    ],
  ])('%j offers at %j: %s', (transform, path, expected) => {
    expect(namesIn(suggestAt([transform], path))).toBe(expected);
  });

  it('offers columns for a key, with their types', () => {
    const suggestions = suggestAt([{ type: 'cast', columns: { i: 'int' } }], ['columns', 'i'], true);
    expect(suggestions?.items[0]).toMatchObject({ label: 'id', detail: 'int' });
  });

  it('offers nothing in plain text', () => {
    expect(suggestAt([{ type: 'filter', label: '¦' }], ['label'])).toBeUndefined();
  });
});
