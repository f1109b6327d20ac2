import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyTextEdits } from '../../../core/edit/pieces';
import type { JsonObject } from '../../../core/syntax/json';
import { withoutTabStops } from '../../../core/service/snippets';
import { marked } from '../../support/lint';
import { CLEAN, INGEST, pipelineService, pipelineText, SCORE } from '../../support/pipeline-texts';

const TOP = {
  params: { low: { type: 'integer', default: 1 } },
  schedule: { cron: '0 3 * * *', timezone: 'America/Sao_Paulo' },
};
const inClean = (values: JsonObject): string => pipelineText([INGEST, { ...CLEAN, ...values }, SCORE], TOP);
const inGold = (query: string): string =>
  pipelineText([INGEST, CLEAN, { ...CLEAN, id: 'top', layer: 'gold', query }], TOP);
const TEXT = inClean({ after: ['ingest'], query: 'SELECT upper(name) FROM bronze.orders WHERE id > {low}' });

async function at(marks: string) {
  const text = marks.replace('▮', '');
  return { text, offset: marks.indexOf('▮'), service: await pipelineService(text) };
}
const on = (marks: string) => at(TEXT.replace(marks.replace('▮', ''), marks));

test.each([
  [inClean({ layer: '▮' }), ['bronze', 'silver', 'gold']],
  [inClean({ after: ['▮'] }), ['ingest']],
  [inClean({ cluster: '▮' }), ['local', 'prod']],
  [inClean({ X: 0 }).replace('"X": 0', '▮'), ['load', 'runs_on']],
  [TEXT.replace('"version": 2', '"version": ▮'), ['2', '1']],
  [TEXT.replace('ingest.job.json', 'in▮'), ['ingest.job.json']],
  [TEXT.replace('America/Sao_Paulo', '▮'), ['UTC']],
  [pipelineText([{ ...INGEST, job: 'needy.job.json', params: { X: 0 } }]).replace('"X": 0', '▮'), ['region']],
  [inClean({ query: 'SELECT 1 WHERE 1 > <▮' }), ['low', 'run_id']],
  [inGold('SELECT * FROM bronze.▮'), ['bronze.orders', 'silver.orders']],
  [inGold('SELECT ▮ FROM bronze.orders'), ['id', 'qty', 'name']],
  [inGold('SELECT ▮ FROM silver.orders'), ['id', 'twice']],
])('completes with %#: %j', async (marks, first) => {
  const { service, offset } = await at(marks);
  expect((await service.completions(offset)).map(({ label }) => label).slice(0, first.length)).toEqual(first);
});

test('offers a new step in the layer of the one above', async () => {
  const { text, service, offset } = await at(pipelineText([CLEAN, {}]).replace('{}', '▮'));
  const { span, snippet } = (await service.completions(offset)).find(({ label }) => label === 'sql')!;
  expect(applyTextEdits(text, [{ ...span, content: withoutTabStops(snippet) }])).toContain(
    '{ "id": "sql", "layer": "silver", "type": "sql", "query": "", "table": "" }',
  );
});

test.each([
  ['"0 3▮ * * *"', /At 03\\:00[^]*Next:\n\n(- .* 03\\:00\n?){3}/],
  ['["ing▮est"]', /Writes bronze.orders/],
  ['"id": "cl▮ean"', /Reads bronze.orders[^]*Writes silver.orders/],
  ['up▮per', /upper\(str\)/],
  ['{lo▮w}', /integer = 1/],
])('hover on %s', async (marks, expected) => {
  const { service, offset } = await on(marks);
  expect(service.hover(offset)?.markdown).toMatch(expected);
});

test('a table leads to the step that writes it, and a notebook to the version that runs', async () => {
  const table = await on('bronze.or▮ders');
  const [span] = table.service.definition(table.offset)?.to as { offset: number; length: number }[];
  expect(marked(TEXT, { span: span! })).toBe('"ingest"');
  const notebook = await on('sco▮re.ipynb');
  expect(notebook.service.definition(notebook.offset)?.to).toEqual({ file: 'score.versions/v2.ipynb' });
});

test('a step can be renamed, but not a parameter that a notebook may read', async () => {
  const step = await on('["ing▮est"]');
  expect(step.service.occurrences(step.offset)).toMatchObject({ declarations: [{ length: 6 }], uses: [{ length: 6 }] });
  const param = await on('{lo▮w}');
  expect(param.service.occurrences(param.offset)?.refuseRename('high')).toContain('score.ipynb');
});

test('has an outline and a Run lens', async () => {
  const service = await pipelineService(TEXT);
  expect(service.outline()[1]?.children.map(({ detail }) => detail)).toEqual([
    'bronze job ingest.job.json',
    'silver sql → silver.orders',
    'gold notebook score.ipynb → gold.scores',
  ]);
  expect(service.lenses()).toMatchObject([{ command: 'jobgraph.runPipeline' }]);
});

test('no seeded mutation makes a feature throw', async () => {
  const piece = fc.constantFrom('', '"', '{', '}', '[', ']', ',', '\\', '(', 'null', '7', '"constructor"');
  await fc.assert(
    fc.asyncProperty(fc.nat(TEXT.length - 1), fc.nat(12), piece, async (offset, length, content) => {
      const service = await pipelineService(applyTextEdits(TEXT, [{ offset, length, content }]));
      for (const { fixes } of service.problems) for (const fix of fixes) service.carryOut(fix);
      for (const feature of ['hover', 'definition', 'signatureHelp', 'occurrences', 'outline'] as const)
        service[feature](offset);
      expect((await service.completions(offset)).filter(({ span }) => span.length < 0)).toEqual([]);
    }),
    { seed: 4, numRuns: Number(process.env.MUTATIONS ?? 150) },
  );
});
