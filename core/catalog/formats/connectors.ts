import type { FormatEntry } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { invalid } from '../../metamodel/shapes';
import { asText } from '../../syntax/json';
import { numberOption, optionOf, SAVE_MODES, secretOption, textOption } from './options';

interface Connector extends Pick<FormatEntry, 'format' | 'title' | 'help' | 'pathLabel' | 'pathExample'> {
  location?: FormatEntry['location'];
  modes?: FormatEntry['modes'];
  overwriteRisk?: string;
  options: Fields;
  readOptions?: Fields;
  writeOptions?: Fields;
  /** A line of Spark is left out where no release of the connector is known to fit it. */
  spark4?: string;
  spark3?: string;
}

/** A store that Spark reaches through its maker's connector, which decides what a write guarantees. */
const connector = ({ options, spark4, spark3, ...entry }: Connector): FormatEntry => ({
  location: 'name',
  modes: SAVE_MODES,
  ...entry,
  supportsPartitions: false,
  readOptions: { ...options, ...entry.readOptions },
  writeOptions: { ...options, ...entry.writeOptions },
  packages: { spark4: spark4 ? [spark4] : [], spark3: spark3 ? [spark3] : [] },
  reader: 'read_connector',
  target: 'ConnectorTarget',
});

const QUERY: Fields = {
  query: textOption('Query', "A SELECT, in the store's own SQL, to read in place of the table."),
};

const hudi: FormatEntry = {
  ...connector({
    format: 'hudi',
    title: 'Apache Hudi',
    help: 'A Hudi table in a folder. Its hoodie.* options set the keys, upserts and partitions.',
    location: 'table',
    pathLabel: 'Folder',
    pathExample: 'lake/orders',
    options: {},
    readOptions: { 'as.of.instant': textOption('As of time', 'Reads the table as it was at this instant.') },
    writeOptions: {
      'hoodie.table.name': textOption('Table name', 'Without it, the name of the folder.'),
      'hoodie.datasource.write.recordkey.field': textOption('Key columns', 'Names, separated by commas.'),
      'hoodie.datasource.write.precombine.field': textOption('Newest by', 'Of two rows with a key, the greater wins.'),
      'hoodie.datasource.write.partitionpath.field': textOption('Partition columns', 'Names, separated by commas.'),
      'hoodie.datasource.write.operation': textOption('Operation', 'Such as upsert, insert or bulk_insert.'),
    },
    spark4: 'org.apache.hudi:hudi-spark4.1-bundle_2.13:1.2.1',
    spark3: 'org.apache.hudi:hudi-spark3.5-bundle_2.12:1.2.0',
  }),
  startConfigs: { 'spark.serializer': 'org.apache.spark.serializer.KryoSerializer' },
  validate(values, use) {
    const operation = asText(optionOf(values, 'hoodie.datasource.write.operation'));
    const overwrites = use === 'write' && /^(overwrite)?$/i.test(asText(values.mode));
    if (!overwrites || /^$|^insert_overwrite|\{/i.test(operation)) return [];
    const message = `The operation ${operation} keeps the rows that are there, but the mode is overwrite.`;
    return [invalid(['mode'], `${message} Set "mode" to append, or remove the operation.`)];
  },
};

const bigquery = connector({
  format: 'bigquery',
  title: 'BigQuery',
  help: 'A table of Google BigQuery.',
  pathLabel: 'Table',
  pathExample: 'project.dataset.orders',
  overwriteRisk: 'may replace the table’s columns and access policies with its rows',
  options: {
    parentProject: textOption('Billing project', 'The project that pays for the work.'),
    credentials: secretOption('Credentials', "A service account's key, in Base64.", '${env:BIGQUERY_KEY}'),
  },
  readOptions: {
    ...QUERY,
    materializationDataset: textOption('Scratch dataset', "The dataset that holds a query's result."),
  },
  writeOptions: {
    writeMethod: textOption('Write method', 'direct, or indirect through a bucket.'),
    temporaryGcsBucket: textOption('Scratch bucket', 'The bucket for an indirect write.'),
  },
  spark4: 'com.google.cloud.spark:spark-4.1-bigquery:0.46.2',
  spark3: 'com.google.cloud.spark:spark-3.5-bigquery:0.42.1',
});

const snowflake = connector({
  format: 'snowflake',
  title: 'Snowflake',
  help: 'A table of Snowflake.',
  pathLabel: 'Table',
  pathExample: 'ORDERS',
  overwriteRisk: 'swaps in a new table, without the old one’s constraints and comments',
  options: {
    sfURL: textOption('Account URL', 'The host of the account.', { example: 'account.snowflakecomputing.com' }),
    sfUser: textOption('User', 'The account to sign in with.'),
    sfPassword: secretOption('Password', 'The password of that account.', '${env:SNOWFLAKE_PASSWORD}'),
    pem_private_key: secretOption('Private key', 'A key to sign in with instead.', '${env:SNOWFLAKE_KEY}'),
    sfDatabase: textOption('Database', 'The database of the table.'),
    sfSchema: textOption('Schema', 'The schema of the table.'),
    sfWarehouse: textOption('Warehouse', 'The virtual warehouse that does the work.'),
    sfRole: textOption('Role', 'The role to act in.', { advanced: true }),
  },
  readOptions: QUERY,
  spark4: 'net.snowflake:spark-snowflake_2.13:3.2.3-spark_4.1',
  spark3: 'net.snowflake:spark-snowflake_2.12:3.0.0',
});

const redshift = connector({
  format: 'redshift',
  title: 'Redshift',
  help: 'A table of Amazon Redshift, moved through S3.',
  pathLabel: 'Table',
  pathExample: 'sales.orders',
  overwriteRisk: 'drops the table with its keys and grants',
  options: {
    url: textOption('JDBC URL', 'The address of the cluster.', { example: 'jdbc:redshift://host:5439/sales' }),
    user: textOption('User', 'The account to sign in with.'),
    password: secretOption('Password', 'The password of that account.', '${env:REDSHIFT_PASSWORD}'),
    tempdir: textOption('Scratch folder', 'A folder in S3 that both sides can use.', { example: 's3a://bucket/tmp' }),
    aws_iam_role: textOption('IAM role', 'The role with which Redshift reaches that folder.'),
  },
  readOptions: QUERY,
  spark4: 'io.github.spark-redshift-community:spark-redshift_2.13:6.7.0-spark_4.1',
  spark3: 'io.github.spark-redshift-community:spark-redshift_2.12:6.4.3-spark_3.5',
});

const documents = (format: string, title: string) =>
  connector({
    format,
    title,
    help: `A collection of ${title}.`,
    pathLabel: 'Collection',
    pathExample: 'orders',
    modes: ['append', 'overwrite'],
    overwriteRisk: 'drops the collection with its indexes before it writes',
    options: {
      'connection.uri': secretOption(
        'Connection URI',
        'The mongodb:// address, with its password.',
        '${env:MONGO_URI}',
      ),
      database: textOption('Database', 'The database of the collection.'),
      collection: textOption('Collection', 'Replaces the path.', { advanced: true }),
    },
    spark4: 'org.mongodb.spark:mongo-spark-connector_2.13:10.5.0',
    spark3: 'org.mongodb.spark:mongo-spark-connector_2.12:10.5.0',
  });

const dynamodb = connector({
  format: 'dynamodb',
  title: 'DynamoDB',
  help: 'A table of Amazon DynamoDB.',
  pathLabel: 'Table',
  pathExample: 'orders',
  modes: ['append'],
  options: {
    region: textOption('Region', 'The AWS region of the table.', { example: 'sa-east-1' }),
    roleArn: textOption('IAM role', 'A role to assume.', { advanced: true }),
    tableName: textOption('Table', 'Replaces the path.', { advanced: true }),
  },
  spark3: 'com.audienceproject:spark-dynamodb_2.12:1.1.2',
});

const cassandra = connector({
  format: 'cassandra',
  title: 'Cassandra',
  help: 'A table of Apache Cassandra.',
  pathLabel: 'Keyspace and table',
  pathExample: 'sales.orders',
  modes: ['append', 'overwrite'],
  overwriteRisk: 'empties the table before it writes',
  options: {
    'spark.cassandra.connection.host': textOption('Hosts', 'Names or addresses, separated by commas.'),
    'spark.cassandra.auth.username': textOption('User', 'The account to sign in with.'),
    'spark.cassandra.auth.password': secretOption('Password', 'Its password.', '${env:CASSANDRA_PASSWORD}'),
    keyspace: textOption('Keyspace', 'With it, the path is only the table.', { advanced: true }),
    table: textOption('Table', 'Replaces the table in the path.', { advanced: true }),
  },
  spark3: 'com.datastax.spark:spark-cassandra-connector_2.12:3.5.1',
});

const searchIndex = (format: string, title: string, prefix: string, jars: Pick<Connector, 'spark4' | 'spark3'>) =>
  connector({
    format,
    title,
    help: `An index of ${title}.`,
    pathLabel: 'Index',
    pathExample: 'orders',
    overwriteRisk: 'deletes every document before it writes',
    options: {
      [`${prefix}.nodes`]: textOption('Hosts', 'Names or addresses, separated by commas.'),
      [`${prefix}.port`]: numberOption('Port', 'The HTTP port.', { default: 9200 }),
      [`${prefix}.net.http.auth.user`]: textOption('User', 'The account to sign in with.'),
      [`${prefix}.net.http.auth.pass`]: secretOption('Password', 'Its password.', '${env:SEARCH_PASSWORD}'),
    },
    readOptions: { [`${prefix}.query`]: textOption('Query', 'A query that picks the documents.') },
    writeOptions: { [`${prefix}.mapping.id`]: textOption('Id column', "The column that holds each document's id.") },
    ...jars,
  });

export const connectors: FormatEntry[] = [
  hudi,
  bigquery,
  snowflake,
  redshift,
  documents('mongodb', 'MongoDB'),
  documents('documentdb', 'Amazon DocumentDB'),
  dynamodb,
  cassandra,
  searchIndex('elasticsearch', 'Elasticsearch', 'es', {
    spark4: 'org.elasticsearch:elasticsearch-spark-41_2.13:9.6.0',
    spark3: 'org.elasticsearch:elasticsearch-spark-35_2.12:9.6.0',
  }),
  searchIndex('opensearch', 'OpenSearch', 'opensearch', {
    spark4: 'org.opensearch.client:opensearch-spark-40_2.13:2.0.0',
    spark3: 'org.opensearch.client:opensearch-spark-35_2.12:2.0.0',
  }),
];
