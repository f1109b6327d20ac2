/** Which jobs and steps write each table, and which read it. */
import type { Job } from '../model/job';
import type { JsonObject } from '../syntax/json';
import { patternOf, placeOf, type Home, type Place } from './places';
import type { Access, ProjectFile, StepFacts } from './units';

/** An access of the unit with that id, and where it leads. */
export interface Use extends Access {
  unit: string;
  place: Place;
}

export interface LinkedTable {
  place: Place;
  writers: Use[];
  readers: Use[];
}

/** It holds no unit but by its id, so it stays true until a file names other tables. */
export class Links {
  /** By key. */
  readonly tables = new Map<string, LinkedTable>();
  /** The ids of the units, each after those that write what it reads. */
  readonly order: string[];
  private readonly steps = new Map<string, StepFacts[]>();
  private readonly uses = new Map<string, { reads: Use[]; writes: Use[] }>();
  private readonly components: Map<string, string>;
  private readonly patterns: { key: string; pattern: RegExp }[] = [];

  constructor(files: readonly ProjectFile[]) {
    for (const step of files.flatMap(({ jobSteps }) => jobSteps))
      this.steps.set(step.job, [...this.stepsRunning(step.job), step]);
    for (const { id, step, folder, job, reads, writes } of files.flatMap(({ units }) => units)) {
      const homes = step?.homes ?? this.homesOfJob(id);
      const placed = (access: Access): Use[] =>
        placesOf(access.values, folder, job, homes).map((place) => ({ ...access, unit: id, place }));
      const uses = { reads: reads.flatMap(placed), writes: writes.flatMap(placed) };
      this.uses.set(id, uses);
      for (const use of uses.writes) this.tableAt(use.place).writers.push(use);
      for (const use of uses.reads) this.tableAt(use.place).readers.push(use);
    }
    for (const { place, writers } of this.tables.values()) {
      const pattern = writers.length > 0 ? patternOf(place) : undefined;
      if (pattern) this.patterns.push({ key: place.key, pattern });
    }
    const sorted = postOrder([...this.uses.keys()], (vertex) => this.neighbours(vertex, 'upstream'));
    this.order = sorted.filter((vertex) => this.uses.has(vertex));
    // Kosaraju's algorithm: walked the other way, in the reverse order, each vertex reaches only its own cycle.
    this.components = new Map();
    const seen = new Set<string>();
    for (const root of sorted.toReversed()) {
      for (const vertex of postOrder([root], (from) => this.neighbours(from, 'downstream'), seen))
        this.components.set(vertex, root);
    }
  }

  stepsRunning = (job: string): readonly StepFacts[] => this.steps.get(job) ?? [];
  homesOfJob = (job: string): Home[] => this.stepsRunning(job).flatMap(({ homes }) => homes);
  readsOf = (unit: string): readonly Use[] => this.uses.get(unit)?.reads ?? [];
  writesOf = (unit: string): readonly Use[] => this.uses.get(unit)?.writes ?? [];
  readersOf = (table: string): readonly Use[] => this.tables.get(table)?.readers ?? [];
  writersOf = (table: string): readonly Use[] => this.tables.get(table)?.writers ?? [];

  /** Whether each feeds the other, or they are one. */
  inOneCycle(first: string, second: string): boolean {
    return first === second || this.components.get(first) === this.components.get(second);
  }

  /** Whether some writer's parameters could lead it there too. */
  mayBeWrittenUnseen({ key, location }: Place): boolean {
    return this.patterns.some((other) => other.key !== key && other.pattern.test(location));
  }

  private tableAt(place: Place): LinkedTable {
    const table = this.tables.get(place.key) ?? { place, writers: [], readers: [] };
    if (place.lies === 'warehouse') table.place = place;
    this.tables.set(place.key, table);
    return table;
  }

  /** A vertex is a unit's id or a table's key. No columns flow through a hidden read. */
  private neighbours(vertex: string, way: 'upstream' | 'downstream'): string[] {
    const followed = (uses: readonly Use[]): Use[] => uses.filter(({ isHidden }) => !isHidden);
    const [tables, units] =
      way === 'upstream'
        ? [followed(this.readsOf(vertex)), this.writersOf(vertex)]
        : [this.writesOf(vertex), followed(this.readersOf(vertex))];
    return [...tables.map(({ place }) => place.key), ...units.map(({ unit }) => unit)];
  }
}

/** A job that several steps run may mean another place in each. */
export function placesOf(values: JsonObject, folder: string, { params }: Job, homes: readonly Home[]): Place[] {
  const places = (homes.length > 0 ? homes : [undefined]).flatMap(
    (home) => placeOf(values, { folder, params, home }) ?? [],
  );
  return [...new Map(places.map((place) => [place.key, place])).values()];
}

/** With a stack of its own, since a long chain would overflow the call stack. */
function postOrder(roots: string[], next: (vertex: string) => string[], seen = new Set<string>()): string[] {
  const order: string[] = [];
  const stack = roots.map((vertex) => ({ vertex, ready: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.ready) order.push(top.vertex);
    if (seen.has(top.vertex)) continue;
    seen.add(top.vertex);
    stack.push({ vertex: top.vertex, ready: true });
    for (const vertex of next(top.vertex)) stack.push({ vertex, ready: false });
  }
  return order;
}
