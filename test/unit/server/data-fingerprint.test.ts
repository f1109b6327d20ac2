import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readJob } from '../../../core/model/job';
import { dataFingerprint } from '../../../server/run/data-fingerprint';
import { scratchFolder, writeFiles } from '../../support/scratch';

test.each([
  ['in/a.csv', true],
  ['in/day=1/b.csv', true],
  ['in/day=1/new.csv', true],
  ['other/a.csv', false],
])('a preview of the folder "in" is stale after a write to %s: %s', async (name, isStale) => {
  const folder = scratchFolder({ 'in/a.csv': 'id\n1', 'in/day=1/b.csv': 'id\n1', 'other/a.csv': '' });
  for (const old of ['in/a.csv', 'in/day=1/b.csv']) utimesSync(`${folder}/${old}`, 1, 1);
  const job = readJob({ nodes: [{ id: 'in', type: 'source', format: 'csv', path: 'in' }] });
  const fingerprint = () => dataFingerprint(job, 'in', `${folder}/a.job.json`);
  const before = await fingerprint();
  writeFiles(folder, { [name]: 'id\n2' });
  expect((await fingerprint()) !== before).toBe(isStale);
});

test('a preview of a port is stale after an edit to its node', async () => {
  const file = `${scratchFolder({})}/a.job.json`;
  const fingerprint = (condition: string) =>
    dataFingerprint(readJob({ nodes: [{ id: 'big', type: 'filter', condition }] }), 'big.rest', file);
  expect(await fingerprint('id > 1')).not.toBe(await fingerprint('id > 2'));
});
