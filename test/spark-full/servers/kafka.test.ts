import { expect, it } from 'vitest';
import { copy, jsonLines, readEach, succeeds } from '../../spark/formats/jobs';
import { withConnectors } from '../../support/connector-spark';
import { newTopic } from '../../support/kafka';
import { describeOnEngines, scratchFolder } from '../../support/spark';

const base64 = (text: string): string => Buffer.from(text).toString('base64');
const ORDERS = jsonLines(
  { header: 'é', payload: { total: 5 } },
  { header: null, payload: { total: 6 } },
  { header: 'gone' },
);
const source = { format: 'json', path: 'in.json' };

describeOnEngines('Kafka', (on) => {
  it('gets a message for each row after those that it has, and gives all but those that were aborted', async () => {
    const [topic, options] = await Promise.all([newTopic(), withConnectors({ on })]);
    const folder = scratchFolder({ 'in.json': ORDERS });
    await topic.send({ key: 'old', value: 'kept' });
    await succeeds(copy(folder, source, [topic.node], options));
    const messages = [
      { key: 'old', value: 'kept' },
      { key: 'é', value: '{"total":5}' },
      { key: null, value: '{"total":6}' },
      { key: 'gone', value: null },
    ];
    expect(await topic.messages()).toMatchObject(messages);

    await topic.sendAndAbort('aborted');
    const [read] = await readEach(folder, [{ ...topic.node, schema: 'key BINARY, value BINARY' }], options);
    expect(read).toEqual(
      messages.map(({ key, value }) => ({ ...(key && { key: base64(key) }), ...(value && { value: base64(value) }) })),
    );
  });
});

it('sends nothing to Kafka when a later destination cannot be staged', async () => {
  const [topic, options] = await Promise.all([newTopic(), withConnectors()]);
  const repeated = { format: 'delta', path: 'table', mode: 'merge', merge_keys: ['header'] };
  const { error } = await copy(scratchFolder({ 'in.json': ORDERS + ORDERS }), source, [topic.node, repeated], options);
  expect([error?.message, await topic.messages()]).toEqual([expect.stringMatching(/the same key/), []]);
});

it('says that a topic may have some of the rows when Kafka refuses a later one', async () => {
  const [topic, options] = await Promise.all([newTopic(), withConnectors()]);
  const folder = scratchFolder({ 'in.json': jsonLines({ payload: 'small' }, { payload: 'x'.repeat(2_000_000) }) });
  const { error, partlyWritten } = await copy(folder, source, [topic.node], options);
  expect(error?.message).toContain('Perhaps written in part');
  expect([partlyWritten, await topic.messages()]).toMatchObject([error?.node, [{ value: 'small' }]]);
});
