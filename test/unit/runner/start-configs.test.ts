import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connectorsOf, mergeNeeds, newCatalogs, satisfies } from '../../../core/clusters/start-configs';

const EXTENSIONS = 'spark.sql.extensions';
const delta = { packages: ['io:delta:4'], configs: { [EXTENSIONS]: 'Delta', 'spark.sql.catalog.spark_catalog': 'D' } };
const withConfigs = (configs: Record<string, string>) => ({ packages: [], configs });

test('a later version replaces a pinned one, and lists add up', () => {
  const own = withConfigs({ 'spark.jars.packages': 'io:delta:5, org:pg:1', [EXTENSIONS]: 'Sedona,Delta' });
  expect(mergeNeeds(delta, own)).toEqual({
    packages: ['io:delta:5', 'org:pg:1'],
    configs: { ...delta.configs, [EXTENSIONS]: 'Delta,Sedona' },
  });
});

test.each([
  ['io.delta:delta-spark_4.1_2.13:4.4.0', 'io.delta:delta-spark_2.13:4.0.0', true],
  ['o.a:iceberg-spark-runtime-4.1_2.13:1.11.0', 'o.a:iceberg-spark-runtime-4.0_2.13:1.10.1', true],
  ['o.a:hudi-spark4.1-bundle_2.13:1.2.1', 'o.a:hudi-spark4.0-bundle_2.13:1.2.1', true],
  ['c.g:spark-4.1-bigquery:0.46.2', 'c.g:spark-4.0-bigquery:0.45.0', true],
  ['o.e:elasticsearch-spark-35_2.12:9.6.0', 'o.e:elasticsearch-spark-30_2.12:8.17.0', true],
  ['o.a:spark-avro_2.13:4.1.4', 'o.a:spark-protobuf_2.13:4.1.4', false],
  ['o.a:log4j-api:2.24.3', 'o.a:log4j-1.2-api:2.24.3', false],
])('whether %s gives way to %s', (pinned, own, isReplaced) => {
  expect(mergeNeeds({ packages: [pinned] }, { packages: [own] }).packages).toEqual(isReplaced ? [own] : [pinned, own]);
});

test('spare connectors need no restart; missing ones and other settings do', () => {
  const plain = withConfigs({});
  expect(satisfies(delta, plain)).toBe(true);
  expect(satisfies(plain, delta)).toBe(false);
  expect(satisfies(plain, withConfigs({ 'spark.driver.memory': '8g' }))).toBe(false);
  expect(satisfies(withConfigs({ 'spark.serializer': 'Kryo' }), plain)).toBe(false);
});

test('a new catalog joins a running Spark, and a changed one restarts it', () => {
  const lake = (warehouse: string) =>
    withConfigs({ 'spark.sql.catalog.lake': 'I', 'spark.sql.catalog.lake.warehouse': warehouse });
  expect(satisfies(delta, lake('a'))).toBe(true);
  expect(newCatalogs(delta, lake('a'))).toEqual(lake('a').configs);
  expect(satisfies(lake('a'), lake('b'))).toBe(false);
});

test('a restart always satisfies the job that caused it', () => {
  const keys = fc.constantFrom(
    EXTENSIONS,
    'spark.sql.catalog.spark_catalog',
    'spark.sql.catalog.x',
    'spark.jars',
    'spark.other',
  );
  const needs = fc
    .record({
      packages: fc.subarray(['a:a:1', 'a:a:2', 'b:b:1']),
      configs: fc.dictionary(keys, fc.constantFrom('1', '2')),
    })
    .map((one) => mergeNeeds(one));
  fc.assert(
    fc.property(needs, needs, (running, wanted) => satisfies(mergeNeeds(connectorsOf(running), wanted), wanted)),
    { seed: 1, numRuns: 500 },
  );
});
