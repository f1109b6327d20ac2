import { Ajv } from 'ajv';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { parseClusters, pickCluster } from '../../../core/clusters/clusters';
import { projectConfig } from '../../../core/clusters/config';
import { diagnosticCodeSchema } from '../../../core/service/json-schema';
import { basePathOf } from '../../../runner/config/addresses';
import { findClusters } from '../../../runner/config/find-clusters';
import { Secrets } from '../../../runner/config/secrets';
import { scratchFolder } from '../../support/scratch';

const schema = {
  ...z.toJSONSchema(projectConfig, {
    target: 'draft-7',
    override({ path, jsonSchema }) {
      if (path.join('/').endsWith('ignore/items')) Object.assign(jsonSchema, diagnosticCodeSchema());
    },
  }),
  allowComments: true,
  allowTrailingCommas: true,
};

const read = (config: object) => parseClusters(JSON.stringify(config, null, 2), 'jobgraph.json', '/project');
const clusterOf = (profile: object) => pickCluster(read({ clusters: { dev: profile } }), 'dev');

describe('jobgraph.json', () => {
  test('its JSON Schema is current', async () => {
    const text = await format(JSON.stringify(schema), { parser: 'json', printWidth: 120 });
    await expect(text).toMatchFileSnapshot('../../../schemas/jobgraph.schema.json');
  });

  test('the editor and the runner accept the same full example', () => {
    const config = {
      default_cluster: 'dev',
      clusters: {
        dev: { type: 'connect', url: 'sc://spark.example.com:15002', token: '${env:SPARK_TOKEN}' },
        prod: { type: 'submit', master: 'yarn', deploy_mode: 'cluster', base_path: 's3a://lake/', price_per_hour: 4.2 },
      },
    };
    expect(new Ajv({ strict: false }).validate(schema, config)).toBe(true);
    expect(read(config).all.map(({ name }) => name)).toEqual(['local', 'dev', 'prod']);
    expect(pickCluster(read(config)).name).toBe('dev');
  });

  test('is found upward, and may have a byte order mark, comments and trailing commas', async () => {
    const text = '\uFEFF{\r\n// ours\r\n"clusters": {"local": {"type": "local", "params": {"a": 1},},},}';
    const folder = scratchFolder({ 'jobgraph.json': text, 'jobs/daily/a.job.json': '' });
    expect((await findClusters(`${folder}/jobs/daily`)).all).toEqual([
      { name: 'local', folder, profile: { type: 'local', params: { a: 1 } } },
    ]);
    expect((await findClusters(scratchFolder())).defaultName).toBe('local');
  });

  test.each([
    [{ type: 'conect' }, /line 4: clusters.dev.type: Set "type" to local, connect or submit/],
    [{ type: 'connect' }, /clusters.dev.url: This is required/],
    [{ type: 'connect', uri: 'sc://a' }, /line 5: clusters.dev.uri: This key is not known/],
    [{ type: 'connect', url: 'https://a' }, /Write it like sc:/],
    [{ type: 'local', start: 'make up' }, /start: Make this a list/],
    [{ type: 'local', stop: ['down', '--key=${env:KEY}'] }, /process list/],
    [{ type: 'local', packages: ['delta'] }, /group:artifact:version/],
    [{ type: 'local', python_packages: ['--index-url=x'] }, /not an option of pip/],
    [{ type: 'submit', master: 'spark://a:7077', deploy_mode: 'cluster' }, /Use client/],
    [{ type: 'submit', master: 'yarn', deploy_mode: 'cluster', python_packages: ['six'] }, /cannot be installed/],
  ])('refuses %j', (profile, message) => {
    expect(() => clusterOf(profile)).toThrow(message);
  });

  test.each([{ url: 'sc://a', token: 'hunter22' }, { url: 'sc://a/;token=hunter22' }])(
    'refuses a token in the file without repeating it: %j',
    (fields) => {
      expect(() => clusterOf({ type: 'connect', ...fields })).toThrow(/^(?!.*hunter22).*\$\{env:SPARK_TOKEN\}/);
    },
  );

  test('names the clusters that there are', () => {
    expect(() => read({ default_cluster: 'prod' })).toThrow(
      /line 2: There is no cluster named "prod". Choose one of local/,
    );
    expect(() => pickCluster(read({}), 'constructor')).toThrow(/no cluster named/);
    expect(() => parseClusters('{\n"clusters": {', 'jobgraph.json', '/')).toThrow(/line 2: Expected a closing/);
  });
});

test.each([
  [{ type: 'local' }, undefined],
  [{ type: 'connect', url: 'sc://localhost:15002' }, undefined],
  [{ type: 'connect', url: 'sc://[::1]:15002/;user_id=a' }, undefined],
  [{ type: 'connect', url: 'sc://localhost.example.com' }, ''],
  [{ type: 'connect', url: 'sc://localhost', base_path: 's3a://lake/' }, 's3a://lake/'],
  [{ type: 'submit', master: 'local[2]', base_path: 'data' }, '/project/data'],
  [{ type: 'submit', master: 'spark://127.0.0.1:7077' }, undefined],
  [{ type: 'submit', master: 'spark://127.0.0.1:7077,standby.example.com:7077' }, ''],
  [{ type: 'submit', master: 'yarn' }, ''],
])('relative paths on %j start at %j', (profile, expected) => {
  expect(basePathOf(clusterOf(profile), new Secrets())).toBe(expected);
});
