/** Each setting reaches whoever reads it, or is refused, and no secret goes on a command line. */
import { afterEach, describe, expect, test, vi } from 'vitest';
import { configProblems } from '../../../core/clusters/config-problems';
import { splitSecretConfigs } from '../../../runner/execution/execution';
import { readRunLog } from '../../../runner/history/history';
import { Runner } from '../../../runner/runner';
import { findYarn } from '../../../runner/submit/yarn';
import { scratchFolder } from '../../support/scratch';
import { finished, JOB, runWith } from './scripted-submit';

const IMAGE = 'spark.kubernetes.container.image';
const UPLOADS = 'spark.kubernetes.file.upload.path';
const TOKEN = 'spark.kubernetes.authenticate.submission.oauthToken';
const KUBERNETES = { type: 'submit', master: 'k8s://https://127.0.0.1:1', deploy_mode: 'cluster' };
const ENOUGH = { [IMAGE]: 'spark', [UPLOADS]: 's3a://uploads' };
const SUCCEEDS = { submit: finished('succeeded') };

afterEach(() => vi.unstubAllEnvs());

describe('the settings that Spark is launched with', () => {
  const HERE = { master: 'local', deploy_mode: 'client' };
  const launch = (profile: object, configs: object = {}) =>
    runWith(profile, { submit: finished('succeeded') }, undefined, { ...JOB, spark: { configs } });

  test('have their relative paths start at the folder of jobgraph.json', async () => {
    const configs = {
      'spark.jars': 'lib/a.jar, /b.jar,s3a://c.jar',
      'spark.sql.warehouse.dir': 'tables',
      'spark.sql.catalog.a.type': 'hadoop',
      'spark.sql.catalog.a.warehouse': './a',
      'spark.sql.catalog.b.type': 'rest',
      'spark.sql.catalog.b.warehouse': 'name',
    };
    const { calls, folder } = await launch({ ...HERE, configs });
    const wanted = [`jars=${folder}/lib/a.jar,/b.jar,s3a://c.jar`, `dir=${folder}/tables`, `=${folder}/a `, '=name '];
    for (const text of wanted) expect(calls[0]).toContain(text);
    // There it starts at the user's folder in HDFS.
    expect((await launch({ configs })).calls[0]).toContain('warehouse.dir=tables');
    const ofJob = await launch(HERE, { 'spark.sql.warehouse.dir': 'tables' });
    expect([ofJob.calls, ofJob.error?.message]).toEqual([[], expect.stringContaining('is a relative path')]);
  });

  test('have their placeholders filled in, and hold no secret', async () => {
    vi.stubEnv('MEMORY', '3072m');
    const profile = { ...HERE, configs: { 'spark.driver.memory': '${env:MEMORY}' }, params: { n: 7, pwd: 'hunter33' } };
    const { calls } = await launch(profile, { 'spark.cores.max': '{n}', 'spark.a': '{pwd}', 'spark.b': '${env:KEY}' });
    expect(calls[0]).toMatch(/driver.memory=3072m.*cores.max=7/);
    expect(calls[0]).not.toContain('hunter');
    const refused = await launch({ ...HERE, configs: { 'spark.driver.extraJavaOptions': '-Dkey=${env:KEY}' } });
    expect([refused.calls, refused.error?.message]).toEqual([[], expect.stringContaining('goes on a command line')]);
  });
});

describe('a setting from the environment', () => {
  const printsRequest = { submit: `for last; do :; done; tail -1 "$last" | grep -o 'configs.*logLevel'` };

  test('reaches spark-submit where that reads it, and otherwise the driver, which may alone have it', async () => {
    vi.stubEnv('QUEUE', 'nightly');
    const configs = {
      'spark.yarn.queue': '${env:QUEUE}',
      'spark.hadoop.here': '${env:KEY}',
      'spark.hadoop.there': '${env:ONLY_THERE}',
      'fs.plain': 'yes',
    };
    const run = await runWith({ configs }, printsRequest);
    expect(run.calls[0]).toMatch(/yarn.queue=nightly --conf spark.hadoop.here=\$\{env.KEY\} \S+job.py$/);
    expect(await readRunLog(run)).toMatch(/fs.plain.*yes.*here.*\$\{env:KEY\}.*there.*\$\{env:ONLY_THERE\}/);
    expect((await runWith({ configs: { 'spark.yarn.queue': '${env:UNSET}' } }, SUCCEEDS)).error?.secret).toBe('UNSET');
  });

  test.each([
    ['spark.yarn.appMasterEnv.KEY', '${env:KEY}', "would show in YARN's logs"],
    ['spark.hadoop.yarn.resourcemanager.address', '${env:KEY}', 'neither followed nor stopped'],
    ['spark.yarn.tags', '${env:A_TOKEN}', 'cannot hold a secret'],
    ['spark.yarn.archive', '${env:ADDRESS}', 'cannot hold a secret'],
  ])('is refused in %s', async (key, value, cause) => {
    vi.stubEnv('A_TOKEN', 'hunter33').stubEnv('ADDRESS', 'https://me:hunter33@example.com/a.zip');
    const { calls, error } = await runWith({ configs: { [key]: value } }, SUCCEEDS);
    expect([calls, error?.message]).toEqual([[], expect.stringContaining(cause)]);
    expect(error?.message).not.toContain('hunter');
  });
});

describe('a secret in plain text', () => {
  const configs = { 'spark.hadoop.fs.s3a.secret.key': 'hunter33', 'spark.a': 'b' };
  const printsFile = { submit: 'while [ $1 != --properties-file ]; do shift; done; stat -c %a $2; cat $2' };

  test("goes in a private file, which keeps the cluster's own settings", async () => {
    const unknown = await runWith({ configs }, printsFile);
    expect(unknown.calls[0]).toMatch(/^(?!.*hunter).*spark.a=b.*--load-spark-defaults/);
    const old = await runWith({ configs, spark_version: '3.5' }, printsFile);
    expect([old.calls, old.error?.message]).toEqual([[], expect.stringContaining('or set SPARK_CONF_DIR')]);
    vi.stubEnv('SPARK_CONF_DIR', scratchFolder({ 'spark-defaults.conf': 'spark.own 1' }));
    const known = await runWith({ configs, spark_version: '3.5' }, printsFile);
    expect(known.calls[0]).not.toMatch(/hunter|--load/);
    expect(await readRunLog(known)).toMatch(/600\n.*spark.own 1\n[^]*secret.key=hunter33/);
  });

  test('is handed to a warm Spark once that is up', () => {
    const { configs: atLaunch, secretConfigs } = splitSecretConfigs(configs);
    expect([atLaunch, Object.values(secretConfigs)]).toEqual([{ 'spark.a': 'b' }, ['hunter33']]);
  });
});

describe('a profile for Kubernetes', () => {
  const problemsOf = (profile: object) => {
    const text = JSON.stringify({ clusters: { prod: { ...KUBERNETES, ...profile } } });
    return configProblems(text).map(({ span, message }) => `${text.substr(span.offset, span.length)} ${message}`);
  };

  test.each<[object, string[]]>([
    [{}, [`"prod" Add ${IMAGE}`, `"prod" Add ${UPLOADS}`]],
    [{ deploy_mode: 'client' }, [IMAGE]],
    [{ deploy_mode: 'client', configs: { 'spark.kubernetes.executor.container.image': 'a' } }, []],
    [{ spark_submit: 'has-defaults' }, []],
    [{ configs: { ...ENOUGH, [TOKEN]: '${env:TOKEN}' } }, []],
    [{ configs: ENOUGH, packages: ['a:b:1'] }, ['Add spark.jars.ivy']],
    [{ configs: { ...ENOUGH, 'spark.jars.ivy': '/tmp/ivy' }, packages: ['a:b:1'] }, []],
    [{ configs: { ...ENOUGH, 'spark.kubernetes.authenticate.oauthToken': 'a' } }, [`Name it ${TOKEN}`]],
    [{ configs: { ...ENOUGH, [TOKEN]: 'a', [`${TOKEN}File`]: 'b' } }, [`"${TOKEN}" Set either`]],
    [{ configs: { ...ENOUGH, 'spark.kubernetes.driverEnv.A': '${env:A}' } }, ['secretKeyRef']],
    [{ configs: { ...ENOUGH, 'spark.submit.deployMode': 'client' } }, ['overruled by "deploy_mode"']],
    [{ configs: { ...ENOUGH, 'spark.kubernetes.submission.waitAppCompletion': false } }, ['its outcome']],
    [{ master: 'local' }, ['"deploy_mode" Only YARN and Kubernetes']],
  ])('is checked in the editor: %j', (profile, problems) => {
    expect(problemsOf(profile)).toEqual(problems.map((text) => expect.stringContaining(text) as unknown));
  });

  test("is checked before it is submitted and by doctor, with the job's jars and spark-submit's defaults", async () => {
    const toDelta = { ...JOB, nodes: [JOB.nodes[0], { ...JOB.nodes[1], format: 'delta' }] };
    const { calls, error, folder } = await runWith(KUBERNETES, SUCCEEDS, undefined, toDelta);
    expect([calls, error?.message]).toEqual([[], expect.stringMatching(/image.*\n.*upload.path.*\n.*jars.ivy/)]);
    const finding = async () =>
      (await new Runner({ python: 'absent' }).doctor(folder)).find(({ name }) => name === 'Clusters');
    expect(await finding()).toMatchObject({ ok: false, detail: expect.stringContaining(`"prod": Add ${IMAGE}`) });

    const defaults = `# ours\n${IMAGE}   spark\n${UPLOADS}=s3a://uploads\n`;
    vi.stubEnv('SPARK_CONF_DIR', scratchFolder({ 'spark-defaults.conf': defaults }));
    expect(await finding()).toMatchObject({ ok: true });
    expect((await runWith(KUBERNETES, SUCCEEDS)).status).toBe('succeeded');
  });
});

test("JavaScript's yarn is not taken for Hadoop's", () => {
  const folder = scratchFolder({ 'node/yarn': '', 'node/yarnpkg': '', 'hadoop/bin/yarn': '' });
  vi.stubEnv('PATH', `${folder}/node`).stubEnv('HADOOP_HOME', undefined).stubEnv('HADOOP_YARN_HOME', undefined);
  expect(findYarn()).toBeUndefined();
  vi.stubEnv('HADOOP_HOME', `${folder}/hadoop`);
  expect(findYarn()).toBe(`${folder}/hadoop/bin/yarn`);
});

test("a cluster's own Delta jar is the only one that is sent", async () => {
  const profile = { spark_version: '4.0', packages: ['io.delta:delta-spark_4.0_2.13:4.4.0'] };
  const job = { ...JOB, nodes: [JOB.nodes[0], { ...JOB.nodes[1], format: 'delta' }] };
  const { calls } = await runWith(profile, SUCCEEDS, undefined, job);
  expect(calls[0]?.match(/io\.delta:[^,\s]+/g)).toEqual(profile.packages);
});

test('a jar that is built for Spark 4.1 is not given to another', async () => {
  const toDelta = { ...JOB, nodes: [JOB.nodes[0], { ...JOB.nodes[1], format: 'delta' }] };
  const { calls, error } = await runWith({ spark_version: '4.0' }, SUCCEEDS, undefined, toDelta);
  expect([calls, error?.message]).toEqual([[], expect.stringMatching(/delta-spark_4.1.*has Spark 4.0.*"packages"/)]);
});
