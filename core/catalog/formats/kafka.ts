import type { FormatEntry } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { exclusiveOptions, requireOption, secretOption, sparkModule, textOption } from './options';

const CONNECTION: Fields = {
  bootstrap_servers: textOption('Brokers', 'host:port pairs, separated by commas.', {
    example: 'kafka.example.com:9092',
  }),
  'kafka.security.protocol': textOption('Protocol', 'PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.', { advanced: true }),
  'kafka.sasl.mechanism': textOption('SASL mechanism', 'Such as PLAIN or SCRAM-SHA-512.', { advanced: true }),
  'kafka.sasl.jaas.config': secretOption('SASL login', 'The JAAS line, with its password.', '${env:KAFKA_JAAS}'),
};

export const kafka: FormatEntry = {
  format: 'kafka',
  title: 'Kafka',
  help: 'The messages of a topic, as one batch. Writing always adds messages.',
  location: 'name',
  pathLabel: 'Topic',
  pathExample: 'orders',
  modes: ['append', 'overwrite'],
  onlyAppends: true,
  supportsPartitions: false,
  readOptions: {
    ...CONNECTION,
    startingOffsets: textOption('From', 'earliest, or offsets as JSON.', { default: 'earliest' }),
    endingOffsets: textOption('To', 'latest, or offsets as JSON.', { default: 'latest' }),
    subscribe: textOption('Topics', 'Topics, separated by commas. Replaces the path.', { advanced: true }),
    subscribePattern: textOption('Topic pattern', 'A regular expression. Replaces the path.', { advanced: true }),
    assign: textOption('Partitions', 'Topics and partitions as JSON. Replaces the path.', { advanced: true }),
  },
  writeOptions: {
    ...CONNECTION,
    value_column: textOption('Value column', 'The column that holds each message.', { default: 'payload' }),
    key_column: textOption('Key column', 'The column that holds each key. Empty for none.', {
      default: 'header',
      mayBeEmpty: true,
    }),
  },
  validate: (values) => [
    ...requireOption(values, ['bootstrap_servers', 'kafka.bootstrap.servers'], 'Set the option bootstrap_servers.'),
    ...exclusiveOptions(values, ['subscribe', 'subscribePattern', 'assign']),
  ],
  packages: sparkModule('spark-sql-kafka-0-10'),
  reader: 'read_kafka',
  target: 'KafkaTarget',
};
