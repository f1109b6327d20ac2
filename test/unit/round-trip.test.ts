import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_FILES } from '../../core/model/files';
import { Graph } from '../../core/model/graph';
import { readJob, type Job, type JobNode } from '../../core/model/job';
import type { Json, JsonObject } from '../../core/syntax/json';
import { exportJob } from '../../core/sparquet/export';
import { importJob } from '../../core/sparquet/import';
import { expandIncludes } from '../../core/includes/expand-includes';
import { diskFiles } from '../../runner/system/disk-files';
import { casesOf, jobTextsOf } from '../support/cases';
import { randomJobs } from '../support/random-jobs';

/** What reaches a node, as a tree with no ids. Rules check the main flow once, so they are listed apart. */
function meaningOf(job: Job): Json {
  const graph = new Graph(job.nodes);
  const unfold = (node: JobNode | undefined, stopsAtRules = false): Json => {
    if (!node) return null;
    if (node.muted || node.type === 'include' || (node.type === 'rule' && !stopsAtRules))
      return unfold(graph.node(node.input));
    const { id: _id, label: _label, comment: _comment, ...values } = node.values;
    return { ...values, input: unfold(graph.node(node.input)), with: unfold(graph.node(node.with)) };
  };
  const ofType = (pattern: RegExp): Json[] =>
    job.nodes.filter(({ type, muted }) => pattern.test(type) && !muted).map((node) => unfold(node, true));
  const rules = ofType(/^rule$/);
  return {
    destinations: ofType(/^destination$/),
    rules,
    quality: ofType(/^(report|quarantine)/),
    onFailure: rules.length > 0 ? job.onFailure : null,
    params: job.params.map((param) => ({ ...param })).sort((left, right) => left.name.localeCompare(right.name)),
  };
}

test('a graph means the same after it was compiled to JSON and imported', async () => {
  await fc.assert(
    fc.asyncProperty(randomJobs, async (file) => {
      const job = readJob(file);
      const { job: imported } = await importJob(JSON.stringify(exportJob(job).spec), NO_FILES);
      expect(meaningOf(readJob(imported))).toEqual(meaningOf(job));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test.each(casesOf('language'))('$name means the same after a second import', async (example) => {
  const files = diskFiles(example.folder);
  const expanded = async (file: JsonObject): Promise<Job> => (await expandIncludes(readJob(file), files)).job;
  const [text = ''] = await jobTextsOf(example);
  const job = await expanded(JSON.parse(text));
  const again = await importJob(JSON.stringify(exportJob(job).spec), files);
  expect(meaningOf(await expanded(again.job))).toEqual(meaningOf(job));
});

const SPEC = {
  name: 'old',
  input: { format: 'CSV', path: 'in.csv' },
  output: { format: 'delta', path: 'lake.orders' },
};

test('import normalises aliases, rebases paths and notes each change of meaning', async () => {
  const { job, notes } = await importJob(
    JSON.stringify({
      ...SPEC,
      spark: { master: 'yarn' },
      transformations: [
        { type: 'with_column', name: 'age', expression: 'now() - ingestion_ts', colour: 'red' },
        {
          type: 'join',
          with: { format: 'json', path: '/abs/{zone}.json' },
          on: 'id',
          how: 'LeftOuter',
          broadcast: 'yes',
        },
        { type: 'union', with: { format: 'json', path: 'more.json' } },
        { type: 'sort', columns: ['a', 'b'], ascending: [false] },
      ],
      validations: {
        on_failure: 'skip',
        cache: true,
        rules: [{ type: 'x', metric: 'avg', columns: ['a'], condition: '> 1' }],
      },
    }),
    NO_FILES,
    '../old',
  );
  expect(job).toMatchObject({ on_failure: 'warn', params: { zone: {} } });
  expect(job.nodes).toEqual([
    { id: 'in', type: 'source', format: 'csv', path: '../old/in.csv' },
    { id: 'ingestion_ts', type: 'with_column', input: 'in', column: 'ingestion_ts', expression: 'current_timestamp()' },
    {
      id: 'with_column',
      type: 'with_column',
      input: 'ingestion_ts',
      column: 'age',
      expression: 'now() - ingestion_ts',
    },
    { id: 'zone', type: 'source', format: 'json', path: '/abs/{zone}.json' },
    { id: 'join', type: 'join', input: 'with_column', with: 'zone', on: ['id'], how: 'left', broadcast: true },
    { id: 'more', type: 'source', format: 'json', path: '../old/more.json' },
    { id: 'union', type: 'union', input: 'join', with: 'more', by: 'position' },
    { id: 'sort', type: 'sort', input: 'union', columns: ['a'], ascending: [false] },
    { id: 'avg', type: 'rule', input: 'sort', rule: 'avg', column: 'a', must_be: '> 1' },
    { id: 'lake_orders', type: 'destination', input: 'avg', format: 'delta', path: 'lake.orders' },
  ]);
  for (const word of ['colour', 'position', 'direction', 'cache', 'master']) expect(notes.join('\n')).toContain(word);
});

test.each([
  ['{"input": ', /Line 1: Expected a value/],
  ['[]', /must be an object/],
  [JSON.stringify({ ...SPEC, output: undefined }), /output is missing/],
  [
    JSON.stringify({ ...SPEC, transformations: [{ type: 'filtre' }] }),
    /transformations\[0\]: there is no transformation "filtre"/,
  ],
  ['{\n"transformations": [{"value": 1234567890123456789}]}', /Line 2: 1234567890123456789 would lose/],
  [JSON.stringify({ version: 1, nodes: [] }), /Jobgraph job already/],
])('import refuses %s', async (text, message) => {
  await expect(importJob(text, NO_FILES)).rejects.toThrow(message);
});

test('compiling to JSON names what Sparquet would ignore or refuse', () => {
  const { notes } = exportJob(
    readJob({
      nodes: [
        { id: 'a', type: 'source', format: 'csv', path: 'a.csv', schema: 'id INT' },
        { id: 'few', type: 'limit', input: 'a', count: 1 },
        { id: 'b', type: 'destination', input: 'few', format: 'csv', path: 'b' },
      ],
    }),
  );
  expect(notes).toEqual(['a: Sparquet ignores "schema".', 'few: Sparquet would refuse the transformation limit.']);
});
