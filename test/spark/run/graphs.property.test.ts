import { expect, test } from 'vitest';
import type { JsonObject } from '../../../core/syntax/json';
import { jsonDestination, jsonLines, jsonSource, writtenRows } from '../../support/jobs';
import { GRAPH_SCHEMA, randomGraph, randomRows, type RandomNode, type Row } from '../../support/random-graphs';
import { describeInMatrix, runJob, scratchFolder } from '../../support/spark';
import { ending } from './jobs';

const SOURCES: Record<string, Row[]> = { none: [], few: randomRows(1, 5), many: randomRows(2, 24) };
const SEEDS = { classic: [1, 2, 3, 4, 5, 6, 7, 8], connect: [9, 10, 11, 12], submit: [] };

const outputsOf = ({ values: { id }, port }: RandomNode): string[] => (port ? [id, `${id}.${port}`] : [id]);

/** Writes the rows of every output of a graph at once, each marked with its link. */
function taps(graph: RandomNode[], name: string): JsonObject[] {
  const marked = graph.flatMap((node) =>
    outputsOf(node).map((link) => {
      const why = node.values.type === 'check' && link.endsWith('.invalid') ? [`why_${node.values.id} AS why`] : [];
      return {
        id: `tap ${link} rows`,
        type: 'select',
        input: link,
        columns: [`'${link}' AS link`, 'id', 'k', 'v', ...why],
      };
    }),
  );
  const [input, ...others] = marked.map(({ id }) => id);
  const all = { id: `all ${name}`, type: 'concat', input, with: others, allow_missing_columns: true };
  return [...marked, all, jsonDestination(name, { input: all.id })];
}

const bag = (rows: Row[]): string[] => rows.map(({ id, k, v, why }) => JSON.stringify([id, k, v, why])).sort();
const plain = (rows: Row[]): Row[] => rows.map(({ id, k, v }) => ({ id, k, v }));

describeInMatrix('random graphs', (on) => {
  test('have ports that add up to their input, and the rows of a plain reference', async () => {
    const names = Object.keys(SOURCES);
    const graphs = SEEDS[on].map((seed) => randomGraph(seed, names, 4));
    const nodes = graphs.flatMap((graph, index) => [
      ...graph.map(({ values }) => values),
      ...taps(graph, `out${index}`),
    ]);
    const sources = names.flatMap((id) => [
      jsonSource(id, { schema: GRAPH_SCHEMA }),
      jsonDestination(`copy_${id}`, { input: id }),
    ]);
    const folder = scratchFolder(Object.fromEntries(names.map((id) => [`${id}.json`, jsonLines(SOURCES[id]!)])));
    const result = await runJob(folder, { version: 1, nodes: [...sources, ...nodes] }, { on });
    expect(ending(result)).toBe('succeeded');

    const tapped = graphs.flatMap((_, index) => writtenRows(folder, `out/out${index}`)) as unknown as (Row & {
      link: string;
    })[];
    const written = (link: string): Row[] => SOURCES[link] ?? tapped.filter((row) => row.link === link);
    for (const node of graphs.flat()) {
      const { id, input, muted, skip_if_false: runs } = node.values;
      const what = JSON.stringify(node.values);
      const [goesOn = [], aside = []] = outputsOf(node).map(written);
      // Each node is held to the rows that its inputs really gave, since chance decides some of those.
      const expected = node.expected((link) => plain(written(link)));
      if (expected) expect([bag(goesOn), bag(aside)], what).toEqual(expected.map(bag));
      if (!node.port) continue;
      expect(bag(plain([...goesOn, ...aside])), what).toEqual(bag(plain(written(input))));
      const counts = result.ports.filter((count) => count.node === id).map(({ port, rows }) => [port ?? null, rows]);
      expect(counts, what).toEqual(
        muted || runs === false
          ? []
          : [
              [null, goesOn.length],
              [node.port, aside.length],
            ],
      );
    }
    expect(
      graphs.flat().filter((node) => outputsOf(node).filter((link) => written(link).length > 0).length === 2).length,
    ).toBeGreaterThan(graphs.length / 2);
  }, 300_000);
});
