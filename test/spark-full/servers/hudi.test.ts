/** On Spark 3.5, with Iceberg beside it, whose jar for that line no other test loads. */
import { afterAll, expect, it } from 'vitest';
import { Runner } from '../../../runner/runner';
import { oldestSparkPython } from '../../../scripts/python-tools';
import { copy, jsonLines, readEach, succeeds } from '../../spark/formats/jobs';
import { TINY_DATA_CONFIGS } from '../../support/servers';
import { scratchFolder, testCluster } from '../../support/spark';

const row = (id: number, name: string) => ({ id, name });
const FILES = {
  '1.json': jsonLines(row(1, 'a'), row(2, 'b')),
  '2.json': jsonLines(row(2, 'changed'), row(3, 'c')),
  'empty.json': '',
};
const json = (name: string) => ({ format: 'json', path: `${name}.json`, schema: 'id BIGINT, name STRING' });

const runner = new Runner({ python: await oldestSparkPython(), local: { configs: TINY_DATA_CONFIGS } });
afterAll(() => runner.dispose());

it('upserts into a Hudi table and overwrites it, but not with nothing', async () => {
  const [folder, options] = [scratchFolder(FILES), { spark: { runner, cluster: await testCluster('classic') } }];
  const hudi = { format: 'hudi', path: 'lake/orders' };
  const keyed = {
    ...hudi,
    options: {
      'hoodie.datasource.write.recordkey.field': 'id',
      'hoodie.metadata.enable': false,
      'hoodie.embed.timeline.server': false,
    },
  };
  const upsert = {
    ...keyed,
    mode: 'append',
    options: { ...keyed.options, 'hoodie.datasource.write.operation': 'upsert' },
  };
  const iceberg = { format: 'iceberg', path: 'lake/copy' };
  const merge = { ...iceberg, mode: 'merge', merge_keys: ['id'] };

  await succeeds(copy(folder, json('1'), [keyed, merge], options));
  await succeeds(copy(folder, json('2'), [upsert, merge], options));
  expect((await copy(folder, json('empty'), [keyed], options)).error?.message).toMatch(/allow_empty/);
  const merged = [row(1, 'a'), row(2, 'changed'), row(3, 'c')];
  expect(await readEach(folder, [hudi, iceberg], options)).toMatchObject([merged, merged]);

  await succeeds(copy(folder, json('1'), [keyed], options));
  expect(await readEach(folder, [hudi], options)).toMatchObject([[row(1, 'a'), row(2, 'b')]]);
});
