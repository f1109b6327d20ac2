/** The record of what a run's attempts have written. An entry is made before its write, so that a kill hides none. */
import type { JournalEntry, StepOutput, StepRecord } from '../../run/record';
import { warehouseTable } from '../model/pipeline';
import { WHOLE } from './provenance';
import { isInDoubt } from './write-once';

export function entriesOf(step: StepRecord, outputs: readonly StepOutput[]): JournalEntry[] {
  const { id, layer = '', commitTag = '' } = step;
  return outputs.flatMap((output) => {
    const writer = output.node || id;
    const certain = step.written.some(({ node }) => node === writer);
    // A notebook reports its commits only as it ends.
    const isPossible =
      isInDoubt(step) || step.partlyWritten === writer || (output.undoable && step.sparkVersion !== null);
    return certain || isPossible ? [{ ...output, step: id, layer, commitTag, certain, outdated: false }] : [];
  });
}

export function overwrites(output: StepOutput, earlier: StepOutput): boolean {
  const { place, replaces } = output;
  return place === earlier.place && replaces !== null && (replaces === WHOLE || replaces === earlier.replaces);
}

/** The entries whose rows may still be there. What a notebook overwrote comes back when it is undone. */
export function liveEntries(journal: readonly JournalEntry[]): JournalEntry[] {
  const erases = (later: JournalEntry, entry: JournalEntry): boolean =>
    later.certain &&
    (later.undoable ? entry.undoable && later.commitTag === entry.commitTag : overwrites(later, entry));
  return journal.filter((entry, index) => !journal.slice(index + 1).some((later) => erases(later, entry)));
}

export const placeText = ({ place, node }: StepOutput): string => warehouseTable(place) ?? `"${node}"`;

/** The places whose last write the pipeline no longer makes. */
export function leftovers(journal: readonly JournalEntry[]): string[] {
  const last = new Map(journal.map((entry) => [entry.place, entry]));
  // A later batch lies beside an earlier one.
  const staying = [...last.values(), ...liveEntries(journal).filter(({ guarded }) => guarded)];
  return [...new Set(staying.filter(({ outdated, certain }) => outdated && certain).map(placeText))];
}

/** The places to which a new run would add its rows a second time. */
export function addedTo(journal: readonly JournalEntry[]): string[] {
  return [...new Set(journal.filter(({ replaces, guarded }) => replaces === null && !guarded).map(placeText))];
}
