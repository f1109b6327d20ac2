import type { ColumnAnalysis, FileColumns, WrittenTable, WrittenTables } from '../analysis/columns/model';
import type { Break, JobFacts } from '../analysis/columns/project-facts';
import type { Job } from '../model/job';
import type { Layer } from '../pipeline/model/fields';
import type { PipelineFacts } from '../pipeline/model/lint-context';
import { queryJob } from '../pipeline/model/step-query';
import { counted } from '../run/wording';
import type { JsonObject } from '../syntax/json';
import { breaksIn } from './breaks';
import { Links, placesOf, type Use } from './links';
import { analyseUnit, missesOf, type Miss } from './misses';
import { outputsOf, sourcesOf, type Output } from './outputs';
import { fileKey, homesOf, type Home, type Place } from './places';
import { folderOf, namedTable, type ProjectFile, type Unit } from './units';
import { asRead, storedTable } from './written-table';

/** The most jobs and pipelines that are indexed, and the most nodes in all of them. */
export const MAX_INDEXED_FILES = 5_000;
export const MAX_INDEXED_NODES = 100_000;

/** What remains of a unit's analysis, which is too large to keep. */
export interface Summary {
  unit: Unit;
  /** The tables that it read, as text. */
  inputs: string;
  outputs: ReadonlyMap<string, Output>;
  /** The columns of each source node. */
  sources: ReadonlyMap<string, FileColumns>;
  misses: readonly Miss[];
  /** For each node that writes, the tables whose every column would reach it. */
  passedOn?: ReadonlyMap<string, string[]>;
}

interface Reader {
  id: string;
  folder: string;
  job: Job;
  homes: readonly Home[];
  layer?: Layer;
}

/** No column has this name. */
const TRACER = '\0';

/**
 * The jobs and pipelines of a project, and the columns that flow between them. `set` and `delete` only take note, and
 * `settle` does the work, in pieces. Until then, every answer is that of the last state.
 */
export class ProjectIndex {
  links = new Links([]);
  /** The files that were left out, past the limits. */
  readonly omitted = new Set<string>();
  private readonly files = new Map<string, ProjectFile & { names: string }>();
  private readonly units = new Map<string, Unit>();
  private readonly summaries = new Map<string, Summary>();
  private readonly stored = new Map<string, WrittenTable>();
  private readonly pending = new Set<string>();
  /** The units that miss a column. */
  private readonly missing = new Set<string>();
  private breaks = new Map<string, Break[]>();
  private nodeCount = 0;
  private areLinksStale = false;

  get size(): number {
    return this.files.size;
  }

  get isSettled(): boolean {
    return !this.areLinksStale && this.pending.size === 0;
  }

  set(file: string, loaded: ProjectFile): void {
    const before = this.files.get(fileKey(file));
    const wasPartial = this.omitted.size > 0;
    this.forget(file);
    const nodes = nodesIn(loaded);
    if (this.files.size >= MAX_INDEXED_FILES || this.nodeCount + nodes > MAX_INDEXED_NODES) {
      this.omitted.add(file);
      this.areLinksStale ||= before !== undefined || !wasPartial;
      return;
    }
    const names = JSON.stringify([
      loaded.jobSteps,
      loaded.units.map(({ id, step, job, reads, writes }) => [id, step, job.params, reads, writes]),
    ]);
    this.areLinksStale ||= names !== before?.names;
    this.files.set(fileKey(file), { ...loaded, names });
    this.nodeCount += nodes;
    for (const unit of loaded.units) {
      this.units.set(unit.id, unit);
      this.pending.add(unit.id);
    }
  }

  delete(file: string): void {
    this.areLinksStale ||= this.files.has(fileKey(file)) || this.omitted.has(file);
    this.forget(file);
  }

  /** Pauses after each unit, and then yields the files whose problems may have changed. */
  *settle(): Generator<string[]> {
    while (!this.isSettled) {
      if (this.areLinksStale) this.relink();
      for (const id of this.links.order) {
        if (this.areLinksStale) break;
        if (this.pending.delete(id)) yield this.update(id);
      }
      if (this.isSettled) yield this.updateBreaks();
    }
  }

  /** Settles it in one piece. */
  settled(): this {
    for (const work = this.settle(); !work.next().done;);
    return this;
  }

  /** What to tell the user, if files were left out. */
  get partialNotice(): string | undefined {
    if (this.omitted.size === 0) return undefined;
    const [files, nodes] = [MAX_INDEXED_FILES, MAX_INDEXED_NODES].map((limit) => limit.toLocaleString('en'));
    return (
      `This project is indexed in part: it has more than ${files} jobs and pipelines, or ${nodes} nodes. ` +
      `Lineage leaves out ${counted(this.omitted.size, 'file')}, a column that a table lacks is only a warning, ` +
      'and no column is renamed across files. Work on a smaller folder to have all of it.'
    );
  }

  has = (file: string): boolean => this.files.has(fileKey(file));
  unit = (id: string): Unit | undefined => this.units.get(id);
  summaryOf = (id: string): Summary | undefined => this.summaries.get(id);
  unitsOf = (file: string): readonly Unit[] => this.files.get(fileKey(file))?.units ?? [];
  analyse = (unit: Unit): ColumnAnalysis => analyseUnit(unit, this.tablesOf(unit));

  /** What a table holds, if the project writes it. */
  table(key: string): WrittenTable | undefined {
    const { place, writers = [] } = this.links.tables.get(key) ?? {};
    if (!place || writers.length === 0) return undefined;
    const table = this.stored.get(key) ?? this.combine(place, writers);
    this.stored.set(key, table);
    return table;
  }

  factsOfJob(file: string): JobFacts {
    const id = fileKey(file);
    return {
      tablesOf: (job) => this.tablesFor({ id, folder: folderOf(file), job, homes: this.links.homesOfJob(id) }),
      breaks: this.breaks.get(id) ?? [],
    };
  }

  factsOfPipeline(file: string): PipelineFacts {
    const folder = folderOf(file);
    return {
      tablesOf: (pipeline, step) =>
        this.tablesFor({
          id: `${fileKey(file)}#${step.id}`,
          folder,
          job: queryJob(step),
          homes: homesOf(pipeline, step, folder),
          layer: step.layer,
        }),
      breaks: this.unitsOf(file).flatMap(({ id }) => this.breaks.get(id) ?? []),
      errorsOfJob: (job) => this.summaries.get(fileKey(job, folder))?.misses.filter(({ certain }) => certain) ?? [],
    };
  }

  /** The keys of the tables that a write would pass any new column of. */
  tablesPassedOn({ unit: id, node }: Use): string[] {
    const summary = this.summaries.get(id);
    if (!summary) return [];
    if (!summary.passedOn) {
      const read = new Set(this.links.readsOf(id).map(({ place }) => place.key));
      const tracers = [...read].map((table) => ({ table, column: TRACER + table }));
      const { nodes } = analyseUnit(summary.unit, this.tablesOf(summary.unit), tracers);
      summary.passedOn = new Map(
        [...nodes]
          .filter(([{ id: own }]) => summary.outputs.has(own))
          .map(([{ id: own }, { output }]) => [
            own,
            output.columns.flatMap(({ name }) => (name.startsWith(TRACER) ? [name.slice(1)] : [])),
          ]),
      );
    }
    return summary.passedOn.get(node) ?? [];
  }

  /** An index of the same files, to try changes in. */
  copy(): ProjectIndex {
    const copy = new ProjectIndex();
    Object.assign(copy, { links: this.links, nodeCount: this.nodeCount, areLinksStale: this.areLinksStale });
    for (const [key, file] of this.files) copy.files.set(key, file);
    for (const [id, unit] of this.units) copy.units.set(id, unit);
    for (const [id, summary] of this.summaries) copy.summaries.set(id, summary);
    for (const id of this.pending) copy.pending.add(id);
    for (const file of this.omitted) copy.omitted.add(file);
    return copy;
  }

  private forget(file: string): void {
    const loaded = this.files.get(fileKey(file));
    this.omitted.delete(file);
    if (!loaded) return;
    this.files.delete(fileKey(file));
    this.nodeCount -= nodesIn(loaded);
    for (const { id } of loaded.units) this.units.delete(id);
  }

  private relink(): void {
    // In an order of their own, so that no answer depends on which file was edited last.
    const files = [...this.files].sort(([first], [second]) => (first < second ? -1 : 1));
    this.links = new Links(files.map(([, file]) => file));
    this.areLinksStale = false;
    this.stored.clear();
    this.pending.clear();
    for (const id of this.units.keys()) this.pending.add(id);
    for (const id of [...this.summaries.keys()].filter((known) => !this.units.has(known))) {
      this.summaries.delete(id);
      this.missing.delete(id);
    }
  }

  private update(id: string): string[] {
    const unit = this.units.get(id);
    if (!unit) return [];
    const before = this.summaries.get(id);
    const reader = this.readerOf(unit);
    const read = unit.reads.flatMap(({ values, isHidden }) => (isHidden ? [] : (this.tableFor(reader, values) ?? [])));
    const inputs = JSON.stringify(read);
    if (before?.unit === unit && before.inputs === inputs) return [];

    const tables = this.tablesFor(reader);
    const analysis = analyseUnit(unit, tables);
    const summary = {
      unit,
      inputs,
      outputs: outputsOf(unit, analysis),
      sources: sourcesOf(analysis),
      misses: missesOf(unit, tables, analysis),
    };
    this.summaries.set(id, summary);
    if (summary.misses.length > 0) this.missing.add(id);
    else this.missing.delete(id);
    if (differ([...summary.outputs], [...(before?.outputs ?? [])])) {
      for (const { place } of this.links.writesOf(id)) {
        this.stored.delete(place.key);
        for (const other of this.links.readersOf(place.key))
          if (!this.links.inOneCycle(other.unit, id)) this.pending.add(other.unit);
      }
    }
    const pipelines = differ(summary.misses, before?.misses ?? []) ? this.links.stepsRunning(id) : [];
    return [...(inputs === (before?.inputs ?? '[]') ? [] : [unit.file]), ...pipelines.map(({ file }) => file)];
  }

  private updateBreaks(): string[] {
    const before = this.breaks;
    this.breaks = breaksIn(this, [...this.missing].sort());
    return [...before.keys(), ...this.breaks.keys()]
      .filter((id) => differ(before.get(id), this.breaks.get(id)))
      .flatMap((id) => this.units.get(id)?.file ?? []);
  }

  private readerOf({ id, folder, job, step }: Unit): Reader {
    return { id, folder, job, homes: step?.homes ?? this.links.homesOfJob(id), layer: step?.layer };
  }

  private tablesOf = (unit: Unit): WrittenTables => this.tablesFor(this.readerOf(unit));

  private tablesFor(reader: Reader): WrittenTables {
    return {
      readBy: ({ values }) => this.tableFor(reader, values),
      named: (parts) => this.tableFor(reader, namedTable(parts, reader.layer)),
    };
  }

  private tableFor({ id, folder, job, homes }: Reader, values: JsonObject): WrittenTable | undefined {
    const places = placesOf(values, folder, job, homes);
    const place = places.find(({ key }) => this.links.writersOf(key).length > 0);
    if (!place) return undefined;
    const writers = this.links.writersOf(place.key);
    const isCircular = ({ unit }: Use): boolean => this.links.inOneCycle(unit, id);
    const stored = writers.some(isCircular) ? this.combine(place, writers, isCircular) : this.table(place.key);
    const table = stored && asRead(stored, writers, values);
    return (
      table && (places.length === 1 && place.isExact ? table : { ...table, complete: false, mergeKeys: undefined })
    );
  }

  private combine(place: Place, writers: readonly Use[], isCircular?: (use: Use) => boolean): WrittenTable {
    const writes = writers.map((use) => ({
      use,
      output: isCircular?.(use) ? undefined : this.summaries.get(use.unit)?.outputs.get(use.node),
    }));
    const table = storedTable(place, writes);
    if (this.links.mayBeWrittenUnseen(place)) return { ...table, complete: false, mergeKeys: undefined };
    // A file that was left out may write it too.
    return this.omitted.size > 0 ? { ...table, stale: true, mayHoldMore: true } : table;
  }
}

const nodesIn = ({ units }: ProjectFile): number => units.reduce((sum, { job }) => sum + job.nodes.length, 0);

const differ = (first: unknown, second: unknown): boolean => JSON.stringify(first) !== JSON.stringify(second);
