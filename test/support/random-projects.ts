/** Seeded pipelines of jobs and queries, with a model of their columns that owes nothing to lint. */
import fc from 'fast-check';
import type { JsonObject } from '../../core/syntax/json';
import { chain } from './projects';

/** One change of a stage, as a job's transform and as a query over the view `t`. All columns hold whole numbers. */
interface Operation {
  node: JsonObject;
  query: string;
  /** What each of the two forms fails without: a `drop` or `rename` node passes over a missing column. */
  needs: string[];
  isLenient?: boolean;
  gives(columns: string[]): string[];
}

interface Table {
  /** The fields of a source. */
  place: JsonObject & { format: string; path: string };
  /** The further fields of a destination. */
  write?: JsonObject;
  /** Whether lint can be sure of a missing column. */
  isSure: boolean;
}

interface Stage {
  layer: string;
  isQuery: boolean;
  from: Table;
  /** A second table, of which `column` is joined under the name `as`. */
  lookup?: { table: Table; column: string; as: string };
  operations: Operation[];
  to: Table;
}

const FIRST_COLUMNS = ['id', 'part', 'alpha', 'beta', 'gamma'];
const DATA = `${FIRST_COLUMNS.join()}\n1,1,10,20,30\n2,2,11,21,31\n3,1,12,22,32\n`;

const without = (columns: string[], name: string): string[] => columns.filter((column) => column !== name);

const dropping = (name: string): Operation => ({
  node: { type: 'drop', columns: [name] },
  query: `SELECT * EXCEPT (${name}) FROM t`,
  needs: [name],
  isLenient: true,
  gives: (columns) => without(columns, name),
});

const renaming = (name: string, to: string): Operation => ({
  ...dropping(name),
  node: { type: 'rename', mappings: { [name]: to } },
  query: `SELECT * EXCEPT (${name}), ${name} AS ${to} FROM t`,
  gives: (columns) => (columns.includes(name) ? [...without(columns, name), to] : columns),
});

export class RandomProject {
  /** What its tables' names start with, so that several projects can share one Spark. */
  prefix = 't';
  /** Which column was taken from which table. */
  readonly removed?: string;
  private readonly stages: Stage[] = [];
  private readonly numbers: number[];
  private made = 0;

  constructor(seed: number, size = 5) {
    this.numbers = fc.sample(fc.noBias(fc.nat(9_999)), { seed, numRuns: 40 * size + 1 });
    const schema = this.pick([undefined, FIRST_COLUMNS.map((name) => `${name} INT`).join(', ')]);
    const file: Table = { place: { format: 'csv', path: 'in.csv', schema }, isSure: true };
    for (let at = 0; at < size; at++) {
      const tables = this.stages.map(({ to }) => to);
      this.addStage(
        at === 0 ? 'bronze' : at < size - 1 ? 'silver' : 'gold',
        this.pick([...tables.slice(-2), tables.at(-1) ?? file]),
        tables,
      );
    }
  }

  get isSure(): boolean {
    return this.stages.every(({ to }) => to.isSure);
  }

  /** By the model, whether a run from an empty warehouse succeeds. */
  get runs(): boolean {
    return this.columnsByTable() !== undefined;
  }

  /** The places that it writes, each once. */
  get tables(): Table['place'][] {
    return this.prefixed([...new Map(this.stages.map(({ to }) => [to.place.path, to.place])).values()]);
  }

  /** The project without one column of what a stage writes, by a drop or a rename, in every way. */
  removals(): RandomProject[] {
    const columns = this.columnsByTable();
    return this.stages.slice(0, -1).flatMap((stage) =>
      (columns?.get(stage.to.place.path) ?? [])
        .filter((name) => name !== 'id' && name !== 'part')
        .map((name) => {
          const removal = name.length % 2 === 0 ? dropping(name) : renaming(name, `was_${name}`);
          const stages = this.stages.map((own) =>
            own === stage ? { ...own, operations: [...own.operations, removal] } : own,
          );
          return Object.assign(new RandomProject(0, 0), { stages, removed: `${name} from ${stage.to.place.path}` });
        }),
    );
  }

  files(warehouse = 'lake'): Record<string, string | JsonObject> {
    const files: Record<string, string | JsonObject> = { 'in.csv': DATA };
    const steps = this.stages.map((stage, at): JsonObject => {
      const [id, { layer, to }] = [`step${at}`, stage];
      const load = to.write?.mode === 'append' ? 'append' : 'replace';
      if (stage.isQuery) return { id, layer, type: 'sql', query: queryOf(stage), table: to.place.path, load };
      files[`${id}.job.json`] = jobOf(stage);
      return { id, layer, type: 'job', job: `${id}.job.json` };
    });
    return this.prefixed({ ...files, 'test.pipeline.json': { version: 1, name: 'test', warehouse, steps } });
  }

  private prefixed = <T>(value: T): T => JSON.parse(JSON.stringify(value).replaceAll('PREFIX', this.prefix));

  private columnsByTable(): Map<string, string[]> | undefined {
    const tables = new Map([['in.csv', FIRST_COLUMNS]]);
    for (const { from, lookup, operations, isQuery, to } of this.stages) {
      let columns = tables.get(from.place.path) ?? [];
      if (lookup && !tables.get(lookup.table.place.path)?.includes(lookup.column)) return undefined;
      if (lookup) columns = [...columns, lookup.as];
      for (const { needs, isLenient, gives } of operations) {
        if ((isQuery || !isLenient) && !needs.every((name) => columns.includes(name))) return undefined;
        columns = gives(columns);
      }
      tables.set(to.place.path, [...new Set([...(tables.get(to.place.path) ?? []), ...columns])]);
    }
    return tables;
  }

  private addStage(layer: string, from: Table, earlier: Table[]): void {
    const known = this.columnsByTable();
    const other = earlier.length > 0 && this.pick([true, false, false]) ? this.pick(earlier) : undefined;
    const lookup = other && { table: other, column: this.pick(known?.get(other.place.path) ?? []), as: this.fresh() };
    let columns = [...(known?.get(from.place.path) ?? []), ...(lookup ? [lookup.as] : [])];
    const operations = Array.from({ length: this.pick([0, 1, 1, 2]) }, () => {
      const operation = this.operationOn(columns);
      columns = operation.gives(columns);
      return operation;
    });
    const to = this.newTable(layer);
    const isInWarehouse = ({ place }: Table): boolean => !place.path.includes('/') && place.format === 'delta';
    const mayBeQuery = [from, to, ...(other ? [other] : [])].every(isInWarehouse) && to.write?.mode !== 'merge';
    const stage = { layer, isQuery: mayBeQuery && this.pick([true, true, false]), from, lookup, operations, to };
    this.stages.push(stage);
    if (to.isSure) return;
    // A second writer adds a column, and no rows: the ids stay unique.
    const none: Operation = {
      node: { type: 'filter', condition: 'id < 0' },
      query: '',
      needs: [],
      gives: (same) => same,
    };
    this.stages.push({ ...stage, isQuery: false, operations: [...operations, this.adding('id'), none] });
  }

  private newTable(layer: string): Table {
    const name = `PREFIX${this.stages.length}`;
    const table = (write?: JsonObject): Table => ({
      place: { format: 'delta', path: `${layer}.${name}` },
      write,
      isSure: true,
    });
    const folder = (format: string, write?: JsonObject): Table => ({
      place: { format, path: `out/${name}` },
      write,
      isSure: true,
    });
    return this.pick([
      table(),
      table(),
      table(),
      table({ mode: 'append' }),
      table({ mode: 'merge', merge_keys: ['id'] }),
      folder('parquet', { partition_by: ['part'] }),
      folder('csv'),
      folder('json'),
      { ...folder('delta', { mode: 'append', options: { mergeSchema: true } }), isSure: false },
    ]);
  }

  /** `id` and `part` always stay, for the joins and the partitions. */
  private operationOn(columns: string[]): Operation {
    const free = without(without(columns, 'id'), 'part');
    if (free.length < 2) return this.adding('id');
    const name = this.pick(free);
    const spelled = this.pick([name, name, name.toUpperCase(), `\`${name}\``]);
    const same = { needs: [name], gives: (all: string[]) => all };
    const kept = without(columns, this.pick(without(free, name)));
    return this.pick([
      {
        ...same,
        node: { type: 'filter', condition: `${spelled} >= 0` },
        query: `SELECT * FROM t WHERE t.${spelled} >= 0`,
      },
      { ...same, node: { type: 'cast', columns: { [name]: 'bigint' } }, query: `SELECT * FROM t ORDER BY ${spelled}` },
      {
        node: { type: 'select', columns: kept },
        query: `SELECT ${kept.join(', ')} FROM t`,
        needs: kept,
        gives: () => kept,
      },
      {
        node: { type: 'group_by', by: ['id', 'part'], agg: [`sum(${spelled}) AS ${name}`] },
        query: `SELECT id, part, sum(${spelled}) AS ${name} FROM t GROUP BY id, part`,
        needs: [name],
        gives: () => ['id', 'part', name],
      },
      this.adding(name),
      dropping(name),
      renaming(name, this.fresh()),
    ]);
  }

  private adding(from: string): Operation {
    const name = this.fresh();
    return {
      node: { type: 'with_column', column: name, expression: `${from} + 1` },
      query: `SELECT *, ${from} + 1 AS ${name} FROM t`,
      needs: [from],
      gives: (columns) => [...columns, name],
    };
  }

  private fresh = (): string => `made${++this.made}`;

  private pick<T>(choices: T[]): T {
    return choices[(this.numbers.pop() ?? 0) % choices.length]!;
  }
}

function jobOf({ from, lookup, operations, to }: Stage): JsonObject {
  const join = lookup ? [{ type: 'join', with: 'picked', on: ['id'] }] : [];
  const job = chain(from.place, [...join, ...operations.map(({ node }) => node)], { ...to.place, ...to.write });
  const side = lookup && [
    { id: 'side', type: 'source', ...lookup.table.place },
    { id: 'picked', type: 'select', input: 'side', columns: ['id', `${lookup.column} AS ${lookup.as}`] },
  ];
  return { ...job, nodes: [...(job.nodes as JsonObject[]), ...(side ?? [])] };
}

function queryOf({ from, lookup, operations }: Stage): string {
  const first = lookup
    ? `(SELECT a.*, b.${lookup.column} AS ${lookup.as} FROM ${from.place.path} a JOIN ${lookup.table.place.path} b USING (id))`
    : from.place.path;
  const last = operations.reduce((inner, { query }) => `(${query.replace('FROM t', `FROM ${inner} t`)})`, first);
  return last.startsWith('(') ? last.slice(1, -1) : `SELECT * FROM ${last}`;
}
