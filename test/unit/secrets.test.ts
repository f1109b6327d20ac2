/** Lint, masking, the history, the assistant and Spark's launch must agree on what is a secret. */
import { describe, expect, test } from 'vitest';
import { formatProblems } from '../../cli/lint';
import { SecretRedactor } from '../../core/redaction/secret-redactor';
import { FORMATS } from '../../core/catalog/formats/formats';
import { lintJob } from '../../core/diagnostics/lint-job';
import { NO_FILES } from '../../core/model/files';
import { readJob } from '../../core/model/job';
import { paramFields } from '../../core/params/param-fields';
import { paramsFillingSecrets } from '../../core/params/secret-params';
import { embeddedSecrets } from '../../core/secrets/embedded-secrets';
import { isSecretName } from '../../core/secrets/secret-names';
import { Secrets } from '../../runner/config/secrets';
import { withRedaction } from '../../runner/execution/execution';
import { newRecord } from '../../runner/history/recording';
import { flow } from '../support/lint';

const VALUE = 'swordfish';
const namesIn = (text: string): string[] => text.trim().split(/\s+/);

const SECRET_NAMES = namesIn(`
  password PGPASSWORD dbPassword passWord db_passwd password2 db_password_prod password_profile pwd db_pw DB_PASS
  passphrase token apitoken auth-token token_prod github_tokens input_token secret secret_id secret_url client_secret
  credentials APIKey APIkey api_key x-api-key accessKey aws_access_key_id pem_private_key signing_key salt hash_salt_v2 pepper
  sas sas_url Authorization auth fs.s3a.encryption.key fs.s3a.server-side-encryption.key fs.s3a.secret.key
  fs.s3a.access.key fs.s3a.session.token spark.hadoop.fs.s3a.bucket.logs.encryption.key s3.sse.key
  fs.azure.account.key.shop.dfs.core.windows.net fs.azure.sas.raw.shop.blob.core.windows.net
  fs.azure.account.oauth2.client.secret.shop.dfs.core.windows.net fs.gs.auth.service.account.private.key
  kafka.sasl.jaas.config kafka.ssl.keystore.key kafka.ssl.key.password basic.auth.user.info es.net.http.auth.pass
  spark.sql.catalog.lake.credential spark.sql.catalog.lake.header.Authorization spark.authenticate.secret
`);

const OTHER_NAMES = namesIn(`
  max_tokens maxTokens maxtokens max_output_tokens num_tokens tokens_per_minute token_count token_limit token_type
  token_url tokenizer use_token password_file password_min_length secret_name secretArn secret_scope secretary
  credentialsFile author authorized_by passenger bypass pass_rate key partition_key merge_keys access_keyword sas_table
  salt_buckets basalt fs.s3a.aws.credentials.provider fs.s3a.encryption.algorithm fs.azure.account.auth.type
  fs.azure.sas.token.provider.type kafka.sasl.mechanism kafka.ssl.keystore.location sasl.oauthbearer.token.endpoint.url
  spark.io.encryption.keySizeBits spark.security.credentials.hive.enabled spark.kubernetes.driver.secretKeyRef.PASSWORD
`);

async function lintedAsSecret(name: string, value: string): Promise<string[]> {
  const text = flow({ top: { spark: { configs: { [name]: value } } } });
  const { problems } = await lintJob(text, NO_FILES);
  return problems.flatMap(({ code, word }) => (code === 'plain-secret' ? [value.slice(word?.start, word?.end)] : []));
}

function isPrintedByLint(name: string, value: string): boolean {
  const span = { offset: 0, length: 1 };
  const problem = { code: 'syntax', severity: 'error' as const, message: 'Broken.', span, path: [], fixes: [] };
  return formatProblems('a.job.json', `"${name}": ${JSON.stringify(value)}`, [problem])
    .join()
    .includes(VALUE);
}

const isRedactedBySpark = (name: string, value: string): boolean =>
  withRedaction({}, { [name]: value })['spark.redaction.regex']?.includes(`\\Q${name}\\E`) ?? false;

const isSentToModel = (job: object): boolean => JSON.stringify(new SecretRedactor({ ...job }).shown).includes(VALUE);

test.each([...SECRET_NAMES.map((name) => [name, true] as const), ...OTHER_NAMES.map((name) => [name, false] as const)])(
  'the name %s is a secret’s everywhere: %s',
  async (name, isSecret) => {
    const params = { [name]: { default: VALUE } };
    const logs = new Secrets();
    logs.learnParams({ [name]: VALUE });
    const record = newRecord({ kind: 'run', file: 'a', name: 'a', cluster: 'local', params: { [name]: VALUE } });
    const verdicts = {
      lint: (await lintedAsSecret(name, VALUE)).length > 0,
      excerpt: !isPrintedByLint(name, VALUE),
      form: paramFields(readJob({ params }))[0]?.secret,
      filling: paramsFillingSecrets(readJob({ spark: { configs: { [name]: '{p}' } } })).includes('p'),
      log: logs.hide(VALUE) !== VALUE,
      history: record.params[name] !== VALUE,
      assistant: !isSentToModel({ params }),
      launch: isRedactedBySpark(name, VALUE),
    };
    expect(Object.entries(verdicts).filter(([, verdict]) => verdict !== isSecret)).toEqual([]);
  },
);

test('every option of the catalog that is named like a secret is declared as one', () => {
  const options = FORMATS.flatMap((format) => Object.entries({ ...format.readOptions, ...format.writeOptions }));
  const named = options.filter(([name]) => isSecretName(name));
  expect(named.length).toBeGreaterThan(5);
  expect(named.filter(([, { shape }]) => shape.kind !== 'text' || !shape.secret).map(([name]) => name)).toEqual([]);
});

describe('inside a text', () => {
  test.each([
    'postgresql://etl:§@db:5432/shop?user=a@b',
    'postgresql://${env:USER}:§@db/shop',
    'https://token:§@example.com/a',
    'https://§@example.com/a.git',
    'jdbc:oracle:thin:etl/§@db:1521/shop',
    'jdbc:oracle:oci:etl/§@shop',
    'jdbc:postgresql://db/shop?password=§&ssl=true',
    'jdbc:sqlserver://db:1433;user=me@db;PWD=§;encrypt=true',
    'sc://spark:443/;token=§;use_ssl=true',
    'AccountName=shop;AccountKey=§;EndpointSuffix=example.com',
    'Endpoint=sb://example.com/;SharedAccessKeyName=send;SharedAccessKey=§',
    'https://example.com/a.csv?sv=2022&sig=§',
    'https://example.com/a.csv?api_key=§',
    'PlainLoginModule required username="etl" password="§";',
    '{"client_secret": "§"}',
    'Authorization: Bearer §',
    '-Xmx1g -Djavax.net.ssl.keyStorePassword=§ -ea',
  ])('the secret of %s is found everywhere', async (template) => {
    const text = template.replace('§', VALUE);
    expect(await lintedAsSecret('spark.some', text)).toEqual([VALUE]);
    expect(isPrintedByLint('spark.some', text)).toBe(false);
    expect(isRedactedBySpark('spark.some', text)).toBe(true);
    expect(isSentToModel({ description: text })).toBe(false);
    const configs = { 'spark.some': template.replace('§', '{p}') };
    expect(paramsFillingSecrets(readJob({ spark: { configs } }))).toEqual(['p']);
    expect(await lintedAsSecret('spark.some', template.replace('§', '${env:P}'))).toEqual([]);
  });

  test.each([
    ['mysql://etl:p@ss/w:rd@db/shop', 'p@ss/w:rd'],
    ['jdbc:sqlserver://db;password={a;b}}c};user=etl', '{a;b}}c}'],
    ["password='it''s'", "it''s"],
    ["concat('a', 'pwd=a,b')", 'a,b'],
  ])('the whole secret of %s is found', (text, secret) => {
    expect(embeddedSecrets(text).map(({ start, end }) => text.slice(start, end))).toEqual([secret]);
  });

  test.each([
    'abfss://raw@shop.dfs.core.windows.net/a',
    'https://example.com:8443/people/a@b',
    'jdbc:postgresql://token:5432/shop',
    'jdbc:oracle:thin:@db:1521/shop',
    'https://example.com/a?max_tokens=100',
    'data/token_id=5/part.csv',
    'a.account_key = b.account_key',
  ])('%s holds none', (text) => {
    expect(embeddedSecrets(text)).toEqual([]);
  });
});
