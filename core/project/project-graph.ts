/** The project's tables, and the jobs and steps between them, as plain data. */
import { asText } from '../syntax/json';
import { typeText, type StructField } from '../syntax/sql/data-type';
import type { Layer } from '../pipeline/model/fields';
import type { LinkedTable, Use } from './links';
import type { ProjectIndex } from './project-index';
import { baseName, type Unit } from './units';

/** A node of a job, or a step of a pipeline. `file` is its path on the disk. */
export interface NodeRef {
  file: string;
  node: string;
}

export interface GraphTable {
  key: string;
  /** As the project spells it. Two tables may share it. */
  name: string;
  format: string;
  columns: { name: string; type: string }[];
  /** False where there may be more columns. */
  complete: boolean;
  /** Why, as a sentence. */
  trailEnd?: string;
  /** A table with none is one of the project's sources. */
  writers: NodeRef[];
  readers: NodeRef[];
}

export interface GraphUnit {
  id: string;
  kind: Unit['kind'];
  name: string;
  /** The job's file, or the pipeline of a SQL or notebook step. */
  file: string;
  /** The steps that run a job; or a SQL or notebook step itself. */
  steps: (NodeRef & { layer: Layer })[];
  /** Keys of tables. */
  reads: string[];
  writes: string[];
}

export interface ProjectGraph {
  tables: GraphTable[];
  /** Each after those that write what it reads, but for cycles. */
  units: GraphUnit[];
  /** How many files were left out, past the index's limits. */
  omitted: number;
}

export function projectGraph(index: ProjectIndex): ProjectGraph {
  const { links } = index;
  const keysOf = (uses: readonly Use[]): string[] => [...new Set(uses.map(({ place }) => place.key))];
  const units = links.order
    .flatMap((id) => index.unit(id) ?? [])
    .map(({ id, kind, file, job, step }): GraphUnit => ({
      id,
      kind,
      name: step?.id ?? (job.name || baseName(file)),
      file,
      steps: (step ? [step] : links.stepsRunning(id)).map((own) => ({
        file: own.file,
        node: own.id,
        layer: own.layer,
      })),
      reads: keysOf(links.readsOf(id)),
      writes: keysOf(links.writesOf(id)),
    }));
  const tables = [...links.tables.values()].map((table) => graphTable(index, table));
  return { tables, units, omitted: index.omitted.size };
}

export function graphTable(index: ProjectIndex, { place, writers, readers }: LinkedTable): GraphTable {
  const written = index.table(place.key);
  const read = readers.flatMap(({ unit, node }) => index.summaryOf(unit)?.sources.get(node) ?? []);
  const fields = written?.fields ?? distinct(read.flatMap((source) => source.fields));
  const refs = (uses: Use[]): NodeRef[] => uses.map(({ unit, node }) => ({ file: index.unit(unit)?.file ?? '', node }));
  return {
    key: place.key,
    name: place.name,
    format: place.lies === 'warehouse' ? 'delta' : asText([...writers, ...readers][0]?.values.format).toLowerCase(),
    columns: fields.map(({ name, type }) => ({ name, type: typeText(type) })),
    complete: written?.complete ?? read.some(({ complete }) => complete),
    trailEnd: written?.trailEnd,
    writers: refs(writers),
    readers: refs(readers),
  };
}

function distinct(fields: StructField[]): StructField[] {
  return [...new Map(fields.map((field) => [field.name.toLowerCase(), field])).values()];
}
