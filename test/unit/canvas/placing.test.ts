import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PALETTE } from '../../../core/catalog/catalog';
import { editsFor } from '../../../core/edit/edits';
import { applyTextEdits } from '../../../core/edit/pieces';
import { Graph } from '../../../core/model/graph';
import { parseJob } from '../../../core/model/job';
import { COLUMN_PITCH, Occupancy, ROW_PITCH } from '../../../core/layout/spots';
import { hasOutput } from '../../../core/catalog/ports';
import { intentsToAdd, type Placement, type Scene } from '../../../webview/job-state/placing';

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

/** Each click is a palette key, with `@id` after it if that node is selected, or `<id` to insert it after that. */
function afterClicks(...clicks: string[]): Record<string, string> {
  const text = clicks.reduce((last, click) => {
    const [key = '', node = ''] = click.split(/[@<]/);
    return add(last, key, click.includes('<') ? { kind: 'after', node } : { kind: 'next', selected: node });
  }, '');
  const { graph, positions } = sceneOf(text);
  return Object.fromEntries(
    graph.nodes.map(({ id, input, with: second }) => {
      const [x = 0, y = 0] = positions.get(id) ?? [];
      return [id, `${[input, second].filter(Boolean).join('+')}@${x / COLUMN_PITCH},${y / ROW_PITCH}`];
    }),
  );
}

describe('a click in the palette', () => {
  test('joins a chain that feeds nothing yet to the one before it', () => {
    expect(afterClicks('source:csv', 'source:csv', 'join@source_2').join).toBe('source+source_2@1,0');
    expect(afterClicks('source:csv', 'source:csv', 'concat').concat).toBe('source+source_2@1,0');
    expect(afterClicks('source:csv', 'destination:json', 'source:csv', 'union@source_2')).toMatchObject({
      union: 'source+source_2@1,0',
      destination: 'union@2,0',
    });
  });

  test('puts a rule with the others where a quarantine needs that', () => {
    const clicks = ['source:csv', 'rule:not_null', 'filter', 'destination:json'];
    expect(afterClicks(...clicks, 'rule:range').range).toBe('filter@3,0');
    expect(afterClicks(...clicks, 'quarantine_invalid', 'rule:range')).toMatchObject({
      range: 'not_null@2,0',
      filter: 'range@3,0',
    });
  });

  test('puts a step after the last one, and ahead of the destinations', () => {
    expect(afterClicks('source:csv', 'destination:json', 'destination:csv', 'filter')).toEqual({
      source: '@0,0',
      filter: 'source@1,0',
      destination: 'filter@2,0',
      destination_2: 'filter@2,1',
    });
  });

  test('goes by the selection only where that ends a chain', () => {
    expect(afterClicks('source:csv', 'filter', 'sort@source')).toMatchObject({ sort: 'filter@2,0' });
    expect(afterClicks('source:csv', 'source:json', 'sort@source')).toMatchObject({ sort: 'source@1,0' });
  });

  test('inserts a step after a chosen node, and makes room for it', () => {
    expect(afterClicks('source:csv', 'filter', 'sort', 'cast<source')).toEqual({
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
    expect(afterClicks('source:csv', 'join', 'source:json@join', 'distinct<source_2')).toEqual({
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
        const node = before.nodes[choice % (before.nodes.length + 1)];
        const inserts = node && hasOutput(node.type) && choice % 3 === 0;
        text = add(text, key, inserts ? { kind: 'after', node: node.id } : { kind: 'next', selected: node?.id });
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

test('a node that is put down just right of a loose end is linked to it, and elsewhere to nothing', () => {
  const chain = ['source:csv', 'filter'].reduce(
    (text, key) => add(text, key, { kind: 'next', selected: undefined }),
    '',
  );
  const inputAt = (key: string, column: number, row: number): string | undefined => {
    const position = [column * COLUMN_PITCH, row * ROW_PITCH] as const;
    return sceneOf(add(chain, key, { kind: 'at', position })).graph.nodes.at(-1)?.input;
  };
  expect([inputAt('sort', 2, 0), inputAt('destination:csv', 2.5, 0.3)]).toEqual(['filter', 'filter']);
  const apart = [inputAt('sort', 2, 1), inputAt('sort', 4, 0), inputAt('sort', 0.5, 0), inputAt('source:csv', 2, 0)];
  expect(apart).toEqual(Array(4).fill(undefined));
});

test('a destination starts as an append behind an incremental source, and only there', () => {
  const modeBehind = (source: object): unknown => {
    const nodes = [
      { id: 'in', type: 'source', format: 'csv', path: 'a', ...source },
      { id: 'few', type: 'limit', input: 'in' },
    ];
    const key = PALETTE.find(({ title }) => title === 'Write Delta')!.key;
    const text = add(JSON.stringify({ version: 1, nodes }), key, { kind: 'next', selected: undefined });
    return parseJob(text).job.nodes.at(-1)?.values.mode;
  };
  expect([modeBehind({ incremental: { by: 'file' } }), modeBehind({})]).toEqual(['append', undefined]);
});
