/** Each setting goes to whoever reads it first: spark-submit, or the driver as it starts Spark. */
import type { SubmitProfile } from '../../core/clusters/config';
import { isInCluster, isReadBeforeScript, SUBMISSION_TOKEN } from '../../core/clusters/submit-problems';
import { secretNamesIn, type Secrets } from '../config/secrets';
import { withRedaction } from '../execution/execution';

type Configs = Record<string, string>;

/** Spark's client for Kubernetes reads this, and prefers it to the token in a kubeconfig. */
export const TOKEN_VARIABLE = 'KUBERNETES_AUTH_TOKEN';

export interface RoutedConfigs {
  forSparkSubmit: Configs;
  /** Still with their placeholders, which the driver fills in. */
  forDriver: Configs;
  /** For spark-submit's environment. */
  env: Configs;
}

export function routeConfigs(profile: SubmitProfile, configs: Configs, secrets: Secrets): RoutedConfigs {
  const forSparkSubmit: Configs = {};
  const secret: Configs = {};
  const unprefixed: Configs = {};
  const env: Configs = {};
  const driverIsHere = !isInCluster(profile);
  for (const [key, value] of Object.entries(configs)) {
    const names = secretNamesIn(value);
    if (key === SUBMISSION_TOKEN && !driverIsHere) {
      env[TOKEN_VARIABLE] = secrets.expand(value).trim();
      secrets.learnParams({ token: env[TOKEN_VARIABLE] });
    } else if (names.length === 0) {
      // spark-submit drops a setting whose name has another beginning.
      (key.startsWith('spark.') ? forSparkSubmit : unprefixed)[key] = value;
    } else if (isReadBeforeScript(key, profile)) {
      forSparkSubmit[key] = secrets.expand(value);
    } else {
      secret[key] = value;
      const values = driverIsHere ? secrets.requireAll(names) : secrets.environment(names);
      // spark-submit may need a store's keys too, to upload the script. Hadoop fills in this spelling as it reads.
      const isForBoth = key.startsWith('spark.hadoop.') && names.every((name) => name in values);
      if (isForBoth) forSparkSubmit[key] = value.replaceAll('${env:', '${env.');
      if (isForBoth || driverIsHere) Object.assign(env, values);
    }
  }
  const forDriver = { ...unprefixed, ...withRedaction(secret, { ...unprefixed, ...forSparkSubmit }) };
  return { forSparkSubmit, forDriver, env };
}
