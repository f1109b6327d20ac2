import { expect, test } from 'vitest';
import type { Cluster } from '../../../../core/clusters/clusters';
import { satisfies } from '../../../../core/clusters/start-configs';
import { withDefaults } from '../../../../runner/config/settings';
import { withAccelerator } from '../../../../runner/setup/accelerator';
import { project } from '../../../spark/runner/jobs';
import { TINY_DATA_CONFIGS } from '../../../support/servers';
import { testRunner } from '../../../support/spark';

const PLAIN = { packages: [], configs: { 'spark.executor.memory': '6g', 'spark.driver.extraClassPath': '/opt/own' } };

function needsOf(profile: Cluster['profile']) {
  const start = { cluster: { name: 'prod', profile, folder: '.' }, settings: withDefaults(), observer: {} };
  return withAccelerator(PLAIN, start, '4.1.4', profile.type === 'submit' ? profile.master : undefined);
}

test('a warm Spark serves no job on the other side of the setting', async () => {
  const accelerated = await needsOf({ type: 'local', accelerate: true });
  expect(satisfies(PLAIN, accelerated)).toBe(false);
  expect(satisfies(accelerated, PLAIN)).toBe(false);
  expect(satisfies(PLAIN, await needsOf({ type: 'local', accelerate: false }))).toBe(true);
});

test('YARN is given the jar, for the class path of each JVM that it starts', async () => {
  const { configs } = await needsOf({ type: 'submit', master: 'yarn', accelerate: true });
  const [url = '', name] = /^file:.*\/([^/]+\.jar)$/.exec(configs['spark.jars'] ?? '') ?? [];
  expect(configs).toMatchObject({
    ...PLAIN.configs,
    'spark.driver.defaultExtraClassPath': new URL(url).pathname,
    'spark.executor.defaultExtraClassPath': name,
    'spark.memory.offHeap.size': '6g',
  });
});

test('a native library that does not load is refused, with its cause', async () => {
  // The jar has none under this other name of the processor, which all else in Spark knows.
  const options = `${TINY_DATA_CONFIGS['spark.driver.extraJavaOptions']} -Dos.arch=${process.arch === 'x64' ? 'x86_64' : 'arm64'}`;
  const folder = await project({
    type: 'local',
    accelerate: true,
    configs: { 'spark.driver.extraJavaOptions': options },
  });
  expect(await testRunner.testCluster(folder)).toMatchObject({
    status: 'failed',
    error: {
      message: expect.stringMatching(/^The accelerator cannot load: Unsupported OS\/arch.*remove "accelerate"/),
    },
  });
});
