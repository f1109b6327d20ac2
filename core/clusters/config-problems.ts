/** The problems of `jobgraph.json` that its JSON Schema cannot express. */
import { keyTreeAt, parseJson, type Span } from '../syntax/json-document';
import { projectConfig, type SubmitProfile } from './config';
import { profileNeeds, withPackages } from './start-configs';
import { misplacedSettings, missingSettings, type SubmitProblem } from './submit-problems';

/** `defaults` are those of spark-defaults.conf. Where they are not known, nothing is said to be missing. */
export function profileProblems(profile: SubmitProfile, defaults: Record<string, string> | undefined): SubmitProblem[] {
  const configs = withPackages(profileNeeds(profile));
  const missing = defaults ? missingSettings(profile, { ...defaults, ...configs }) : [];
  return [...missing, ...misplacedSettings(profile, configs)];
}

export function configProblems(text: string): { span: Span; message: string }[] {
  const { value, tree } = parseJson(text);
  const { data, error } = projectConfig.safeParse(value);
  const refused = (error?.issues ?? []).filter(({ code }) => code === 'custom');
  const ofProfiles = Object.entries(data?.clusters ?? {}).flatMap(([name, profile]) =>
    (profile.type === 'submit' ? profileProblems(profile, profile.spark_submit ? undefined : {}) : []).map(
      ({ key, message }) => ({ path: ['clusters', name, ...(key ? ['configs', key] : [])], message }),
    ),
  );
  return [...refused, ...ofProfiles].map(({ path, message }) => {
    const keys = path.map(String);
    const { offset = 0, length = 0 } = keyTreeAt(tree, keys) ?? keyTreeAt(tree, keys.slice(0, 2)) ?? {};
    return { span: { offset, length }, message };
  });
}
