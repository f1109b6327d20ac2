/** No text in any SQL field, and no shape of a job, makes the analysis throw or point outside the text. */
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { analyseColumns } from '../../../core/analysis/columns/analyse';
import { parseJob } from '../../../core/model/job';
import { asText, valueAt, type JsonObject, type JsonPath } from '../../../core/syntax/json';
import { typeText } from '../../../core/syntax/sql/data-type';
import { tokenize } from '../../../core/syntax/sql/lexer';
import { tablesRead } from '../../../core/syntax/sql/parse';
import samples from '../../cases/sql.json';
import { chainJob, ORDERS } from '../../support/columns';
import { randomColumnJob } from '../../support/random-column-jobs';

const TEXTS = [...samples.map(({ sql }) => sql), ORDERS];
const PIECES = [...new Set(TEXTS.flatMap((text) => tokenize(text).map((token) => ` ${token.text} `)))];
const SIGNS = [...'\'"`\\{}<>()[].,:*\n😀', '/*', '--', '{day}', '{{ids}}', '<day>', 'constructor', '__proto__'];

const edit = fc.tuple(
  fc.nat(),
  fc.nat(12),
  fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom(...SIGNS), fc.constant('')),
);

function edited(text: string, edits: [number, number, string][]): string {
  return edits.reduce((result, [where, removed, inserted]) => {
    const at = where % (result.length + 1);
    return result.slice(0, at) + inserted + result.slice(at + removed);
  }, text);
}

const FIELDS: [(text: string) => JsonObject, JsonPath][] = [
  [(condition) => ({ type: 'filter', condition }), ['condition']],
  [(text) => ({ type: 'select', columns: ['id', text] }), ['columns', 1]],
  [(on) => ({ type: 'join', with: 'customers', on }), ['on']],
  [(query) => ({ type: 'sql', query }), ['query']],
  [(id) => ({ type: 'cast', columns: { id } }), ['columns', 'id']],
  [(schema) => ({ type: 'source', schema }), ['schema']],
];

it('takes any mutation of SQL in any field', () => {
  const property = fc.property(
    fc.constantFrom(...TEXTS),
    fc.array(edit, { maxLength: 4 }),
    fc.nat(),
    (original, edits, cursor) => {
      const text = edited(original, edits);
      tablesRead(text);
      for (const [transform, path] of FIELDS) {
        const job = chainJob([transform(text)]);
        const analysis = analyseColumns(job);
        const offset = cursor % (text.length + 1);
        const suggestions = analysis.suggestAt({ node: job.nodes.at(-1)!, path }, offset);
        const ranges = [...analysis.findings, ...(suggestions ? [suggestions] : [])];
        expect(ranges.filter(({ start, end }) => !(start >= 0 && start <= end && end <= text.length))).toEqual([]);
        expect(analysis.findings.filter(({ code }) => code === 'sql-syntax').length).toBeLessThan(
          text.includes('<') ? 9 : 2,
        );
      }
    },
  );
  fc.assert(property, { seed: 4, numRuns: 1_000 });
});

it('takes any mutation of a job', () => {
  const original = JSON.stringify(randomColumnJob(4, 30));
  const property = fc.property(fc.array(edit, { maxLength: 8 }), (edits) => {
    const { job } = parseJob(edited(original, edits));
    const { nodes, references } = analyseColumns(job);
    expect(nodes.size).toBe(job.nodes.length);
    expect(
      references.filter(({ node, path, onKey, end }) => !onKey && end > asText(valueAt(node.values, path)).length),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

it('stays small where each step doubles the columns or deepens a type', () => {
  const doubling = (transform: (previous: string) => JsonObject) =>
    chainJob(Array.from({ length: 60 }, (_, at) => transform(at ? `s${at}` : 'orders')));
  const jobs = [
    doubling((previous) => ({ type: 'join', with: previous, how: 'cross' })),
    doubling(() => ({ type: 'select', columns: ['*', '*'] })),
    doubling(() => ({
      type: 'with_column',
      column: 'id',
      expression: 'coalesce(struct(id AS a, id AS b), struct(id AS a, id AS b))',
    })),
  ];
  for (const job of jobs) {
    const { columns } = analyseColumns(job).nodes.get(job.nodes.at(-1)!)!.output;
    expect(columns.length).toBeLessThanOrEqual(20_000);
    expect(typeText(columns[0]!.type).length).toBeLessThan(100_000);
  }
});
