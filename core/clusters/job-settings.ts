/** Those of a job's `spark.configs` that a running Spark would not heed. */
import type { Job } from '../model/job';
import type { Json } from '../syntax/json';
import { findPlaceholders, splitPlaceholders } from '../syntax/placeholders';
import { paramText } from '../params/param-fields';
import { secretParamsOf } from '../params/secret-params';
import { catalogOf, READ_AT_START, SESSION_CATALOG } from './start-configs';

/** With a run's parameters filled in. Each `${env:NAME}` is still a placeholder. */
export interface JobSettings {
  /** Those of its own catalogs. The script sets them, and a session reads them only once. */
  catalogs: Record<string, string>;
  /** The others that a compiled script leaves out of its `startConfigs` for holding a placeholder. */
  filled: Record<string, string>;
}

export const NO_JOB_SETTINGS: JobSettings = { catalogs: {}, filled: {} };

export function jobSettingsOf(job: Job, given: Record<string, Json>): JobSettings {
  const values = new Map([
    ...job.params.map((param) => [param.name, param.default] as const),
    ...Object.entries(given),
  ]);
  const settings: JobSettings = { catalogs: {}, filled: {} };
  for (const [key, value] of Object.entries(job.configs)) {
    if (!READ_AT_START.test(key) || key === SESSION_CATALOG) continue;
    const text = String(value);
    const placeholders = findPlaceholders(text);
    const params = placeholders.filter(({ kind }) => kind === 'param').map(({ name }) => name);
    // The script says which parameter lacks a value.
    if (params.some((name) => values.get(name) === undefined)) continue;
    const filledIn = splitPlaceholders(text)
      .map((part) => {
        if (typeof part === 'string') return part;
        return part.kind === 'param' ? paramText(values.get(part.name) ?? '') : text.slice(part.start, part.end);
      })
      .join('');
    if (catalogOf(key)) settings.catalogs[key] = filledIn;
    // What Spark is started with shows in the process list.
    else if (placeholders.length > 0 && !params.some(secretParamsOf(job))) settings.filled[key] = filledIn;
  }
  return settings;
}
