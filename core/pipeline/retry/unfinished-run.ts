/** Which of a pipeline's runs a retry goes on with. */
import type { RunRecord, StepRecord } from '../../run/record';
import { LAYERS } from '../model/fields';

/** A step that did not start is skipped too, but never met Spark. */
export const hasRun = ({ status, sparkVersion }: StepRecord): boolean => status !== 'skipped' || sparkVersion !== null;

export const isFinished = (step: StepRecord): boolean =>
  step.status === 'succeeded' || (step.status === 'skipped' && hasRun(step));

const layersOf = ({ layers }: RunRecord): readonly string[] => layers ?? LAYERS;

/** An ordinary run, a full refresh, or the reprocess of one period. */
const purposeOf = ({ params, fullRefresh }: RunRecord): string =>
  JSON.stringify([params.run_interval_start, params.run_interval_end, fullRefresh === true]);

const lastBegunAt = ({ retriedAt, startedAt }: RunRecord): string => retriedAt ?? startedAt;

/**
 * The latest run that is neither finished nor replaced by a later one. A run of one layer that came after it takes the
 * place of that layer's steps, so that its `steps` are in the order in which they last ran.
 */
export function unfinishedRun(history: readonly RunRecord[]): RunRecord | undefined {
  // A run that was refused has no steps and changed nothing.
  const runs = history.filter(({ steps }) => steps.length > 0);
  let open: RunRecord[] = [];
  for (const run of runs.sort((a, b) => lastBegunAt(a).localeCompare(lastBegunAt(b)))) {
    const covers = (wider: RunRecord, other: RunRecord): boolean =>
      layersOf(other).every((layer) => layersOf(wider).includes(layer));
    open = open
      .filter((earlier) => earlier.journal && purposeOf(earlier) === purposeOf(run) && !covers(run, earlier))
      .map((earlier) => followedBy(earlier, run))
      .filter(({ steps, layers }) => steps.some((step) => layers?.includes(step.layer ?? '') && !isFinished(step)));
    if (run.status !== 'succeeded' && !open.some((earlier) => covers(earlier, run))) open.push(run);
  }
  return open.at(-1);
}

function followedBy(run: RunRecord, later: RunRecord): RunRecord {
  const isOfOtherLayer = ({ layer = '' }: { layer?: string }): boolean => !layersOf(later).includes(layer);
  const kept = run.steps.filter((step) => isOfOtherLayer(step) && !later.steps.some(({ id }) => id === step.id));
  const typedBefore = run.typedParams?.filter((name) => !Object.hasOwn(later.params, name));
  return {
    ...run,
    params: { ...run.params, ...later.params },
    typedParams: [...(typedBefore ?? []), ...(later.typedParams ?? [])],
    // The later run's own record has its charges.
    steps: [...kept, ...later.steps.map((step) => ({ ...step, cost: null }))],
    journal: [...(run.journal ?? []).filter(isOfOtherLayer), ...(later.journal ?? [])],
  };
}
