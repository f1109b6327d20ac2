import { expect, test } from 'vitest';
import { requireCometFits } from '../../../core/clusters/accelerator';
import { explainLaunchFailure } from '../../../core/clusters/explain';
import { Runner } from '../../../runner/runner';
import { scratchFolder } from '../../support/scratch';

const folderWith = (prod: object): string =>
  scratchFolder({ 'jobgraph.json': { clusters: { prod: { accelerate: true, ...prod } } } });

const SUBMIT = {
  type: 'submit',
  master: 'k8s://https://example.com',
  deploy_mode: 'cluster',
  spark_submit: '/bin/false',
};

test.each(['darwin arm64', 'win32 x64', 'linux ppc64'])('%s is refused, with the way out', (platform) => {
  expect(() => requireCometFits('dev', '4.1.4', platform)).toThrow(
    `is ${platform}. Remove "accelerate" from the cluster "dev"`,
  );
});

test.each(['3.5', '4.0.1', '4.10.0', '4.2.0'])('Spark %s is refused', (version) => {
  expect(() => requireCometFits('dev', version, 'linux x64')).toThrow(`needs Spark 4.1, and this is ${version}.`);
});

test.each([
  [
    { type: 'connect', url: 'sc://localhost' },
    /line \d+: clusters.prod.accelerate: A client cannot accelerate its server/,
  ],
  [{ ...SUBMIT, spark_version: '3.5' }, /needs Spark 4.1, and this is 3.5/],
  [SUBMIT, /Install org.apache.datafusion:\S+ on them, and give its path as spark.driver.extraClassPath/],
  [{ ...SUBMIT, configs: { 'spark.driver.extraClassPath': '/opt/comet.jar' } }, /as spark.executor.extraClassPath/],
])('%j is refused before anything starts', async (profile, message) => {
  expect(await new Runner().testCluster(folderWith(profile), { cluster: 'prod' })).toMatchObject({
    error: { kind: 'config', message: expect.stringMatching(message) },
  });
});

test('doctor says which clusters are accelerated, or why one cannot be', async () => {
  const findingFor = async (profile: object) =>
    (await new Runner({ cacheFolder: scratchFolder() }).doctor(folderWith(profile))).find(
      ({ name }) => name === 'Comet',
    );
  expect(await findingFor({ type: 'local' })).toMatchObject({ ok: true, detail: '1.2.0, for prod' });
  expect(await findingFor({ ...SUBMIT, spark_version: '3.5' })).toMatchObject({ ok: false });
  expect(await findingFor({ type: 'local', accelerate: false })).toBeUndefined();
});

test('a driver that lacks the jar is said to lack the accelerator', () => {
  const { message } = explainLaunchFailure([': java.lang.ClassNotFoundException: org.apache.spark.CometPlugin']);
  expect(message).toMatch(/^The accelerator cannot load: .*CometPlugin.*remove "accelerate"/);
});
