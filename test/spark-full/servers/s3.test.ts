import { expect, it } from 'vitest';
import { copy, jsonLines, readEach, succeeds } from '../../spark/formats/jobs';
import { withConnectors } from '../../support/connector-spark';
import { s3Server } from '../../support/s3';
import { describeOnEngines, scratchFolder } from '../../support/spark';

const row = (id: number, day: string, name: string) => ({ id, day, name });
const FIRST = [row(1, 'mon', 'a'), row(2, 'tue', 'b')];
const SECOND = [row(2, 'tue', 'changed'), row(3, 'wed', 'c')];
const THIRD = [row(3, 'wed', 'again')];
const FILES = { '1.json': jsonLines(...FIRST), '2.json': jsonLines(...SECOND), '3.json': jsonLines(...THIRD) };
const day = (number: number) => ({ format: 'json', path: `${number}.json` });

describeOnEngines('on S3', (on) => {
  async function setUp() {
    const [bucket, options] = await Promise.all([s3Server().then((s3) => s3.newBucket()), withConnectors({ on })]);
    const at = (format: string, name = format) => ({ format, path: `${bucket.url}/${name}` });
    return { bucket, options, at, folder: scratchFolder(FILES) };
  }

  it('files are read and added to, and tables are merged into', async () => {
    const { bucket, options, at, folder } = await setUp();
    await bucket.put('in/first day.csv', 'id;day;name\n1;mon;a\n2;tue;b\n');
    const merge = { mode: 'merge', merge_keys: ['id'] };
    const destinations = [
      { ...at('csv'), mode: 'append' },
      { ...at('delta'), ...merge },
      { ...at('iceberg'), ...merge },
    ];
    await succeeds(copy(folder, at('csv', 'in'), destinations, options));
    await succeeds(copy(folder, { ...day(2), schema: 'id INT, day STRING, name STRING' }, destinations, options));
    const [files, ...tables] = await readEach(folder, [at('csv'), at('delta'), at('iceberg')], options);
    expect(files?.map((each) => JSON.stringify(each)).sort()).toEqual(
      [...FIRST, ...SECOND].map((each) => JSON.stringify(each)).sort(),
    );
    expect(tables).toEqual(Array(2).fill([FIRST[0], ...SECOND]));
  });

  it('files are replaced only where that is allowed, and then partition by partition, run after run', async () => {
    const { bucket, options, at, folder } = await setUp();
    const [whole, days] = [at('parquet', 'whole'), { ...at('parquet', 'days'), partition_by: ['day'] }];
    await succeeds(copy(folder, day(1), [whole, days], options));
    const before = await bucket.list();
    for (const destination of [whole, days]) {
      expect((await copy(folder, day(2), [destination], options)).error?.message).toMatch(/set allow_unsafe_overwrite/);
    }
    expect(await bucket.list()).toEqual(before);

    const allowed = [days, whole].map((destination) => ({ ...destination, allow_unsafe_overwrite: true }));
    for (const number of [2, 3]) await succeeds(copy(folder, day(number), allowed, options));
    expect(await readEach(folder, [whole, at('parquet', 'days')], options)).toEqual([
      THIRD,
      [FIRST[0], SECOND[0], ...THIRD],
    ]);
    expect((await bucket.list()).filter((key) => !/\/(part-[^/]*|_SUCCESS)$/.test(key))).toEqual([]);
  });
});
