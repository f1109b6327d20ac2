/** What is handed to connectors. test/spark-full/servers/ runs those that can be run. */
import { expect, it } from 'vitest';
import { python } from '../../support/spark';

it("shapes rows into Kafka's messages", async () => {
  const messages = await python(`
    from jobgraph_runtime.engine.errors import JobError
    from jobgraph_runtime.writers.kafka import KafkaTarget

    rows = spark.sql("SELECT 7 AS id, 'k' AS header, named_struct('a', 1) AS payload")
    def sent(**options):
        try:
            return KafkaTarget("out", "orders", options=options).messages(rows).first().asDict()
        except JobError as error:
            return str(error)
    result = [sent(), sent(key_column="ID"), sent(key_column=None, value_column="id"), sent(value_column="body")]`);
  expect(messages).toEqual([
    { key: 'k', value: '{"a":1}' },
    { key: '7', value: '{"a":1}' },
    { value: '7' },
    expect.stringMatching(/no column body.*value_column/),
  ]);
});

it('gives each connector the path under its own name, unless an option replaces it', async () => {
  const calls = [
    ['cassandra', 'sales.orders', {}, { keyspace: 'sales', table: 'orders' }],
    ['cassandra', 'orders', { keyspace: 'sales' }, { keyspace: 'sales', table: 'orders' }],
    ['snowflake', 'ORDERS', { sfUser: 'me' }, { sfUser: 'me', dbtable: 'ORDERS' }],
    ['snowflake', 'ORDERS', { query: 'SELECT 1' }, { query: 'SELECT 1' }],
    ['dynamodb', 'orders', { TABLENAME: 'other' }, { TABLENAME: 'other' }],
    ['hudi', 'lake/orders', {}, { path: '/jobs/lake/orders' }],
  ];
  const given = await python(
    `
    from jobgraph_runtime.stores.connectors import connector_call
    from jobgraph_runtime.engine.options import Options

    run = new_run("/jobs")
    result = [connector_call(run, "in", format, path, Options(options))[1] for format, path, options, _ in args]`,
    { args: calls },
  );
  expect(given).toEqual(calls.map((call) => call[3]));
});
