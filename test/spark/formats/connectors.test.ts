/** These stores are not run here. The tests cover what is handed to their connectors. */
import { expect, it } from 'vitest';
import { python } from '../../support/spark';

it("shapes rows into Kafka's messages", async () => {
  const messages = await python(`
    from core.python.errors import JobError
    from core.python.kafka import KafkaTarget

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
    from core.python.connectors import connector_call
    from core.python.options import Options
    from core.python.run import Job, Run

    run = Run(Job("job", "/jobs"), "/jobs", print)
    result = [connector_call(run, "in", format, path, Options(options))[1] for format, path, options, _ in args]`,
    { args: calls },
  );
  expect(given).toEqual(calls.map((call) => call[3]));
});

it("builds each database's URL", async () => {
  const urls = await python(`
    from core.python.jdbc import jdbc_options
    from core.python.options import Options

    server = Options({"host": "db", "database": "shop"})
    result = [jdbc_options("in", format, server)["url"] for format in ("mysql", "mariadb", "sqlserver", "oracle")]`);
  expect(urls).toEqual([
    'jdbc:mysql://db:3306/shop',
    'jdbc:mysql://db:3306/shop?permitMysqlScheme',
    'jdbc:sqlserver://db:1433;databaseName=shop',
    'jdbc:oracle:thin:@//db:1521/shop',
  ]);
});
