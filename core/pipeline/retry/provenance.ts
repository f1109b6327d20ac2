/** What a step's rows are made from, so that a retry can tell whether the step still gives them. */
import { fingerprints, hash } from '../../analysis/columns/fingerprints';
import { locationOf } from '../../analysis/locations';
import { modeOf } from '../../catalog/io/destination';
import { isKeyed } from '../../catalog/io/merge-fields';
import { isBlank } from '../../metamodel/shapes';
import { Graph } from '../../model/graph';
import type { Job, JobNode } from '../../model/job';
import { paramsUsedBy } from '../../params/job-params';
import { paramText } from '../../params/param-fields';
import type { ParamValues, StepOutput } from '../../run/record';
import { asText, type Json } from '../../syntax/json';
import { placeholderNames, splitPlaceholders } from '../../syntax/placeholders';
import { folderOf, tableOf, writtenId, type LoadedStep } from '../model/load-step';
import { maintainFields } from '../model/maintain';
import { alsoReadBy } from '../model/own-table';
import type { Period } from '../model/pipeline';
import { paramsNeededBy } from '../model/step-params';
import { keyedValues } from '../model/step-query';
import { guardedIn, writesRows } from './write-once';

/** What an output `replaces` where it leaves nothing of its place. */
export const WHOLE = 'whole';

export interface Provenance {
  subject: string;
  fingerprint: string;
  /** Those that it uses, its job's defaults among them. */
  params: ParamValues;
  outputs: StepOutput[];
}

export interface StepContext {
  /** Every value that the step gets. */
  params: ParamValues;
  /** A corrected password changes no row, and not even its hash may be stored. */
  isSecret(name: string): boolean;
  /** The pipeline's warehouse, and where the cluster starts relative paths. */
  roots: string[];
  period: Period | undefined;
}

/** Changes with any edit of the step, its job or its notebook's version, but for its id and its order. */
export function definitionOf(step: LoadedStep): string {
  if (step.instanceOf) return definitionOf(step.instanceOf.step);
  return hash(JSON.stringify([logicOf(step), step.params, step.periodColumn, ...step.forEach]));
}

export function provenanceOf(step: LoadedStep, context: StepContext): Provenance {
  const job = step.job?.job;
  const defaults = job?.params.flatMap(({ name, default: value }) => (value === undefined ? [] : [[name, value]]));
  const all = { ...Object.fromEntries(defaults ?? []), ...context.params } as ParamValues;
  const valuesOf = (names: Iterable<string>): ParamValues =>
    Object.fromEntries(
      [...names].sort().flatMap((name) => (Object.hasOwn(all, name) ? [[name, all[name]]] : [])),
    ) as ParamValues;
  const fill = (text: string): string =>
    splitPlaceholders(text)
      .map((part) =>
        typeof part === 'string' ? part : context.isSecret(part.name) ? '' : paramText(all[part.name] ?? ''),
      )
      .join('');
  const period = context.period && step.periodColumn ? [step.periodColumn, context.period] : undefined;
  const fingerprint = (logic: unknown, names: Iterable<string>): string => {
    const values = Object.entries(valuesOf(names)).filter(([name]) => !context.isSecret(name));
    const texts = values.map(([name, value]) => [name, paramText(value)]);
    return hash(JSON.stringify([logic, texts, period, context.roots.map(fill)]));
  };
  const partOf = (condition: string): string =>
    period || condition ? fingerprint(condition, placeholderNames(condition, 'param')) : WHOLE;

  const hasPython = step.notebook?.cells?.some(({ language }) => language === 'python');
  const used = job ? paramsUsedBy(job) : hasPython ? Object.keys(all) : paramsNeededBy(step);
  const ofStep = fingerprint(logicOf(step), used);
  const label = step.id.slice(writtenId(step).length);
  const own = {
    subject: (asText(step.values.job) || (step.table ?? '')) + label,
    fingerprint: ofStep,
    params: valuesOf(used),
  };
  if (step.maintains) return { ...own, subject: step.maintains.join(), outputs: [] };
  if (!job) {
    const builds =
      hasPython || (step.mode === 'append' && !period) || isKeyed(step.mode) || step.reads.includes(step.table ?? '');
    const output = { node: '', place: step.table ?? '', fingerprint: ofStep, undoable: step.notebook !== undefined };
    return { ...own, outputs: [{ ...output, replaces: builds ? null : partOf('') }] };
  }

  const [graph, ofNodes, isAlsoRead] = [new Graph(job.nodes), fingerprints(job), alsoReadBy(job)];
  const isGuarded = guardedIn(job);
  const outputs = job.nodes.filter(writesRows).map((node): StepOutput => {
    const { partition_by: partitions, replace_where: condition } = node.values;
    const mode = modeOf(node.values);
    const overwrites = mode === 'overwrite' && (isBlank(partitions) || !isBlank(condition));
    const replacesPeriod = period && node.type === 'destination' && ['append', 'overwrite'].includes(mode);
    const feeding = isAlsoRead(node) ? job.nodes : nodesBehind(node, job, graph);
    return {
      node: node.id,
      place: tableOf(node) ?? placeOf(node, fill(asText(node.values.path)), folderOf(asText(step.values.job))),
      fingerprint: fingerprint(feeding.map(({ id }) => ofNodes.get(id)).sort(), paramsUsedBy(job, feeding)),
      replaces: (overwrites || replacesPeriod) && !isAlsoRead(node) ? partOf(asText(condition)) : null,
      undoable: false,
      ...(isGuarded(node) && !context.period && { guarded: true }),
    };
  });
  return { ...own, outputs };
}

function logicOf(step: LoadedStep): Json {
  const { job, notebook, values, table, mode, maintains } = step;
  const load = isKeyed(mode) ? [mode, keyedValues(step)] : mode === 'append';
  if (maintains) return [maintains, ...Object.keys(maintainFields(values)).map((key) => values[key] ?? null)];
  if (job) return [...fingerprints(job.job).values()].sort();
  return [table ?? '', load, asText(values.query), notebook?.cells?.map(({ source }) => source) ?? []];
}

/** A quarantine has no link: its rows come from the job's rules. */
function nodesBehind(writer: JobNode, { nodes }: Job, graph: Graph): JobNode[] {
  return graph.upstreamOf(
    writer.type === 'destination' ? [writer] : [writer, ...nodes.filter(({ type }) => type === 'rule')],
  );
}

function placeOf({ values }: JobNode, path: string, jobFolder: string): string {
  return hash(JSON.stringify(locationOf({ ...values, path, options: {} }, `pipeline/${jobFolder}`) ?? path));
}
