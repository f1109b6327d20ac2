import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Graph } from '../../core/model/graph';
import { heightOf } from '../../core/layout/cards';
import { MAX_NODES, readNode, type JobNode, type Position } from '../../core/model/job';
import { layOut } from '../../core/layout/lay-out';
import { COLUMN_PITCH, NODE_WIDTH, ROW_PITCH, spotAfter } from '../../core/layout/spots';

/** Each line is `id type input with…`. */
const nodesOf = (...lines: string[]): JobNode[] =>
  lines.map((line, index) => {
    const [id, type, input, ...others] = line.split(' ');
    return readNode({ id, type, input, with: others.length > 1 ? others : others[0] }, index);
  });

function picture(positions: Map<string, Position>): string[] {
  const rows: string[][] = [];
  for (const [id, [x, y]] of positions) (rows[y / ROW_PITCH] ??= [])[x / COLUMN_PITCH] = id;
  return rows.map((row) => Array.from(row, (id) => id ?? '.').join(' '));
}

function overlapping(nodes: JobNode[], positions: Map<string, Position>): string[] {
  const graph = new Graph(nodes);
  const cards = [...positions].map(([id, [x, y]]) => ({ id, x, y, bottom: y + heightOf(graph, id) }));
  return cards.flatMap((a, index) =>
    cards
      .slice(0, index)
      .filter((b) => Math.abs(a.x - b.x) < NODE_WIDTH && a.y < b.bottom && b.y < a.bottom)
      .map((b) => `${a.id} ${b.id}`),
  );
}

test('the main chain is straight, side chains and branches hang under it, and the boxes stand apart', () => {
  const nodes = nodesOf(
    'n note',
    'q report',
    's source',
    't filter s',
    'a source',
    'b filter a',
    'c filter b',
    'j join c t',
    'r rule j',
    'x destination r',
    'g group_by r',
    'y destination g',
  );
  expect(picture(layOut(nodes))).toEqual(['a b c j r g y', '. s t . . x', '. . . . q', 'n']);
});

test('a side chain that leaves the main chain and is longer than it still goes under it', () => {
  const nodes = nodesOf('a source', 'p filter a', 'q filter p', 'r filter q', 'j join a r', 'x destination j');
  expect(picture(layOut(nodes))).toEqual(['a . . . j x', '. p q r']);
});

test('links leave and enter a card in the order of its ports', () => {
  const routed = nodesOf('a source', 'c check a', 'f limit c.invalid', 'r destination f', 'x destination c');
  expect(picture(layOut(routed))).toEqual(['a c x', '. . f r']);
  const stacked = nodesOf('d source', 'b source', 'a source', 'c source', 'u concat a b c d', 'x destination u');
  expect(picture(layOut(stacked))).toEqual(['a u x', 'b', 'c', 'd']);
});

test('each flow goes under the one before, clear of its tall cards', () => {
  const nodes = nodesOf('a source', 'u concat a a a a', 'x destination u', 'b source', 'y destination b');
  expect(layOut(nodes).get('b')).toEqual([0, 2 * ROW_PITCH]);
});

test('nodes without a position go beside their neighbours, and the others stay', () => {
  const nodes = nodesOf('a source', 'b filter a', 'c filter a', 'n note');
  const saved = new Map<string, Position>([
    ['a', [1000, 500]],
    ['gone', [1280, 500]],
  ]);
  expect(Object.fromEntries(layOut(nodes, saved))).toEqual({
    a: [1000, 500],
    b: [1280, 500],
    c: [1280, 610],
    n: [1000, 720],
  });
});

test('a new node goes after its input, under whatever is there', () => {
  const positions = layOut(nodesOf('a source', 'b filter a'));
  expect(['b', 'a', undefined].map((id) => spotAfter(positions, id))).toEqual([
    [560, 0],
    [280, 110],
    [0, 110],
  ]);
});

test('no two boxes overlap, whatever the links, and links without a cycle point right', () => {
  const link = fc.option(fc.nat(24), { nil: undefined, freq: 3 });
  const spec = fc.record({
    type: fc.constantFrom('join', 'concat', 'check', 'destination', 'note', 'report'),
    input: link,
    second: link,
    more: fc.array(fc.nat(24), { maxLength: 3 }),
    port: fc.constantFrom('', '.invalid'),
    isPlaced: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(spec, { maxLength: 25, size: 'max' }), fc.boolean(), (specs, mayCycle) => {
      const idOf = (to: number | undefined, index: number): string =>
        to === undefined ? '' : `n${mayCycle ? to : to % index}`;
      const nodes = nodesOf(
        ...specs.map(({ type, input, second, more, port }, index) =>
          [`n${index}`, type, idOf(input, index) + port, ...[second, ...more].map((to) => idOf(to, index))].join(' '),
        ),
      );
      const saved = new Map(
        nodes
          .filter(({ index }) => specs[index]?.isPlaced)
          .map(({ id, index }): [string, Position] => [id, [(index % 5) * 230, Math.floor(index / 5) * 200]]),
      );
      const tidy = layOut(nodes);
      for (const positions of [tidy, layOut(nodes, saved)]) {
        expect(positions.size).toBe(nodes.length);
        expect(overlapping(nodes, positions)).toEqual([]);
      }
      const xOf = ({ id }: JobNode): number => tidy.get(id)?.[0] ?? NaN;
      const graph = new Graph(nodes);
      if (!mayCycle)
        expect(nodes.filter((node) => graph.inputsOf(node).some((from) => xOf(from) >= xOf(node)))).toEqual([]);
    }),
    { seed: 5, numRuns: 150 },
  );
});

test('the longest chain that a job may have is one row', () => {
  const lines = Array.from({ length: MAX_NODES }, (_, index) => `n${index} filter n${index - 1}`);
  expect(layOut(nodesOf(...lines)).get(`n${MAX_NODES - 1}`)).toEqual([(MAX_NODES - 1) * COLUMN_PITCH, 0]);
});
