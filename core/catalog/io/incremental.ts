/** Sources that give only what has not been loaded yet. */
import type { FieldFault, FormatEntry } from '../../metamodel/entry';
import type { Field, Fields, Shape } from '../../metamodel/field';
import type { NodeWriter } from '../../metamodel/node-writer';
import { choiceOf, COLUMN, either, FILLED_TEXT, isBlank, missing, NUMBER } from '../../metamodel/shapes';
import { Graph } from '../../model/graph';
import type { Job, JobNode } from '../../model/job';
import { unmute } from '../../model/unmute';
import type { Load } from '../../run/load-state';
import { asObject, asText, isObject, withoutUndefined, type JsonObject } from '../../syntax/json';
import { call, literal, type Python } from '../../syntax/python';
import { listed } from '../../text/spelling';
import { formatOf } from '../formats/formats';
import { modeOf } from './destination';

const BY = {
  kind: 'choice',
  values: {
    file: 'Files that have not been loaded, whatever their names and times.',
    column: 'Rows past the highest value of a column that has been loaded.',
    version: 'What has changed in a Delta table.',
    offset: 'Kafka’s new messages.',
  },
  titles: { file: 'Files', column: 'Rows, by a column', version: 'Changes', offset: 'Messages' },
} satisfies Shape;

export type IncrementKind = keyof typeof BY.values;

const IF_CHANGED = {
  kind: 'choice',
  values: {
    fail: 'Stop the run, and name the file.',
    reload: 'Load all of it again. Meant for a merge, since an append would double its rows.',
    skip: 'Warn, and leave its changes out.',
  },
} satisfies Shape;

/** What a source by version also has, in a job that names either. */
export const CHANGE_COLUMNS = { _change_type: 'STRING', _commit_version: 'BIGINT' };

export function incrementKindsOf(format: FormatEntry | undefined): IncrementKind[] {
  if (!format) return Object.keys(BY.values) as IncrementKind[];
  if (format.format === 'kafka') return ['offset'];
  if (format.format === 'delta') return ['version', 'column'];
  return format.location === 'files' ? ['file', 'column'] : ['column'];
}

const kindOf = (increment: JsonObject): IncrementKind | undefined =>
  choiceOf(BY, increment.by) as IncrementKind | undefined;

/** Offers the kinds that the format has. The others stay readable, so that lint can say what is wrong with them. */
function incrementFields(increment: JsonObject, format: FormatEntry | undefined): Fields {
  const by = kindOf(increment);
  const offered = Object.entries(BY.values).filter(
    ([kind]) => kind === by || incrementKindsOf(format).includes(kind as IncrementKind),
  );
  return {
    by: {
      label: 'What is new',
      help: 'How new data is told from what has been loaded. Without it, every run reads all of the source.',
      shape: { ...BY, values: Object.fromEntries(offered) },
    },
    column: {
      label: 'Column',
      help: 'A number, date or time that rises with each new or changed row.',
      shape: COLUMN,
      example: 'updated_at',
      required: by === 'column',
      inactive: by !== 'column',
    },
    overlap: {
      label: 'Overlap',
      help: 'How far behind the mark to look for rows that came late: a duration, or a number. Each is still loaded once.',
      shape: either(FILLED_TEXT, NUMBER),
      example: '10 minutes',
      inactive: by !== 'column',
    },
    if_changed: {
      label: 'If a loaded file changes',
      help: 'What to do when a file no longer holds what it did when it was loaded.',
      shape: IF_CHANGED,
      default: 'fail',
      inactive: by !== 'file',
    },
  };
}

export function incrementalField(values: JsonObject): Field {
  const format = formatOf(asText(values.format));
  return {
    label: 'Only new…',
    help: 'Reads only what the destinations have not been given yet, and gives it to each exactly once.',
    shape: { kind: 'record', fields: (increment) => incrementFields(increment, format) },
  };
}

export function incrementOf({ type, values }: Pick<JobNode, 'type' | 'values'>): IncrementKind | undefined {
  return type === 'source' ? kindOf(asObject(values.incremental)) : undefined;
}

/** `by` is no required field, so that a form can turn the whole off by it. */
export function incrementFaults({ incremental, format }: JsonObject): FieldFault[] {
  if (!isObject(incremental) || !isBlank(incremental.by)) return [];
  const kinds = listed(incrementKindsOf(formatOf(asText(format))), 'or');
  return [missing(['incremental', 'by'], `"by" is missing. Say how new data is told: by ${kinds}.`)];
}

/** Such as `new files`, for a card. */
export function incrementSummary(values: JsonObject): string {
  const increment = asObject(values.incremental);
  const by = kindOf(increment);
  return by ? { file: 'new files', column: 'new rows', version: 'changes', offset: 'new messages' }[by] : '';
}

export function namesChangeColumns(job: Job): boolean {
  const names = new RegExp(Object.keys(CHANGE_COLUMNS).join('|'), 'i');
  return job.nodes.some(({ type, values }) => type !== 'note' && names.test(JSON.stringify(values)));
}

/** Each node that writes what comes of incremental sources, and so has a state, with those sources. */
export function fedDestinations(job: Job): Map<JobNode, JobNode[]> {
  const graph = new Graph(unmute(job.nodes).active);
  const fed = new Map<JobNode, JobNode[]>();
  const sources = graph.upstreamOf(graph.destinations).filter(incrementOf);
  // Invalid rows that are overwritten are only the evidence of the last run.
  const quarantines = graph.nodes.filter(
    ({ type, values }) =>
      type === 'quarantine_valid' || (type === 'quarantine_invalid' && modeOf(values) !== 'overwrite'),
  );
  for (const source of sources) {
    const reached = new Set([source]);
    for (const next of reached) graph.consumersOf(next).forEach((consumer) => reached.add(consumer));
    const writers = graph.destinations.filter((node) => reached.has(node));
    if ([...reached].some(({ type }) => type === 'rule')) writers.push(...quarantines);
    for (const writer of writers) fed.set(writer, [...(fed.get(writer) ?? []), source]);
  }
  return new Map([...fed].sort(([first], [second]) => first.index - second.index));
}

export function loadsOf(job: Job): Load[] {
  return [...fedDestinations(job)].flatMap(([{ id, values }, sources]) =>
    sources.flatMap((source) => {
      const by = incrementOf(source);
      return by ? { source: source.id, by, destination: id, path: asText(values.path), mode: modeOf(values) } : [];
    }),
  );
}

/** The incremental sources that feed a destination. */
export const loadingSources = (job: Job): JobNode[] => [...new Set([...fedDestinations(job).values()].flat())];

/** The destinations whose state a script must read to give these nodes their batch, with only what names each place. */
export function placesConsulted(job: Job, nodes: readonly JobNode[]): JobNode[] {
  const fed = [...fedDestinations(job)];
  const ids = new Set(nodes.map(({ id }) => id));
  if (!fed.some(([, sources]) => sources.some(({ id }) => ids.has(id)))) return [];
  return fed.map(([node]) => ({ ...node, values: { type: node.type, ...placeOf(node.values) } }));
}

/** A destination without its conditions, whose variables have no values before the sources are read. */
export function placeOf({ format, path, mode, merge_keys, options }: JsonObject): JsonObject {
  return withoutUndefined({ format, path, mode, merge_keys, options });
}

/** The runtime's object that tells the source's new data, if it has one. */
export function incrementPython(values: JsonObject, writer: NodeWriter): Python | undefined {
  const increment = asObject(values.incremental);
  switch (kindOf(increment)) {
    case 'file': {
      const choice = choiceOf(IF_CHANGED, increment.if_changed) ?? 'fail';
      return call('jg.ByFile', [], { if_changed: choice === 'fail' ? undefined : literal(choice) });
    }
    case 'column':
      return call('jg.ByColumn', [literal(increment.column)], {
        overlap: isBlank(increment.overlap) ? undefined : writer.value(increment.overlap ?? null),
      });
    case 'version':
      return call('jg.ByVersion', [], { change_columns: writer.namesChangeColumns() ? 'True' : undefined });
    case 'offset':
      return call('jg.ByOffset', []);
    default:
      return undefined;
  }
}
