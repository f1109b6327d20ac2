import type { FormatEntry } from '../../metamodel/entry';
import { bucketFaults } from './partition-transforms';
import { exclusiveOptions, flagOption, numberOption, SAVE_MODES, textOption } from './options';

const TABLE_FORMAT = {
  location: 'table',
  pathLabel: 'Folder or table',
  pathExample: 'lake/orders',
  modes: [...SAVE_MODES, 'merge', 'history'],
  supportsPartitions: true,
  validate: (values) => exclusiveOptions(values, ['versionAsOf', 'timestampAsOf']),
} as const satisfies Partial<FormatEntry>;

const timestampAsOf = textOption('As of time', 'Reads the table as it was at this time.', {
  example: '2026-01-31 23:59:59',
});

const overwriteSchema = flagOption(
  'Replace the schema',
  'Lets an overwrite with other columns define the table anew, even if that loses NOT NULL.',
  { advanced: true },
);

export const delta: FormatEntry = {
  ...TABLE_FORMAT,
  format: 'delta',
  title: 'Delta Lake',
  help: 'A table with atomic writes, merges and history. A path with a dot and no slash, like sales.orders, is a name.',
  readOptions: {
    versionAsOf: numberOption('As of version', 'Reads this version of the table. The first is 0.'),
    timestampAsOf,
  },
  writeOptions: {
    mergeSchema: flagOption('Add new columns', 'Adds columns that the table lacks.', { default: false }),
    overwriteSchema,
  },
  packages: {
    spark4: ['io.delta:delta-spark_4.1_2.13:4.4.0'],
    spark3: ['io.delta:delta-spark_2.12:3.3.3'],
  },
  startConfigs: {
    'spark.sql.extensions': 'io.delta.sql.DeltaSparkSessionExtension',
    'spark.sql.catalog.spark_catalog': 'org.apache.spark.sql.delta.catalog.DeltaCatalog',
  },
  reader: 'read_delta',
  target: 'DeltaTarget',
};

const warehouse = textOption('Warehouse', 'The folder of named tables, where the cluster has no catalog for them.', {
  default: 'warehouse',
  advanced: true,
});

export const iceberg: FormatEntry = {
  ...TABLE_FORMAT,
  format: 'iceberg',
  title: 'Apache Iceberg',
  help: 'A table with atomic writes, merges and snapshots. A path with a dot and no slash, like sales.orders, is a name.',
  readOptions: {
    versionAsOf: textOption('As of snapshot', 'Reads this snapshot id, branch or tag.'),
    timestampAsOf,
    warehouse,
  },
  writeOptions: { overwriteSchema, warehouse },
  packages: {
    spark4: ['org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0'],
    // From 1.11 on, Iceberg needs Java 17, which many clusters of Spark 3.5 lack.
    spark3: ['org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.10.1'],
  },
  validate: (values) => [...TABLE_FORMAT.validate(values), ...bucketFaults(values)],
  reader: 'read_iceberg',
  target: 'IcebergTarget',
};

const scope = textOption('Scope', 'session, or global to share the view with the other sessions of this Spark.', {
  default: 'session',
});

export const view: FormatEntry = {
  format: 'view',
  title: 'View',
  help: 'A temporary view, for a later job in the same Spark. As a source, also any table of the catalog.',
  location: 'name',
  pathLabel: 'View',
  pathExample: 'recent_orders',
  modes: SAVE_MODES,
  supportsPartitions: false,
  readOptions: { scope },
  writeOptions: { scope, cache: flagOption('Cache', 'Keeps the rows in memory.') },
  reader: 'read_view',
  target: 'ViewTarget',
};
