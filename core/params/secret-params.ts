import type { Job } from '../model/job';
import { embeddedSecrets } from '../secrets/embedded-secrets';
import { isSecretName } from '../secrets/secret-names';
import { asText } from '../syntax/json';
import { placeholderNames } from '../syntax/placeholders';
import { paramsIn, valuesIn } from './job-params';

/** Stands for a secret in logs and in the history. */
export const HIDDEN = '***';

/** Tells the parameters that are named like secrets, or that fill a secret field or an address's password. */
export function secretParamsOf(job: Job): (name: string) => boolean {
  return secretAmong(paramsFillingSecrets(job));
}

export function secretAmong(filling: readonly string[]): (name: string) => boolean {
  return (name) => isSecretName(name) || filling.includes(name);
}

export function paramsFillingSecrets(job: Job): string[] {
  return valuesIn(job, job.nodes).flatMap((shaped) => {
    const { shape, path, value } = shaped;
    if ((shape.kind === 'text' && shape.secret) || isSecretName(String(path.at(-1)))) return paramsIn(shaped);
    const text = asText(value);
    return embeddedSecrets(text).flatMap(({ start, end }) => placeholderNames(text.slice(start, end), 'param'));
  });
}
