import { expect, it } from 'vitest';
import { copy, jsonLines, readEach, succeeds } from '../../spark/formats/jobs';
import { withConnectors } from '../../support/connector-spark';
import { newCollection, type Collection } from '../../support/mongodb';
import { describeOnEngines, scratchFolder } from '../../support/spark';

const ORDERS = [
  { id: 1, code: '007', lines: [{ sku: 'é', count: 2 }] },
  { id: 2, code: '{"a": 1}', lines: [] },
];
const FILES = { 'in.json': jsonLines(...ORDERS), 'empty.json': '' };
const json = (path: string) => ({ format: 'json', path });
const documents = (collection: Collection) =>
  collection.run('result = list(collection.find({}, {"_id": 0}).sort("id"))');

async function withOneOrder(): Promise<Collection> {
  const collection = await newCollection();
  await collection.run('collection.insert_one({"id": 0})');
  return collection;
}

describeOnEngines('MongoDB', (on) => {
  it('takes an append and an overwrite', async () => {
    const [added, replaced, options] = await Promise.all([withOneOrder(), withOneOrder(), withConnectors({ on })]);
    const destinations = [
      { ...added.node, mode: 'append' },
      { ...replaced.node, mode: 'overwrite' },
    ];
    await succeeds(copy(scratchFolder(FILES), json('in.json'), destinations, options));
    expect([await documents(added), await documents(replaced)]).toEqual([[{ id: 0 }, ...ORDERS], ORDERS]);
  });

  it('gives a field, a type and digits that only one document of many has', async () => {
    const [collection, options] = await Promise.all([newCollection(), withConnectors({ on })]);
    await collection.run(`
      from bson import Decimal128
      usual = {"total": 1, "price": Decimal128("1.5"), "lines": [{"sku": "a"}], "notes": []}
      rare = [{"coupon": "x"}, {"total": 2.5}, {"price": Decimal128("100.125")}, {"lines": [{"sku": "a", "gift": True}]}]
      collection.insert_many({"_id": id, "id": id, **usual, **(rare[id] if id < 4 else {})} for id in range(10000))`);
    const pipeline = { ...collection.node.options, 'aggregation.pipeline': '{$match: {id: 0}}' };
    const [all = [], first] = await readEach(
      scratchFolder(),
      [collection.node, { ...collection.node, options: pipeline }],
      options,
    );
    expect(all.length).toBe(10_000);
    expect(all.slice(0, 4)).toMatchObject([
      { coupon: 'x' },
      { total: 2.5 },
      { price: 100.125 },
      { lines: [{ gift: true }] },
    ]);
    expect(first).toMatchObject([{ coupon: 'x' }]);
  });
});

it('keeps a collection of MongoDB when no mode is given, and when the source is empty', async () => {
  const [collection, options] = await Promise.all([withOneOrder(), withConnectors()]);
  const folder = scratchFolder(FILES);
  expect((await copy(folder, json('in.json'), [collection.node], options)).error?.message).toMatch(/has no default/);
  const empty = { ...json('empty.json'), schema: 'id INT' };
  const { error } = await copy(folder, empty, [{ ...collection.node, mode: 'overwrite' }], options);
  expect([error?.message, await documents(collection)]).toEqual([expect.stringMatching(/allow_empty/), [{ id: 0 }]]);
});
