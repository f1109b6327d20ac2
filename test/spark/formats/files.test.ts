import { expect, it } from 'vitest';
import { describeInMatrix, IS_SPARK_3, scratchFolder } from '../../support/spark';
import { copy, jsonLines, readEach, succeeds } from './jobs';

const ROWS = [
  { id: 1, zip: '00123', note: 'a "b", <c> & pão\nline', price: 1.5, paid: true },
  { id: 2, zip: '45000', price: 0.30000000000000004, paid: false },
];
const JSON_SOURCE = { format: 'json', path: 'in.json' };

describeInMatrix('file formats', (on) => {
  it('every file format, and a view, gives back the rows that a job wrote', async () => {
    const folder = scratchFolder({ 'in.json': jsonLines(...ROWS), 'scan.bin': Uint8Array.of(0, 255, 10) });
    const places = [
      ...['csv', 'json', 'parquet', 'avro'].map((format) => ({ format, path: `out/${format}` })),
      { format: 'ORC', path: 'out/orc', partition_by: ['zip'] },
      // Spark 3.5 needs a connector for XML that its test session does not load.
      ...(IS_SPARK_3 ? [] : [{ format: 'xml', path: 'out/xml', options: { rowTag: 'order' } }]),
      { format: 'view', path: 'copied_orders' },
    ];
    const text = { format: 'txt', path: 'out/txt' };
    await succeeds(copy(folder, JSON_SOURCE, [...places, { ...text, columns: ['zip'] }], { on }));

    const sources = places.map((place) => ({ ...place, partition_by: undefined }));
    const binary = { format: 'binary', path: '*.bin', schema: 'LENGTH INT, content BINARY' };
    expect(await readEach(folder, [...sources, text, binary], { on })).toEqual([
      ...places.map(() => ROWS),
      [{ value: '00123' }, { value: '45000' }],
      [{ LENGTH: 3, content: 'AP8K' }],
    ]);
  });
});

it('names a column that XML cannot hold', async () => {
  const folder = scratchFolder({ 'in.json': jsonLines({ 'unit price': 1 }) });
  const { error } = await copy(folder, JSON_SOURCE, [{ format: 'xml', path: 'out' }]);
  expect(error).toMatchObject({ node: 'out0', message: expect.stringMatching(/'unit price' cannot be a name in XML/) });
});

it.each(['csv', 'parquet', 'delta', 'iceberg', 'view'])('blames the path of a missing %s source', async (format) => {
  const { error } = await copy(scratchFolder(), { format, path: 'nowhere' }, [{ format: 'json', path: 'out' }]);
  expect(error).toMatchObject({ node: 'in', field: 'path', message: expect.stringMatching(/There is no .*nowhere/) });
});
