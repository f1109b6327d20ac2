/** Opens `build` for a job with incremental sources, which must know their destinations' state before they read. */
import { targetPython } from '../catalog/io/destination';
import { fedDestinations } from '../catalog/io/incremental';
import type { ValueWriter } from '../metamodel/node-writer';
import type { Job, JobNode } from '../model/job';
import { call, list, literal, quote, type Python } from '../syntax/python';

/** At most one of `set`, `clear` and `resolve`. Without `source` it applies to every incremental source. */
export interface StateEdit {
  /** A mark, a version, Kafka's offsets as JSON, `now` or `start`. */
  set?: string;
  clear?: true;
  /** Whether a doubtful batch reached its destination. */
  resolve?: 'written' | 'unwritten';
  source?: string;
}

/** What a script that is no ordinary run does with the state. Only an edit changes it. */
export type LoadUse =
  /** Reads the next batch. */
  | { purpose: 'preview' }
  /** Reads again what has been loaded. */
  | { purpose: 'reprocess' }
  /** Reads no rows, and tells the state. Its script must inspect every incremental source. */
  | { purpose: 'state'; edit?: StateEdit };

export function openLoadsPython(job: Job, values: ValueWriter, use: LoadUse | undefined): Python | undefined {
  const fed = fedDestinations(job);
  if (fed.size === 0) return undefined;
  const feeds = [...fed].map(([node, sources]) =>
    call('jg.Feed', [literal(sources.map(({ id }) => id)), placePython(node, values)]),
  );
  const { set, clear, resolve, source } = (use?.purpose === 'state' && use.edit) || {};
  const edit = call('jg.StateEdit', [], {
    value: set === undefined ? undefined : literal(set),
    clear: clear && 'True',
    was_written: resolve && literal(resolve === 'written'),
    source: source && literal(source),
  });
  const ids = new Set([...fed.keys()].map(({ id }) => id));
  const hasOthers = job.nodes.some(({ type, muted, id }) => type === 'destination' && !muted && !ids.has(id));
  return call('jg.open_loads', ['run', list(feeds)], {
    state: job.state ? values.destinationPath(job.state) : undefined,
    has_other_destinations: hasOthers ? 'True' : undefined,
    purpose: use && literal(use.purpose),
    edit: use?.purpose === 'state' && use.edit ? edit : undefined,
  });
}

/** A destination without its conditions, whose variables have no values yet. */
function placePython({ id, values }: JobNode, writer: ValueWriter): Python {
  const { format, path, mode, merge_keys, options } = values;
  return targetPython({ format, path, mode, merge_keys, options }, { ...writer, id: quote(id) });
}
