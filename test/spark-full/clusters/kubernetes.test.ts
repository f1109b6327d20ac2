/** Real spark-submit and real kubectl, against an API server that only pretends to run the driver. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { RunUpdate } from '../../../core/run/result';
import { readRunLog } from '../../../runner/history/history';
import { Runner } from '../../../runner/runner';
import { Kubernetes } from '../../../runner/submit/kubernetes';
import { condaPackage } from '../../../scripts/python-tools';
import { project, queryJob } from '../../spark/runner/jobs';
import { startKubernetesApi } from '../../support/kubernetes-api';
import { descendantsOf } from '../../support/processes';
import { scratchFolder } from '../../support/scratch';
import { quickStart } from '../../support/servers';

const TOKEN = 'hunter22';
const event = (fields: object): string => `##jobgraph ${JSON.stringify(fields)}`;
const STARTED = event({ type: 'started', sparkVersion: '4.1.4' });
const WRITTEN = event({ type: 'written', node: 'out', path: 's3a://lake/out', mode: 'overwrite', rows: 3 });
const FINISHED = event({ type: 'finished', status: 'succeeded', seconds: 2 });

const kubectl = `${await condaPackage('kubernetes-client', '1.34.3')}/bin/kubectl`;
const apis = {
  ending: await startKubernetesApi(TOKEN, { phase: 'Succeeded', log: [STARTED, WRITTEN, FINISHED].join('\n') }),
  endless: await startKubernetesApi(TOKEN, { phase: 'Running', log: STARTED, lastWords: WRITTEN }),
};

beforeAll(async () => {
  // Only a server's own context trusts its certificate, and none has its token.
  const named = Object.entries(apis);
  const folder = scratchFolder({
    config: {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'other',
      users: [{ name: 'me', user: { token: 'stale' } }],
      clusters: [
        { name: 'other', cluster: { server: apis.ending.url } },
        ...named.map(([name, api]) => ({
          name,
          cluster: { server: api.url, 'certificate-authority': api.certificate },
        })),
      ],
      contexts: ['other', ...Object.keys(apis)].map((name) => ({ name, context: { cluster: name, user: 'me' } })),
    },
  });
  vi.stubEnv('KUBECONFIG', `${folder}/config`).stubEnv('KUBECACHEDIR', folder);
  vi.stubEnv('KUBERNETES_SERVICE_HOST', undefined).stubEnv('KUBERNETES_AUTH_TRYSERVICEACCOUNT', 'false');
  vi.stubEnv('PATH', `${path.dirname(kubectl)}:${process.env.PATH}`);
  for (const [name, value] of Object.entries(await quickStart())) vi.stubEnv(name, value);
});

afterAll(() => {
  vi.unstubAllEnvs();
  for (const api of Object.values(apis)) api.stop();
});

async function runOn(context: keyof typeof apis, cancelAt?: RegExp) {
  const uploads = scratchFolder();
  const configs = {
    'spark.kubernetes.container.image': 'spark:${env:TAG}',
    'spark.kubernetes.file.upload.path': `file://${uploads}`,
    'spark.kubernetes.context': context,
    'spark.kubernetes.namespace': '${env:NAMESPACE}',
    'spark.kubernetes.authenticate.submission.oauthToken': '${env:TOKEN}',
    'spark.hadoop.fs.permissions.umask-mode': '${env:MASK}',
    'spark.hadoop.fs.s3a.secret.key': 'sword fish=\\é9',
  };
  const profile = { type: 'submit', master: `k8s://${apis[context].url}`, deploy_mode: 'cluster', configs };
  const folder = await project(profile, { 'a.job.json': queryJob('SELECT * FROM t') });
  const secrets = { TOKEN, NAMESPACE: 'etl', TAG: 'py3', MASK: 'u=rwx,g=,o=' };
  const cancellation = new AbortController();
  const commandLines = new Set<string>();
  const look = () => descendantsOf(process.pid).forEach(({ commandLine }) => commandLines.add(commandLine));
  const onUpdate = (update: RunUpdate) =>
    update.type === 'phase' && cancelAt?.test(update.message) && cancellation.abort();
  const looking = setInterval(look, 200);
  const record = await new Runner()
    .run({ file: `${folder}/a.job.json`, secrets }, { signal: cancellation.signal, onUpdate })
    .finally(() => clearInterval(looking));
  const log = await readRunLog(record);
  expect(apis[context].refusals, log).toEqual([]);
  expect([...commandLines].join('\n')).toContain(`spark.kubernetes.context=${context}`);
  expect([...commandLines, log].join('\n')).not.toMatch(/hunter22|sword/);
  return { record, log, uploads };
}

test.concurrent('a job is submitted and heard with the profile’s context, namespace and token', async () => {
  const { record, log, uploads } = await runOn('ending');
  expect(record, log).toMatchObject({ status: 'succeeded', written: [{ rows: 3 }] });
  expect(apis.ending.calls.at(-1)).toMatch(/^GET \/api\/v1\/namespaces\/etl\/pods\/query-.*-driver\/log$/);

  const resources = [...apis.ending.resources.values()];
  expect(resources.find(({ kind }) => kind === 'Pod')?.spec?.containers).toMatchObject([{ image: 'spark:py3' }]);
  const settings = resources.map(({ data }) => data?.['spark.properties']).find(Boolean);
  expect(settings).toContain('secret.key=sword fish\\=\\\\é9');
  const script = `${uploads}/${readdirSync(uploads)[0]}/job.py`;
  expect(statSync(script).mode & 0o777, 'spark-submit had the setting of Hadoop').toBe(0o600);
  expect(JSON.stringify(resources) + readFileSync(script, 'utf8')).not.toMatch(/hunter22|rwx,/);
});

test.concurrent('a cancelled job’s pod is deleted, and what it wrote until then is known', async () => {
  const { record, log } = await runOn('endless', /^Running on/);
  expect(record, log).toMatchObject({ status: 'cancelled', written: [{ rows: 3 }] });
  expect([...apis.endless.resources.values()].map(({ kind }) => kind)).not.toContain('Pod');
});

test('kubectl takes a token and a certificate from files, and says when the token is refused', async () => {
  const api = await startKubernetesApi(TOKEN, { phase: 'Succeeded', log: FINISHED });
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a', namespace: 'etl' } };
  api.resources.set('/api/v1/namespaces/etl/pods/a', { ...pod, spec: { containers: [{ name: 'a', image: 'a' }] } });
  const logWith = (token: string) => {
    const configs = {
      'spark.kubernetes.authenticate.submission.oauthTokenFile': `${scratchFolder({ token })}/token`,
      'spark.kubernetes.authenticate.submission.caCertFile': api.certificate,
    };
    const master = api.url.replace('https', 'k8s');
    return new Kubernetes({ master, configs, env: process.env, kubectl, sparkSubmit: [], python: [] }).driverLog(
      'etl:a',
    );
  };
  const [right, wrong] = await Promise.all([logWith(TOKEN), logWith('wrong')]).finally(api.stop);
  expect(right).toEqual({ lines: [FINISHED] });
  expect(wrong.problem).toContain('You must be logged in');
});
