import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PALETTE } from '../../../core/catalog/catalog';
import { editsFor } from '../../../core/edit/edits';
import { applyTextEdits } from '../../../core/edit/pieces';
import { Graph } from '../../../core/job/graph';
import { parseJob } from '../../../core/job/job';
import { COLUMN_STEP, Occupancy, ROW_STEP } from '../../../core/layout/spots';
import { intentsToAdd, type Placement, type Scene } from '../../../webview/job/placing';

function sceneOf(text: string): Scene {
  const { nodes, layout } = parseJob(text).job;
  return { graph: new Graph(nodes), positions: layout };
}

function add(text: string, key: string, placement: Placement): string {
  const result = editsFor(
    text,
    intentsToAdd(
      sceneOf(text),
      PALETTE.find((item) => item.key === key)!,
      placement,
    ),
  );
  if (!result.ok) throw new Error(result.reason);
  return applyTextEdits(text, result.edits);
}

/** Each click is a palette key, with `@id` after it if that node is selected. */
function afterClicks(...clicks: string[]): Record<string, string> {
  const text = clicks.reduce((last, click) => {
    const [key = '', selected] = click.split('@');
    return add(last, key, { kind: 'next', selected });
  }, '');
  const { graph, positions } = sceneOf(text);
  return Object.fromEntries(
    graph.nodes.map(({ id, input, with: second }) => {
      const [x = 0, y = 0] = positions.get(id) ?? [];
      return [id, `${[input, second].filter(Boolean).join('+')}@${x / COLUMN_STEP},${y / ROW_STEP}`];
    }),
  );
}

describe('a click in the palette', () => {
  test('puts a step after the last one, and ahead of the destinations', () => {
    expect(afterClicks('source:csv', 'destination:json', 'destination:csv', 'filter')).toEqual({
      source: '@0,0',
      filter: 'source@1,0',
      destination: 'filter@2,0',
      destination_2: 'filter@2,1',
    });
  });

  test('puts a step after the selected node, and makes room for it', () => {
    expect(afterClicks('source:csv', 'filter', 'sort', 'cast@source')).toEqual({
      source: '@0,0',
      cast: 'source@1,0',
      filter: 'cast@2,0',
      sort: 'filter@3,0',
    });
  });

  test('gives a selected destination a step of its own', () => {
    expect(afterClicks('source:csv', 'destination:json', 'destination:csv', 'limit@destination_2')).toMatchObject({
      destination: 'source@2,0',
      limit: 'source@1,1',
      destination_2: 'limit@2,1',
    });
  });

  test('starts the side chain of a selected join, which then grows under the main chain', () => {
    expect(afterClicks('source:csv', 'join', 'source:json@join', 'distinct@source_2')).toEqual({
      source: '@0,0',
      join: 'source+distinct@2,0',
      source_2: '@0,1',
      distinct: 'source_2@1,1',
    });
  });

  test('links nothing to a note or a Quality box', () => {
    expect(afterClicks('source:csv', 'note@source', 'report@note')).toMatchObject({ note: '@0,1', report: '@0,2' });
  });

  test('is never refused, never covers a node, and never cuts a node off from what fed it', () => {
    const click = fc.tuple(fc.constantFrom(...PALETTE.map(({ key }) => key)), fc.nat());
    const property = fc.property(fc.array(click, { maxLength: 25, size: 'max' }), (clicks) => {
      let text = '';
      for (const [key, choice] of clicks) {
        const before = sceneOf(text).graph;
        text = add(text, key, { kind: 'next', selected: before.nodes[choice % (before.nodes.length + 1)]?.id });
        const { graph, positions } = sceneOf(text);
        const occupancy = new Occupancy([]);
        for (const position of positions.values()) {
          expect(occupancy.isFree(position)).toBe(true);
          occupancy.take(position);
        }
        for (const node of before.nodes) {
          const upstream = graph.upstreamOf([graph.node(node.id)!]).map(({ id }) => id);
          expect(upstream).toEqual(expect.arrayContaining(before.inputsOf(node).map(({ id }) => id)));
        }
      }
    });
    fc.assert(property, { seed: 5, numRuns: 60 });
  });
});
