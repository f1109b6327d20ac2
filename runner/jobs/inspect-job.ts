import type { Json } from '../../core/syntax/json';
import { call, type Python } from '../../core/syntax/python';
import type { LoadUse } from '../../core/codegen/loads';
import type { Inspection } from '../../core/codegen/script';
import { nodePython } from '../../core/metamodel/node-writer';
import type { ColumnInfo } from '../../core/run/events';
import type { RunResult, RunUpdate } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { saveLearnedSchemas } from '../history/learned-schemas';
import type { Observer } from '../system/observer';
import { executeJob } from './execute';
import type { PreparedJob } from './prepare';

export interface Inspected {
  result: RunResult;
  /** Of the `result` events, by node. */
  values: Map<string, Json>;
  schemas: Map<string, ColumnInfo[]>;
}

export function reportSchema(node: string, frame: string): Python {
  return call('jg.report_schema', [nodePython(node), frame]);
}

/** Runs a script that looks at some nodes and writes nothing. The schemas that it reports are cached. */
export async function inspectJob(
  lease: Lease,
  job: PreparedJob,
  inspect: Inspection,
  observer: Observer,
  load?: LoadUse,
): Promise<Inspected> {
  const values = new Map<string, Json>();
  const schemas = new Map<string, ColumnInfo[]>();
  const onUpdate = (update: RunUpdate): void => {
    if (update.type === 'result') values.set(update.node, update.value);
    else if (update.type === 'schema') schemas.set(update.node, update.columns);
    else observer.onUpdate?.(update);
  };
  const result = await executeJob(lease, job, { inspect, load }, { signal: observer.signal, onUpdate });
  // A project that is read only can still be previewed.
  if (schemas.size > 0) await saveLearnedSchemas(job.file, job.job, schemas).catch(() => undefined);
  return { result, values, schemas };
}
