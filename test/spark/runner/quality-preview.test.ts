import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeOnEngines, testRunner } from '../../support/spark';
import { project, SOURCE } from './jobs';

const written = (id: string) => ({ id, format: 'json', path: id });

const JOB = {
  version: 1,
  name: 'judged',
  nodes: [
    SOURCE,
    { id: 'named', type: 'rule', input: 'rows', rule: 'not_null', columns: ['name'] },
    { id: 'once', type: 'rule', input: 'named', rule: 'unique', columns: ['id'] },
    { id: 'small', type: 'rule', input: 'once', rule: 'range', column: 'id', max: '{most}', code: 'small' },
    { id: 'sorted', type: 'check', input: 'small', rules: [{ rule: 'range', column: 'id', min: 2 }], max_invalid: 0 },
    { ...written('out'), type: 'destination', input: 'sorted' },
    { ...written('good'), type: 'quarantine_valid', columns: ['name'] },
    { ...written('bad'), type: 'quarantine_invalid', rules: ['not_null(name)', 'unique(id)'], annotate: 'why' },
    { ...written('verdicts'), type: 'report', columns: ['rule_type', 'passed', 'rows_read'] },
  ],
};

describeOnEngines('the preview of a quality destination', (on) => {
  test('shows the rows that a run would write there, though rules fail, and writes nothing', async () => {
    const folder = await project(on, { 'rows.csv': 'id,name\n1,ann\n2,\n3,cy\n3,di\n9,ed\n' });
    const rowsOf = async (node: string): Promise<unknown> => {
      const request = { file: `${folder}/a.job.json`, text: JSON.stringify(JOB), paramTexts: { most: '5' } };
      const outcome = await testRunner.preview({ ...request, node });
      return outcome.status === 'succeeded' ? outcome.preview.rows.toSorted() : outcome;
    };
    expect(await rowsOf('good')).toEqual([['ann']]);
    expect(await rowsOf('bad')).toEqual([
      [2, null, ['not_null(name)']],
      [3, 'cy', ['unique(id)']],
      [3, 'di', ['unique(id)']],
    ]);
    const kinds = ['not_null', 'range', 'range', 'unique'];
    expect(await rowsOf('verdicts')).toEqual(kinds.map((kind) => [kind, false, expect.toBeOneOf([5, '5'])]));
    expect(readdirSync(folder).sort()).toEqual(['.jobgraph', 'jobgraph.json', 'rows.csv']);
  });
});
