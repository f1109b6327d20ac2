import type { Job } from '../model/job';
import { asText } from '../syntax/json';
import { paramsIn, valuesIn } from './job-params';

/** Stands for a secret in logs and in the history. */
export const HIDDEN = '***';

export const SECRET_NAME =
  /passw|pwd|(^|[._-])(pass|pw|sas)$|secret|token|credential|authoriz|jaas|(api|access|private|account|encryption).?key/i;

// A placeholder in the place of the password of `scheme://user:password@`, of `password=…` or of Oracle's `user/password@`.
const IN_AN_ADDRESS = /[:/]\{(\w+)\}@|(?:passw(?:or)?d|pwd|secret|token)\s?=\s?["']?\{(\w+)\}/gi;

/** Tells the parameters that are named like secrets, or that fill a secret field or an address's password. */
export function secretParamsOf(job: Job): (name: string) => boolean {
  return secretAmong(paramsFillingSecrets(job));
}

export function secretAmong(filling: readonly string[]): (name: string) => boolean {
  return (name) => SECRET_NAME.test(name) || filling.includes(name);
}

export function paramsFillingSecrets(job: Job): string[] {
  return valuesIn(job, job.nodes).flatMap((shaped) => {
    const { shape, path, value } = shaped;
    if ((shape.kind === 'text' && shape.secret) || SECRET_NAME.test(String(path.at(-1)))) return paramsIn(shaped);
    return [...asText(value).matchAll(IN_AN_ADDRESS)].flatMap((match) => match[1] ?? match[2] ?? []);
  });
}
