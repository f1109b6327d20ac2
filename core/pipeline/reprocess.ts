/** A reprocess must neither erase nor double a row, inside its period or outside it. */
import { modeOf } from '../catalog/io/destination';
import { accumulates, isKeyed, isSnapshot } from '../catalog/io/merge-fields';
import { formatOf, isSparkTable } from '../catalog/formats/formats';
import { isBlank } from '../metamodel/shapes';
import { freshId } from '../model/ids';
import { readNode, type Job, type JobNode } from '../model/job';
import { asText, type JsonObject } from '../syntax/json';
import { isDay } from '../model/param-text';
import { quoteName } from '../syntax/sql/quote';
import { tableOf, WRITER_TYPES, type LoadedStep } from './model/load-step';
import { alsoReadBy } from './model/own-table';
import type { Period } from './model/pipeline';

const USES_INTERVAL = /run_interval_(start|end)/i;

const OWN_TABLE = 'builds on its own table, so rows could be doubled or lost. Make it from its inputs alone, or merge.';

export function periodFault({ from, to }: Period): string | undefined {
  const wrong = [from, to].find((text) => !isDay(text));
  if (wrong !== undefined) return `"${wrong}" is not a day. Give both ends of the period, written like 2026-01-31.`;
  return from > to ? `The period starts on ${from}, after its end on ${to}. Swap them.` : undefined;
}

/** Holds for dates, timestamps and ISO text alike. The days may be placeholders. */
export function inPeriod(column: string, { from, to }: Period): string {
  const end = isDay(to)
    ? `DATE '${new Date(Date.parse(to) + 86_400_000).toISOString().slice(0, 10)}'`
    : `date_add(DATE '${to}', 1)`;
  return `${quoteName(column)} >= DATE '${from}' AND ${quoteName(column)} < ${end}`;
}

/** Why the step cannot be reprocessed safely, if it cannot. */
export function reprocessRefusal(step: LoadedStep): string | undefined {
  if (step.job) return jobRefusal(step.job.job, step.periodColumn !== undefined);
  if (isKeyed(step.mode)) {
    const isNarrowed = step.periodColumn !== undefined || USES_INTERVAL.test(asText(step.values.query));
    const fault = keyedFault(step.values, step.mode, isNarrowed);
    return fault && `It ${fault}`;
  }
  // What else a notebook's Python reads is judged as it runs.
  if (step.reads.includes(step.table ?? '')) return `It ${OWN_TABLE}`;
  if (step.periodColumn) return undefined;
  const cells = step.notebook?.cells;
  const remedy = 'Give the step a "period_column".';
  if (cells?.every(({ language }) => language === 'python')) {
    return `Its notebook writes ${step.table} itself, so it could double or erase rows. ${remedy}`;
  }
  if (step.mode === 'append') return `It appends to ${step.table}, so the period’s rows would be doubled. ${remedy}`;
  const usesInterval = USES_INTERVAL.test(cells?.map(({ source }) => source).join('\n') ?? asText(step.values.query));
  return usesInterval ? `It would replace all of ${step.table} with the period’s rows. ${remedy}` : undefined;
}

/** Each step replaces the whole period, so of two that add to one table, the later would erase the other's rows. */
export function sharedPeriodRefusal(
  steps: readonly LoadedStep[],
  isRun: (step: LoadedStep) => boolean = () => true,
): string | undefined {
  for (const step of steps.filter((each) => each.periodColumn && isRun(each))) {
    for (const table of appendedBy(step)) {
      const other = steps.find((each) => each !== step && appendedBy(each).includes(table));
      if (!other) continue;
      const remedy = 'Let them merge, or overwrite with a "replace_where" that tells their rows apart.';
      return `${step.id} and ${other.id} both append to ${table}, so to reprocess one would erase the other’s rows. ${remedy}`;
    }
  }
  return undefined;
}

function appendedBy({ job, table, mode }: LoadedStep): string[] {
  if (!job) return table && mode === 'append' ? [table] : [];
  const writers = job.job.nodes.filter(({ type, values }) => type === 'destination' && modeOf(values) === 'append');
  return writers.map((node) => tableOf(node) ?? '').filter(Boolean);
}

/** `isNarrowed` says that only the period's rows reach the merge or the history. */
function keyedFault(values: JsonObject, mode: string, isNarrowed: boolean): string | undefined {
  if (accumulates(values, mode))
    return 'has "merge_actions", which could count the period’s rows twice. Reprocess the other layers alone.';
  if (!isNarrowed || !isSnapshot(values, mode)) return undefined;
  return 'has "delete_missing", and would delete every row outside the period. Give it the whole snapshot, with no "period_column" or interval.';
}

const replacesByCondition = ({ type, values }: JobNode): boolean =>
  type === 'destination' && isSparkTable(formatOf(asText(values.format)));

function jobRefusal(job: Job, hasPeriodColumn: boolean): string | undefined {
  const usesInterval = USES_INTERVAL.test(JSON.stringify(job.nodes.map(({ values }) => values)));
  const isAlsoRead = alsoReadBy(job);
  for (const node of job.nodes.filter(({ type }) => WRITER_TYPES.includes(type) && type !== 'report')) {
    const mode = modeOf(node.values);
    const fault = isKeyed(mode) && keyedFault(node.values, mode, hasPeriodColumn || usesInterval);
    if (fault) return `"${node.id}" ${fault}`;
    if (isAlsoRead(node) && !isKeyed(mode)) return `"${node.id}" ${OWN_TABLE}`;
    if (hasPeriodColumn && replacesByCondition(node)) continue;
    const remedy = replacesByCondition(node)
      ? 'Give the step a "period_column".'
      : node.type === 'destination'
        ? 'Write it as Delta or Iceberg, and give the step a "period_column".'
        : 'Let it merge, or overwrite with the interval in its "replace_where".';
    if (mode === 'append') return `"${node.id}" appends, so the period’s rows would be doubled. ${remedy}`;
    const isScoped = USES_INTERVAL.test(asText(node.values.replace_where) + asText(node.values.path));
    if (mode === 'overwrite' && usesInterval && !isScoped) {
      return `"${node.id}" would be overwritten with the period’s rows alone. ${remedy}`;
    }
  }
  return undefined;
}

/** The job with each table destination limited to the period. A merge stays one, since a key may have left the period. */
export function limitedToPeriod(job: Job, condition: string): Job {
  const ids = new Set(job.nodes.map(({ id }) => id));
  const nodes = job.nodes.flatMap((node) => {
    if (!replacesByCondition(node)) return [node];
    const id = freshId(`${node.id}_period`, ids);
    ids.add(id);
    const filter = readNode({ id, type: 'filter', input: node.input, condition }, node.index);
    const own = isBlank(node.values.replace_where) ? '' : `(${asText(node.values.replace_where)}\n) AND `;
    const replaces = ['append', 'overwrite'].includes(modeOf(node.values)) && {
      mode: 'overwrite',
      replace_where: own + condition,
    };
    return [filter, readNode({ ...node.values, input: id, ...replaces }, node.index)];
  });
  return { ...job, nodes };
}
