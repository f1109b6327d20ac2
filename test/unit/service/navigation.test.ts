import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyTextEdits } from '../../../core/edit/pieces';
import { printJob } from '../../../core/syntax/print-json';
import { parseJson } from '../../../core/syntax/json-document';
import { formattingEdits } from '../../../core/service/formatting';
import { diskFiles } from '../../../runner/system/disk-files';
import { atCaret, flow, marked, problemsIn } from '../../support/lint';
import { randomJobs } from '../../support/random-jobs';
import { scratchFolder } from '../../support/scratch';

const JOB = flow({
  top: {
    params: { since: { type: 'date', default: '2026-01-01', description: 'First [day](x)' } },
    layout: { src: [0, 0] },
  },
  transforms: [
    { type: 'with_column', column: 'total', expression: 'qty * 2' },
    { type: 'checkpoint' },
    { type: 'collect', column: 'id', as: 'ids' },
    { type: 'filter', condition: 'name = "x" AND day > {since} AND id IN ({{ids}}) AND total > length(name)' },
    { type: 'filter', condition: "'{since}' < '{!since}'", muted: true, label: '{since}' },
  ],
  output: { path: 'lake/{since}', mode: 'append' },
});

const on = (marks: string) => atCaret(JOB.replace(marks.replace('▮', ''), marks));

async function hover(marks: string): Promise<string | undefined> {
  const { service, offset } = await on(marks);
  return service.hover(offset)?.markdown;
}

test.each([
  ['"id": "s▮1"', /Add column[^]*unit price +double[^]*total +int/],
  ['"input": "s▮rc"', /Source[^]*address +struct<city:string>/],
  ['day > {si▮nce}', /date = "2026-01-01"[^]*First \\\[day\\\]/],
  ['{{i▮ds}}', /list of int[^]*collected by \*\*s3/],
  ['AND to▮tal', /total: int[^]*From \*\*s1/],
  ['len▮gth(', /length\(expr\)/],
  ['"mo▮de"', /Mode[^]*Default: "overwrite"/],
  ['"app▮end"', /Add the rows/],
])('hover on %s', async (marks, expected) => {
  expect(await hover(marks)).toMatch(expected);
});

test.each([
  ['"input": "s▮rc"', '"id": "src'],
  ['day > {si▮nce}', '    "since'],
  ['{{i▮ds}}', '"as": "ids'],
  ['AND to▮tal', '"column": "total"'],
])('the definition of %s ends %s', async (marks, end) => {
  const { service, offset } = await on(marks);
  const [target] = service.definition(offset)?.to as { offset: number; length: number }[];
  expect(JOB.slice(0, target!.offset + target!.length).endsWith(end)).toBe(true);
});

test('signature help follows the argument', async () => {
  const { service, offset } = await atCaret(
    flow({ transforms: [{ type: 'filter', condition: "substr(concat(name, 'a'), ▮" }] }),
  );
  expect(service.signatureHelp(offset)).toMatchObject({
    argument: 1,
    signatures: expect.arrayContaining(['substr(str, pos[, len])']),
  });
});

describe('rename', () => {
  test.each([
    ['"input": "s▮rc"', 3],
    ['lake/{si▮nce}', 4],
    ['"as": "i▮ds"', 2],
  ])('of %s changes its %i mentions and leaves a sound job', async (marks, count) => {
    const { service, offset } = await on(marks);
    const { declarations, uses, name, refuseRename } = service.occurrences(offset)!;
    const spans = [...declarations, ...uses].sort((first, second) => first.offset - second.offset);
    expect(spans.map((span) => marked(JOB, { span }))).toEqual(Array(count).fill(name));
    expect(refuseRename('fresh')).toBeUndefined();
    expect(
      await problemsIn(
        applyTextEdits(
          JOB,
          spans.map((span) => ({ ...span, content: 'fresh' })),
        ),
      ),
    ).toEqual([]);
  });

  test('refuses a name that is taken or cannot be written, and one that an included file shares', async () => {
    const refusal = async ({ service, offset }: Awaited<ReturnType<typeof on>>, to: string) =>
      service.occurrences(offset)?.refuseRename(to);
    expect(await refusal(await on('"id": "s▮1"'), 's2')).toContain('Another node');
    expect(await refusal(await on('{si▮nce}'), 'first day')).toContain('letters');
    const files = diskFiles(scratchFolder({ 'steps.json': { type: 'filter', condition: 'id > {low}' } }));
    const text = flow({ top: { params: { 'l▮ow': {} } }, transforms: [{ type: 'include', path: 'steps.json' }] });
    expect(await refusal(await atCaret(text, files), 'high')).toContain('other jobs');
  });
});

describe('formatting', () => {
  const format = (text: string): string => applyTextEdits(text, formattingEdits(parseJson(text), '  '));

  test('leaves alone what the canvas writes, and brings minified text to one node a line', () => {
    fc.assert(
      fc.property(randomJobs, (job) => {
        expect(format(printJob(job))).toBe(printJob(job));
        const formatted = format(JSON.stringify(job));
        expect(JSON.parse(formatted)).toEqual(job);
        expect(formatted.match(/^ {4}\{ "id"/gm)).toHaveLength((job.nodes as unknown[]).length);
      }),
      { seed: 4, numRuns: 30 },
    );
  });

  test('keeps comments, blank lines, line ends and the breaks inside a node', () => {
    const messy =
      '\uFEFF// Top\r\n{"name" :"a" , // Why\r\n\r\n\r\n"nodes":[ /* None */\r\n{\r\n"id":"a","on":[ 1,2 ],\r\n   "x":{ }},],}';
    const tidy =
      '\uFEFF// Top\n{\n  "name": "a", // Why\n\n  "nodes": [ /* None */\n    {\n      "id": "a", "on": [1, 2],\n      "x": {}\n    },\n  ],\n}\n';
    expect(format(messy)).toBe(tidy.replaceAll('\n', '\r\n'));
    expect(format(tidy)).toBe(tidy);
  });

  test('does not touch a broken text', () => {
    expect(format('{"a":  ')).toBe('{"a":  ');
  });
});
