import { LAYERS } from './fields';
import { writesTable, writtenId, type LoadedStep } from './load-step';
import type { Step } from './pipeline';

export const layerRank = (step: Step): number => LAYERS.indexOf(step.layer);

/** Layer by layer and in file order, but each step behind those of its layer that it is `after`. */
export function runOrder<S extends Step>(steps: readonly S[]): { order: S[]; cyclic: S[] } {
  const order: S[] = [];
  let waiting = steps.toSorted((first, second) => layerRank(first) - layerRank(second));
  const cyclic: S[] = [];
  const holdsUp = (step: S): S | undefined =>
    waiting.find(({ id, layer }) => layer === step.layer && step.after.includes(id));
  for (let [first] = waiting; first; [first] = waiting) {
    const { layer } = first;
    let next = waiting.find((step) => step.layer === layer && !holdsUp(step));
    if (!next) {
      // Following what holds each up must come round to a step on the cycle.
      const seen = new Set<S>();
      for (next = first; !seen.has(next); next = holdsUp(next) ?? next) seen.add(next);
      cyclic.push(next);
    }
    order.push(next);
    waiting = waiting.filter((step) => step !== next);
  }
  return { order, cyclic };
}

/** Whether a step may need what an earlier one makes, or change what that one reads. In doubt it does. */
export function dependsOn(step: LoadedStep, earlier: LoadedStep): boolean {
  if (step.after.includes(writtenId(earlier))) return true;
  // Maintenance changes no row.
  if (earlier.maintains) return false;
  // The sets of one step do the same to different rows, so only a table that one reads ties it to another.
  if (step.instanceOf && step.instanceOf.step === earlier.instanceOf?.step)
    return step.reads.some((table) => writesTable(earlier, table));
  const isMaintained = (table: string): boolean => !!step.maintains?.includes(table.replace(/\..*/, ''));
  return (
    (step.maintains !== undefined && (earlier.isOpaque || earlier.writes.some(({ table }) => isMaintained(table)))) ||
    step.isOpaque ||
    (earlier.isOpaque && step.reads.length > 0) ||
    (step.readsElsewhere && earlier.writesElsewhere) ||
    earlier.reads.some((table) => writesTable(step, table)) ||
    earlier.writes.some(({ table }) => step.reads.includes(table) || writesTable(step, table))
  );
}
