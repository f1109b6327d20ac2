/** Opens `build` for a job with incremental sources, which must know their destinations' state before they read. */
import { targetPython } from '../catalog/io/destination';
import { fedDestinations, loadingSources, placeOf } from '../catalog/io/incremental';
import type { ValueWriter } from '../metamodel/node-writer';
import type { Job } from '../model/job';
import type { StateEdit } from '../run/load-state';
import { call, list, literal, quote, type Python } from '../syntax/python';
import type { Inspection } from './script';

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
    call('jg.Feed', [
      literal(sources.map(({ id }) => id)),
      targetPython(placeOf(node.values), { ...values, id: quote(node.id) }),
    ]),
  );
  const { set, clear, resolve, source } = (use?.purpose === 'state' && use.edit) || {};
  const isEdited = (set ?? clear ?? resolve) !== undefined;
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
    edit: isEdited ? edit : undefined,
  });
}

/** For a script that tells the state of a job's loads, after any edit. */
export function stateOptions(job: Job, edit: StateEdit | undefined): { inspect: Inspection; load: LoadUse } {
  const nodes = loadingSources(job).map(({ id }) => id);
  return { inspect: { nodes, statement: () => 'pass' }, load: { purpose: 'state', edit } };
}
