import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changeLines } from '../../../core/diff/change-lines';
import { diffJobs, idsOf, summaryOf } from '../../../core/diff/job-diff';
import { sharingOf } from '../../../core/diff/shared-nodes';
import { parseJob, readJob } from '../../../core/model/job';
import { asList, asObject, valueAt, type Json, type JsonObject } from '../../../core/syntax/json';
import { jsonDestination, jsonSource, linked } from '../../support/jobs';
import { randomJobs } from '../../support/random-jobs';

const RUNS = { seed: 17, numRuns: 150 };
const parsed = (job: JsonObject) => parseJob(JSON.stringify(job));
const diff = (before: JsonObject, after: JsonObject) => diffJobs(parsed(before), parsed(after));
const chain = (...nodes: JsonObject[]): JsonObject => ({
  version: 1,
  nodes: linked(jsonSource('in'), ...nodes, jsonDestination('out')),
});
const reversed = (values: Json | undefined): JsonObject =>
  Object.fromEntries(Object.entries(asObject(values)).reverse());

test('names the nodes, the links and the innermost fields that changed', () => {
  const before = chain(
    { id: 'add', type: 'with_column', columns: { a: '1', b: '2', c: '3' } },
    { id: 'gone', type: 'distinct' },
  );
  const after = chain(
    { id: 'add', type: 'with_column', columns: { a: '1', b: '20', d: '4' } },
    { id: 'top', type: 'limit', count: 3 },
  );
  const found = diff(before, { ...after, params: { day: { type: 'date' } } });
  expect(summaryOf(found)).toBe('1 added, 2 changed, 1 removed, settings changed');
  expect(found.nodes.find(({ node }) => node.id === 'add')?.fields).toEqual([
    { path: ['columns', 'b'], before: '2', after: '20' },
    { path: ['columns', 'd'], before: undefined, after: '4' },
    { path: ['columns', 'c'], before: '3', after: undefined },
  ]);
  expect(found.links.map(({ from, to, difference }) => `${from}>${to} ${difference}`).sort()).toEqual([
    'add>gone removed',
    'add>top added',
    'gone>out removed',
    'in>add same',
    'top>out added',
  ]);
});

test.each<[JsonObject, string, boolean]>([
  [{ type: 'with_column', columns: { a: '1', b: 'a + 1' } }, 'columns', true],
  [{ type: 'rename', mappings: { a: 'b', b: 'c' } }, 'mappings', true],
  [{ type: 'struct', column: 's', fields: { a: '1', b: '2' } }, 'fields', true],
  [{ type: 'cast', columns: { a: 'int', b: 'date' } }, 'columns', false],
  [{ type: 'checkpoint', unknown: { a: 1, b: 2 } }, 'unknown', false],
])('in %j, that the order of "%s" is a change is %s', (node, key, counts) => {
  const found = diff(chain({ id: 'x', ...node }), chain({ id: 'x', ...node, [key]: reversed(node[key]) }));
  expect(idsOf(found, 'changed')).toEqual(counts ? ['x'] : []);
});

test('moves, comments, and the order of nodes and of keys are no change', () => {
  fc.assert(
    fc.property(randomJobs, (job) => {
      const nodes = asList(job.nodes).map((node) => {
        const { options } = asObject(node);
        return reversed({ ...asObject(node), ...(options && { options: reversed(options) }) });
      });
      const layout = Object.fromEntries(nodes.map(({ id }, at) => [id, [at, 7]]));
      const text = `// A remark\n${JSON.stringify(reversed({ ...job, nodes: nodes.reverse(), layout }), null, 3)}`;
      expect(summaryOf(diffJobs(parsed(job), parseJob(text)))).toBe('');
    }),
    RUNS,
  );
});

test('the fields of a diff turn the old job into the new one, and the other way round swaps its sides', () => {
  fc.assert(
    fc.property(randomJobs, randomJobs, (before, after) => {
      const [forth, back] = [diff(before, after), diff(after, before)];
      const byId = (job: JsonObject) => new Map(asList(job.nodes).map((node) => [asObject(node).id, asObject(node)]));
      const patched = byId(structuredClone(before));
      for (const { node, difference, fields } of forth.nodes) {
        const values = patched.get(node.id) ?? { id: node.id };
        for (const { path, after } of fields) asObject(valueAt(values, path.slice(0, -1)))[path.at(-1)!] = after;
        if (difference === 'removed') patched.delete(node.id);
        else patched.set(node.id, values);
      }
      expect(patched).toEqual(byId(after));
      expect(idsOf(back, 'added').sort()).toEqual(idsOf(forth, 'removed').sort());
      expect(idsOf(back, 'changed').sort()).toEqual(idsOf(forth, 'changed').sort());
    }),
    RUNS,
  );
});

test('shows a change as lines, with little of what stays', () => {
  const shown = (before: Json | undefined, after: Json | undefined): string[] =>
    changeLines({ before, after }).map(({ sign, text }) => sign + text);
  expect(shown(1, '1')).toEqual(['-1', '+"1"']);
  expect(shown('', undefined)).toEqual(['-""']);
  expect(shown('a\nb\nc\nd\ne', 'a\nb\nc\nd\nE')).toEqual(['…line 3', ' c', ' d', '-e', '+E']);
  const long = (word: string): string => Array.from({ length: 5_000 }, (_, at) => word + at).join('\n');
  expect(shown(long('a'), long('b')).slice(-2)).toEqual(['-a199', '…and 9,800 more lines']);
});

test('both versions share the rows that no change touches', () => {
  const random = { id: 'tag', type: 'with_column', columns: { tag: 'uuid()' } };
  const filter = (condition: string): JsonObject => ({ id: 'keep', type: 'filter', condition });
  const sharing = (before: JsonObject, after: JsonObject) => {
    const { links, unrepeatable } = sharingOf(readJob(before), readJob(after));
    return [Object.fromEntries(links), unrepeatable.get('out')];
  };
  expect(sharing(chain(random, filter('a')), chain(random, filter('b')))).toEqual([{ tag: true }, []]);
  expect(sharing(chain(filter('a'), random), chain(filter('b'), random))).toEqual([{ in: false }, ['tag']]);

  const limited = (value: number): JsonObject => ({ ...chain(filter('a > {n}')), params: { n: { default: value } } });
  expect(sharing(limited(1), limited(1))[0]).toEqual({ keep: false });
  expect(sharing(limited(1), limited(2))[0]).toEqual({ in: false });

  const collecting = (column: string): JsonObject => ({
    nodes: [
      ...linked(jsonSource('other'), { id: 'ids', type: 'collect', column, as: 'ids' }, jsonDestination('copy')),
      ...asList(chain(filter('a IN ({{ids}})')).nodes),
    ],
  });
  expect(sharing(collecting('a'), collecting('b'))[0]).toEqual({ other: false, in: false });
});
