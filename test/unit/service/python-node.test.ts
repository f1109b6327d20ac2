import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fingerprints } from '../../../core/analysis/columns/fingerprints';
import { lintJob } from '../../../core/diagnostics/lint-job';
import { placeFunction } from '../../../core/edit/python-stub';
import type { JsonObject } from '../../../core/syntax/json';
import { functionsIn } from '../../../core/syntax/python-code';
import { diskFiles } from '../../../runner/system/disk-files';
import { atCaret, flow, problemsIn } from '../../support/lint';
import { scratchFolder, writeFiles } from '../../support/scratch';

const STEPS = `"""
def in_a_string(df): ...
"""
from shared import imported
open(__file__ + ".ran", "w")

def scale(
    df,  # the rows, (all of them
    factor: dict[str, int],
    *, unit="a,b",
): ...

@wrapped(
    1,
)
def decorated(df, other): ...

def _private(df, **rest): ...
`;

const folder = scratchFolder({ 'steps.py': STEPS, 'shared.py': 'imported = 1' });
const files = diskFiles(folder);
const calling = (values: JsonObject, ...after: JsonObject[]): string =>
  flow({ transforms: [{ type: 'python', file: 'steps.py', ...values }, ...after] });
const SCALE = { function: 'scale', args: { factor: 2 } };

test.each<[JsonObject, string[], string?]>([
  [SCALE, []],
  [{ function: 'scale', inputs: { factor: 'src' }, args: { unit: 'm' } }, []],
  [{ function: 'imported', args: { any: 1 } }, []],
  [{ function: 'decorated' }, []],
  [{ function: '_private', args: { any: 1 } }, []],
  [{ function: 'in_a_string' }, ['missing-python']],
  [{ function: 'scale' }, ['python-arguments'], 'Add the argument "factor"'],
  [{ function: 'scale()' }, ['invalid-value']],
])('lint judges the call %j from the text alone', async (values, codes, fix) => {
  const problems = await problemsIn(calling(values), files);
  expect(problems.map(({ code }) => code)).toEqual(codes);
  expect(problems[0]?.fixes[0]?.title).toBe(fix);
  expect(existsSync(`${folder}/steps.py.ran`)).toBe(false);
});

test('the columns after it are those of its schema, and without one nothing is claimed', async () => {
  const after = { type: 'filter', condition: 'colour > 1' };
  expect(await problemsIn(calling(SCALE, after), files)).toEqual([]);
  expect(await problemsIn(calling({ ...SCALE, schema: 'id INT' }, after), files)).toMatchObject([
    { code: 'unknown-column' },
  ]);
});

test('completion lists the public functions, and the definition is the function’s line', async () => {
  const { service, offset } = await atCaret(calling({ function: 'sc▮ale' }), files);
  expect(service.definition(offset)?.to).toEqual({ file: 'steps.py', line: 6 });
  expect((await service.completions(offset)).map(({ label }) => label)).toEqual(['scale', 'decorated']);
});

test('an edit to an imported file changes the fingerprint of the node, and of none before it', async () => {
  const read = async () => fingerprints((await lintJob(calling(SCALE), files)).job);
  const before = await read();
  writeFiles(folder, { 'shared.py': 'imported = 2' });
  const after = await read();
  expect([...before.keys()].filter((id) => before.get(id) !== after.get(id)).sort()).toEqual(['out', 's1']);
});

test.each(['', 'x = 1', 'x = 1\n\n\n\n', 'x = 1\r\n', STEPS])(
  'a new function is appended where it is said to be',
  (source) => {
    const wanted = { name: 'fresh', hasInput: true, parameters: ['rate'] };
    const { line, append } = placeFunction(source, wanted);
    expect(functionsIn(source + append).at(-1)).toMatchObject({ name: 'fresh', line, signature: 'df, rate' });
    expect(placeFunction(source + append, wanted)).toEqual({ line, append: '' });
  },
);
