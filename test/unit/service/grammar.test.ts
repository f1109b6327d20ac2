import { readFileSync } from 'node:fs';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { expect, test } from 'vitest';
import { fieldsOf, PALETTE } from '../../../core/catalog/catalog';
import type { Shape } from '../../../core/metamodel/field';

const GRAMMAR = 'syntaxes/jobgraph.tmLanguage.json';

await oniguruma.loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm'));
const grammar = (await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: () => Promise.resolve(textmate.parseRawGrammar(readFileSync(GRAMMAR, 'utf8'), GRAMMAR)),
}).loadGrammar('source.jobgraph'))!;

/** The innermost scope of each token, by its text. */
function scopesIn(text: string): Record<string, string | undefined> {
  let stack = textmate.INITIAL;
  const entries = text.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => [line.slice(startIndex, endIndex).trim(), scopes.at(-1)]);
  });
  return Object.fromEntries(entries);
}

const startingWith = (scopes: Record<string, string>) =>
  Object.fromEntries(Object.entries(scopes).map(([token, scope]) => [token, expect.stringMatching(`^${scope}`)]));

test('colours SQL and placeholders inside strings', () => {
  const condition = "upper(`a b`) = 'x {day}' -- why\nand band > 1.5 OR id IN ({{ids}}) OR a RLIKE '\\p{L}{2}{!raw}'";
  expect(scopesIn(JSON.stringify({ condition, path: 'select/${env:DIR}', count: 7 }))).toMatchObject(
    startingWith({
      '"condition"': 'support.type.property-name',
      upper: 'support.function',
      x: 'string.quoted.single',
      '{day}': 'variable.other.constant.param',
      '-- why': 'comment',
      and: 'keyword',
      band: 'meta.embedded',
      '1.5': 'constant.numeric.sql',
      '{{ids}}': 'entity.name.type.variable',
      '\\\\p{L}': 'string',
      '{!': 'constant.character.escape',
      'select/': 'string.quoted.double.json',
      '${env:DIR}': 'variable.other.constant.env',
      '7': 'constant.numeric.json',
    }),
  );
});

test.each([
  `"a = 'open"`,
  '"a /* open"',
  '"a -- open"',
  '"a = \\"open"',
  '"`open"',
  '"open\n',
  '["a", { "b": "c" }]',
  'false',
])('SQL that is %s does not spill into the next field', (value) => {
  expect(scopesIn(`{ "condition": ${value}, "label": "not {sql}" } // End`)).toMatchObject(
    startingWith({
      '"label"': 'support.type.property-name',
      'not {sql}': 'string.quoted.double.json',
      '// End': 'comment.line.double-slash',
    }),
  );
});

test('every field of the catalog that takes SQL is coloured as SQL', () => {
  const takesSql = (shape: Shape): boolean =>
    shape.kind === 'sql' ||
    (shape.kind === 'either' && shape.shapes.some(takesSql)) ||
    (shape.kind === 'list' && takesSql(shape.item)) ||
    (shape.kind === 'map' && takesSql(shape.value));
  const keys = PALETTE.flatMap(({ values }) =>
    Object.entries(fieldsOf(values)).flatMap(([key, { shape }]) => (takesSql(shape) ? [key] : [])),
  );
  expect(keys).toContain('condition');
  expect([...new Set(keys)].filter((key) => !scopesIn(`{ "${key}": ["NOT a"] }`).NOT?.startsWith('keyword'))).toEqual(
    [],
  );
});
