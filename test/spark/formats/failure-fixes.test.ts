import { expect, test } from 'vitest';
import { editsFor } from '../../../core/edit/edits';
import { failureFixes } from '../../../core/run/failure-fixes';
import { applyTextEdits } from '../../../core/edit/pieces';
import { scratchFolder, testRunner } from '../../support/spark';

test('the fixes that a preview’s errors offer lead from a messy file to its rows', async () => {
  const folder = scratchFolder({ 'in.csv': 'Stock\n\nitem,weight,count\n,kg,pieces\nnail,2,5\nbolt,3,4\nTotal,5,9\n' });
  let text = JSON.stringify({ version: 1, nodes: [{ id: 'in', type: 'source', format: 'csv', path: 'in.csv' }] });
  const preview = () => testRunner.preview({ file: `${folder}/a.job.json`, text, node: 'in' });

  for (const title of ['Skip 2 Lines', 'Leave Out Units', 'Leave Out Totals']) {
    const outcome = await preview();
    const [fix] = outcome.status === 'failed' ? failureFixes(outcome.error) : [];
    expect(fix?.title, JSON.stringify(outcome)).toBe(title);
    const edited = editsFor(text, [fix!.intent]);
    text = applyTextEdits(text, edited.ok ? edited.edits : []);
  }
  expect(await preview()).toMatchObject({
    preview: {
      rows: [
        ['nail', 2, 5],
        ['bolt', 3, 4],
      ],
    },
  });
});
