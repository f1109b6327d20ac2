import { expect, test } from 'vitest';
import { jobText } from '../../bench/chain-job';
import { DEEP_SHAPES, deepNodes } from '../../bench/deep-jobs';
import { findCuts } from '../../core/codegen/cuts/cuts';
import { lintJob } from '../../core/diagnostics/lint-job';
import { NO_FILES } from '../../core/model/files';
import { Graph } from '../../core/model/graph';
import { readJob } from '../../core/model/job';
import type { JsonObject } from '../../core/syntax/json';
import { jsonDestination, jsonSource, linked } from '../support/jobs';

const { unions, joins, cases } = DEEP_SHAPES;

function jobOf(nodes: JsonObject[]): JsonObject {
  const source = jsonSource('level0', { schema: 'id INT, x INT' });
  return { version: 1, nodes: linked(source, ...nodes, jsonDestination('out')) };
}

const cutsOf = (job: JsonObject) => findCuts(new Graph(readJob(job).nodes), undefined);
const cutLinks = (...nodes: JsonObject[]): string[] => [...cutsOf(jobOf(nodes)).keys()];

const times = (count: number, make: (at: number) => JsonObject): JsonObject[] =>
  Array.from({ length: count }, (_, at) => ({ id: `level${at + 1}`, ...make(at) }));

const changed = (nodes: JsonObject[], id: string, values: JsonObject): JsonObject[] =>
  nodes.map((node) => (node.id === id ? { ...node, ...values } : node));

test('ordinary jobs are not cut', () => {
  expect(cutsOf(JSON.parse(jobText(200, 0)) as JsonObject).size).toBe(0);
  for (const shape of [unions, joins, cases]) expect(cutLinks(...deepNodes(shape, 4))).toEqual([]);
  const stacked = times(50, () => ({ type: 'concat', with: 'level0' }));
  const added = times(600, () => ({ type: 'with_column', column: 'x', expression: 'x + 1' }));
  const filter = { id: 'kept', type: 'filter', condition: 'x > 0' };
  expect([cutLinks(...stacked), cutLinks(...added, filter)]).toEqual([[], []]);
});

test('forks are cut at every second level, however they join again', () => {
  const query = 'SELECT * FROM _df a JOIN _df b USING (id)';
  for (const nodes of [
    deepNodes(unions, 8),
    deepNodes(joins, 8),
    times(8, () => ({ type: 'sql', query })),
    times(8, () => ({ type: 'check', rules: [{ rule: 'unique', columns: ['id'] }] })),
    times(8, () => ({ type: 'concat' })).flatMap((stack, at) => [
      { id: `split${at}`, type: 'filter', condition: 'x > 0' },
      { ...stack, with: `split${at}.rest` },
    ]),
  ]) {
    expect(cutLinks(...nodes)).toEqual(['level2', 'level4', 'level6']);
  }
});

test('steps on one column are cut only from a condition on it, under whatever name', () => {
  const steps = deepNodes(cases, 12).slice(0, -1);
  const filter = (condition: string): JsonObject => ({ id: 'kept', type: 'filter', condition });
  expect(cutLinks(...steps, filter('id > 0'))).toEqual([]);
  expect(cutLinks(...steps, filter('X > 0'))).toEqual(['level12']);
  expect(cutLinks(...steps, { id: 'named', type: 'rename', mappings: { x: 'y' } }, filter('y > 0'))).toEqual(['named']);
  expect(cutLinks(...steps, { id: 'box', type: 'rule', rule: 'not_null', columns: ['x'] })).toEqual(['level12']);
  const selects = times(12, () => ({ type: 'select', columns: ['if(x > 0, x, -x) AS x'] }));
  expect(cutLinks(...selects, filter('x > 0'))).toEqual(['level12']);
});

test.each<[string, JsonObject, JsonObject]>([
  ['a dropped column', {}, { type: 'filter', condition: 'y > 0' }],
  ["one side's key", { type: 'filter', condition: 'x > 0' }, { columns: ['r.id', 'x AS y'] }],
  ['the order of a sort', { type: 'sort', columns: ['x'] }, { type: 'limit', count: 1 }],
])('a fork whose branch needs %s is passed over', (_, fork, branch) => {
  const nodes = changed(changed(deepNodes(joins, 6), 'level2', fork), 'level3_side', branch);
  expect(cutLinks(...nodes)).toEqual(['level3', 'level5']);
});

test('nothing is cut before a node that asks for the file of a row', () => {
  const nodes = changed(deepNodes(unions, 6), 'level4_less', { expression: 'length(input_file_name())' });
  expect(cutLinks(...nodes)).toEqual(['level4']);
});

test('lint follows the columns through forty levels', async () => {
  for (const shape of [unions, joins, cases]) {
    const job = jobOf(changed(deepNodes(shape, 40), 'kept', { condition: 'z > 0' }));
    const { problems } = await lintJob(JSON.stringify(job), NO_FILES);
    expect(problems.map(({ code }) => code)).toContain('unknown-column');
  }
});
