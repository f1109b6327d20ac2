/** What a submit profile lacks, and which of its settings would miss their mark or show a secret. */
import { holdsSecret } from '../secrets/embedded-secrets';
import { isSecretName } from '../secrets/secret-names';
import { placeholderNames } from '../syntax/placeholders';
import type { SubmitProfile } from './config';

type Configs = Record<string, string>;

export interface SubmitProblem {
  /** The setting at fault. Absent where one is missing. */
  key?: string;
  message: string;
}

export const SUBMISSION_AUTH = 'spark.kubernetes.authenticate.submission';
export const SUBMISSION_TOKEN = `${SUBMISSION_AUTH}.oauthToken`;
const CLIENT_AUTH = 'spark.kubernetes.authenticate';

const READ_BY_SPARK_SUBMIT =
  /^spark\.(jars\.(ivy|packages)|submit\..*|(kerberos|yarn)\.(keytab|principal)|pyspark\.(driver\.)?python|driver\.userClassPathFirst)$/;
const READ_TO_PLACE_A_DRIVER =
  /^spark\.(app\.name$|(hadoop\.)?yarn\.|hadoop\.fs\.defaultFS$|kubernetes\.(?!executor\.(?!podTemplate))|(kerberos|security)\.|driver\.(cores|memoryOverhead|resource\.))/;
const DRIVER_ENVIRONMENT = /^spark\.(yarn\.appMasterEnv|kubernetes\.driverEnv)\./;
const MANAGER_ADDRESS = /^spark\.hadoop\.yarn\.resourcemanager\.(address|hostname|ha\.)/;

const FIELDS: Configs = { 'spark.master': 'master', 'spark.submit.deployMode': 'deploy_mode' };

export const isKubernetes = (master: string): boolean => master.startsWith('k8s://');

export const isInCluster = (profile: SubmitProfile): boolean => profile.deploy_mode === 'cluster';

/** Whether a setting is read before the script starts, so that the script cannot be the one to fill it in. */
export function isReadBeforeScript(key: string, profile: SubmitProfile): boolean {
  return READ_BY_SPARK_SUBMIT.test(key) || (isInCluster(profile) && READ_TO_PLACE_A_DRIVER.test(key));
}

/** `configs` still have their placeholders. `expand` gives the values, where those are known. */
export function misplacedSettings(
  profile: SubmitProfile,
  configs: Configs,
  expand = (text: string): string => text,
): SubmitProblem[] {
  return Object.entries(configs).flatMap(([key, value]) => {
    const message = whyOverruled(profile, key, configs) ?? whyExposed(profile, key, value, expand);
    return message ? [{ key, message }] : [];
  });
}

function whyOverruled(profile: SubmitProfile, key: string, configs: Configs): string | undefined {
  const value = configs[key];
  const ofProfile: Configs = { master: profile.master, deploy_mode: profile.deploy_mode ?? 'client' };
  const field = Object.hasOwn(FIELDS, key) ? FIELDS[key] : undefined;
  if (field && value !== ofProfile[field]) return `${key} would be overruled by "${field}". Set that instead.`;
  if (isInCluster(profile) && /\.waitAppCompletion$/.test(key) && value?.toLowerCase() === 'false')
    return `With ${key} false, a run could not learn its outcome. Remove it.`;
  if (isInCluster(profile) && MANAGER_ADDRESS.test(key))
    return `Hadoop's yarn would not know of ${key}, so a run could be neither followed nor stopped. Set it in the yarn-site.xml of HADOOP_CONF_DIR.`;
  if (!isKubernetes(profile.master)) return undefined;
  const [read, unread] = isInCluster(profile) ? [SUBMISSION_AUTH, CLIENT_AUTH] : [CLIENT_AUTH, SUBMISSION_AUTH];
  if (key === `${unread}.oauthToken` && !Object.keys(configs).some((other) => other.startsWith(`${read}.oauthToken`)))
    return `Spark does not read ${key} in ${ofProfile.deploy_mode} mode. Name it ${read}.oauthToken.`;
  if (key === `${read}.oauthToken` && `${key}File` in configs) return `Set either ${key} or ${key}File.`;
  return undefined;
}

function whyExposed(
  profile: SubmitProfile,
  key: string,
  value: string,
  expand: (text: string) => string,
): string | undefined {
  const names = placeholderNames(value, 'env');
  if (names.length === 0 || key === SUBMISSION_TOKEN || !isReadBeforeScript(key, profile)) return undefined;
  if (DRIVER_ENVIRONMENT.test(key)) {
    const [place, remedy] = key.includes('.yarn.')
      ? ["YARN's logs", 'use the deploy_mode client']
      : ["the pod's description", 'name a Secret in spark.kubernetes.driver.secretKeyRef.NAME'];
    return `${key} would show in ${place}, so it cannot hold \${env:…}. Write the value out, or for a secret ${remedy}.`;
  }
  if (!names.some(isSecretName) && !holdsSecret(key, expand(value))) return undefined;
  return `${key} goes on spark-submit's command line, which other users can see, so it cannot hold a secret. Keep that in a file that Spark reads.`;
}

/** `configs` are all that spark-submit will have, with those of its spark-defaults.conf. */
export function missingSettings(profile: SubmitProfile, configs: Configs): SubmitProblem[] {
  if (!isKubernetes(profile.master)) return [];
  const has = (key: string): boolean => Boolean(configs[`spark.${key}`]?.trim());
  const inCluster = isInCluster(profile);
  const hasOwnImages =
    has('kubernetes.executor.container.image') && (!inCluster || has('kubernetes.driver.container.image'));
  const hasIvyFolder = has('jars.ivy') || /-D(ivy|user)\.home=/.test(configs['spark.driver.extraJavaOptions'] ?? '');
  return [
    !has('kubernetes.container.image') &&
      !hasOwnImages &&
      'Add spark.kubernetes.container.image: an image with Python and the same Spark as spark-submit.',
    inCluster &&
      !has('kubernetes.file.upload.path') &&
      'Add spark.kubernetes.file.upload.path: a folder for the script that the pod can read too, such as s3a://BUCKET/uploads.',
    inCluster &&
      has('jars.packages') &&
      !hasIvyFolder &&
      "Add spark.jars.ivy: a folder for fetched jars that can be written here and in the pod, such as /tmp/ivy. Spark's images have no home folder.",
  ].flatMap((message) => (message ? [{ message }] : []));
}
