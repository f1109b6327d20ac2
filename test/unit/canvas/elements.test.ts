import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Graph } from '../../../core/model/graph';
import { readJob, type JobNode } from '../../../core/model/job';
import type { Problem } from '../../../core/diagnostics/framework/problem';
import { NO_SELECTION } from '../../../webview/editor/selection';
import {
  flowId,
  flowLinks,
  flowNodes,
  linkEndOf,
  linkId,
  nodeIdOf,
  type Picture,
} from '../../../webview/job-state/elements';

const NODES = readJob({
  nodes: [
    { id: 'a', type: 'source' },
    { id: 'b', type: 'filter', input: 'a', condition: 'x' },
    { id: 'c', type: 'distinct', input: 'b' },
  ],
}).nodes;

function pictureOf(nodes: JobNode[], changes: Partial<Picture> = {}): Picture {
  const positions = new Map(nodes.map(({ id }, index) => [id, [index, 0] as const]));
  return {
    graph: new Graph(nodes),
    positions,
    selection: NO_SELECTION,
    problems: [],
    lit: undefined,
    sizes: new Map(),
    dragged: new Map(),
    ...changes,
  };
}

function redrawn(last: Picture, next: Picture): string[] {
  const [nodes, links] = [flowNodes([], last), flowLinks([], last)];
  const before = new Set<object>([...nodes, ...links]);
  return [...flowNodes(nodes, next), ...flowLinks(links, next)].filter((it) => !before.has(it)).map(({ id }) => id);
}

const problemAt = (node: string): Problem => ({
  node,
  path: [],
  code: 'orphan',
  severity: 'error',
  message: 'It feeds nothing.',
  span: { offset: 0, length: 1 },
  fixes: [],
});

test('only the elements that a change affects are drawn again', () => {
  const typed = NODES.map((node) =>
    node.id === 'b' ? { ...node, values: { ...node.values, condition: 'xy' } } : node,
  );
  const plain = pictureOf(NODES);
  const faulty = pictureOf(NODES, { problems: [problemAt('c')] });
  expect(redrawn(plain, pictureOf(typed))).toEqual(['b']);
  expect(redrawn(plain, pictureOf(NODES, { selection: { nodes: ['a'], links: [] } }))).toEqual(['a']);
  expect(redrawn(plain, pictureOf(NODES, { selection: { nodes: [], links: ['c:input'] } }))).toEqual(['c:input']);
  expect(redrawn(plain, pictureOf(NODES, { lit: new Set(['a', 'b']) }))).toEqual(['a', 'b', 'b:input']);
  expect(redrawn(plain, faulty)).toEqual(['c']);
  expect(redrawn(faulty, pictureOf(NODES, { problems: [problemAt('c')] }))).toEqual([]);
});

test('a node that is being dragged stays under the pointer when the document changes', () => {
  const dragged = new Map([['a', { x: 9, y: 9 }]]);
  const during = flowNodes([], pictureOf(NODES, { dragged }));
  expect(flowNodes(during, pictureOf(NODES.toReversed(), { dragged })).at(-1)?.position).toEqual({ x: 9, y: 9 });
  expect(flowNodes(during, pictureOf(NODES))[0]?.position).toEqual({ x: 0, y: 0 });
});

test('any ids give distinct element ids that are safe in a selector, and lead back', () => {
  const ids = fc.uniqueArray(fc.string({ unit: fc.constantFrom(...'a1%."\\: é😀'), maxLength: 4 }));
  const property = fc.property(ids, (distinct) => {
    expect(new Set(distinct.map(flowId)).size).toBe(distinct.length);
    for (const id of distinct) {
      expect(flowId(id)).toMatch(/^[\w%.-]+$/);
      expect(nodeIdOf(flowId(id))).toBe(id);
      expect(linkEndOf(linkId({ to: id, handle: 'with' }))).toEqual({ to: id, handle: 'with' });
    }
  });
  fc.assert(property, { seed: 5 });
});
