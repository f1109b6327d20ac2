/** A step with `for_each` runs as one step for each of its sets of parameters. */
import { paramText } from '../../params/param-fields';
import { NO_FILES, type JobFiles } from '../../model/files';
import type { Job } from '../../model/job';
import { paramsFillingSecrets, secretAmong } from '../../params/secret-params';
import { holdsSecret } from '../../secrets/embedded-secrets';
import { asText, type JsonObject } from '../../syntax/json';
import { splitPlaceholders } from '../../syntax/placeholders';
import { jobUse, loadStep, type LoadedStep } from './load-step';
import { tableNameOf, warehouseTable, type Step } from './pipeline';

/** Such as `IDENTIFIER('bronze.' || {name})`. */
const COMPUTED_NAME = /\bIDENTIFIER\s*\(((?:'[\w.{}]*'|\{\w+\}|\|\||\s)+)\)/gi;

/** The steps that run, in order. */
export const runnableSteps = (steps: readonly LoadedStep[]): LoadedStep[] =>
  steps.flatMap((step) => step.instances ?? [step]);

/** Fills in the parameters that the set has, and leaves the others. */
export function filledBy(set: JsonObject, text: string): string {
  const parts = splitPlaceholders(text).map((part) => {
    if (typeof part === 'string') return part;
    const value = part.kind === 'param' && Object.hasOwn(set, part.name) ? set[part.name] : undefined;
    return value === undefined ? text.slice(part.start, part.end) : paramText(value);
  });
  return parts.join('');
}

/** As written, it then reads and writes all that its instances do. */
export async function loadWithInstances(step: Step, files: JobFiles): Promise<LoadedStep> {
  const written = await loadStep(step, files);
  if (step.forEach.length === 0) return written;
  const labels = labelsOf(step.forEach, secretAmong(written.job ? paramsFillingSecrets(written.job.job) : []));
  const instances = await Promise.all(
    step.forEach.map(async (set, at): Promise<LoadedStep> => ({
      ...(await withTablesOf(set, written)),
      id: `${step.id}[${labels[at]}]`,
      instanceOf: { step: written, set },
    })),
  );
  const writes = new Map(instances.flatMap((instance) => instance.writes).map((write) => [write.table, write]));
  return {
    ...written,
    instances,
    reads: [...new Set(instances.flatMap(({ reads }) => reads))],
    writes: [...writes.values()],
    isOpaque: instances.some(({ isOpaque }) => isOpaque),
  };
}

/** The values of a set, from its first, as far as it takes to tell it from the others. An alert shows them. */
function labelsOf(sets: readonly JsonObject[], isSecret: (name: string) => boolean): string[] {
  const values = sets.map((set) =>
    Object.entries(set).flatMap(([name, value]) =>
      value === undefined || isSecret(name) || holdsSecret(name, paramText(value)) ? [] : paramText(value),
    ),
  );
  for (let count = 1; count <= Math.max(...values.map(({ length }) => length)); count++) {
    const labels = values.map((each) => each.slice(0, count).join(' '));
    if (new Set(labels).size === labels.length) return labels;
  }
  return values.map((each, at) => `${at + 1} ${each[0] ?? ''}`.trim());
}

/** With its tables known, one instance's failure need not stop the others. */
async function withTablesOf(set: JsonObject, step: LoadedStep): Promise<LoadedStep> {
  if (step.job) {
    const job = withTablePaths(set, step.job.job);
    return { ...step, job: { ...step.job, job }, ...jobUse(job) };
  }
  const table = step.table && tableNameOf(filledBy(set, asText(step.values.table)), step.layer);
  const writes = step.writes.map((write) => ({ ...write, table: table ?? write.table }));
  if (step.type !== 'sql') return { ...step, table, writes };
  const query = asText(step.values.query).replace(COMPUTED_NAME, (whole, pieces: string) => {
    const name = filledBy(set, pieces.replace(/['|\s]/g, ''));
    return /^\w+(\.\w+)*$/.test(name) ? name : whole;
  });
  return { ...(await loadStep({ ...step, table, values: { ...step.values, query } }, NO_FILES)), values: step.values };
}

function withTablePaths(set: JsonObject, job: Job): Job {
  const nodes = job.nodes.map((node) => {
    const path = filledBy(set, asText(node.values.path));
    return warehouseTable(path) ? { ...node, values: { ...node.values, path } } : node;
  });
  return { ...job, nodes };
}
