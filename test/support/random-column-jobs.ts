/** Grows a job from a seed. Most names in it exist where they are used, and some do not. */
import fc from 'fast-check';
import { analyseColumns } from '../../core/analysis/columns/analyse';
import type { Column } from '../../core/analysis/columns/model';
import { readJob } from '../../core/model/job';
import type { JsonObject } from '../../core/syntax/json';
import { typeText } from '../../core/syntax/sql/data-type';
import { quoteName } from '../../core/syntax/sql/quote';
import { CUSTOMERS, ORDERS } from './columns';

/** The schema of the source `unknown`, which the job does not declare. */
export const HIDDEN_SCHEMA = 'id INT, name STRING, region STRING, score BIGINT';

const NEW_NAMES = ['a', 'B', 'total', 'name', 'ID', 'x y', 'p.q'];
const STRAY_NAMES = ['id', 'name', 'amount', 'tier', 'region', 'total', 'a', 'nope'];
const MAX_DEPTH = 6;

interface Grown {
  values: JsonObject;
  /** The node and all that feeds it. */
  upstream: JsonObject[];
  columns: readonly Column[];
  depth: number;
}

export function randomColumnJob(seed: number, size: number): JsonObject {
  const numbers = fc.sample(fc.nat(), { seed, numRuns: size * 100, unbiased: true });
  const pick = <T>(options: readonly T[]): T => options[numbers.pop()! % options.length]!;
  const nodes: JsonObject[] = [];
  const sound: Grown[] = [];
  const add = (values: JsonObject, inputs: Grown[]): void => {
    nodes.push(values);
    const upstream = [...new Set([...inputs.flatMap((input) => input.upstream), values])];
    const job = readJob({ nodes: upstream });
    const analysis = analyseColumns(job);
    const depth = Math.max(0, ...inputs.map((input) => input.depth + 1));
    const { columns } = analysis.nodes.get(job.nodes.at(-1)!)!.output;
    if (depth < MAX_DEPTH && !analysis.findings.some((finding) => finding.certain))
      sound.push({ values, upstream, columns, depth });
  };
  add({ id: 'orders', type: 'source', format: 'json', path: 'orders', schema: ORDERS }, []);
  add({ id: 'customers', type: 'source', format: 'json', path: 'customers', schema: CUSTOMERS }, []);
  add({ id: 'unknown', type: 'source', format: 'json', path: 'unknown' }, []);
  const sources = [sound[0]!, sound[0]!, ...sound];
  while (nodes.length < size) {
    const input = pick(pick([sources, sound, sound, sound.slice(-4), sound.slice(-4)]));
    const second = pick(pick([sources, sources, sound]));
    const transform = new StepMaker(pick, input.columns, second.columns).transform();
    const isBinary = ['join', 'concat'].includes(String(transform.type));
    const mode = pick([
      { muted: true },
      { skip_if_false: '{on}' },
      { skip_if_false: '{off}' },
      ...Array<JsonObject>(30).fill({}),
    ]);
    const links = { input: input.values.id, ...(isBinary && { with: second.values.id }) };
    add({ id: `n${nodes.length}`, ...links, ...transform, ...mode }, isBinary ? [input, second] : [input]);
  }
  return { params: { on: { default: true }, off: { default: false }, n: { default: 2 } }, nodes };
}

class StepMaker {
  constructor(
    private readonly pick: <T>(options: readonly T[]) => T,
    private readonly columns: readonly Column[],
    private readonly second: readonly Column[],
  ) {}

  transform(): JsonObject {
    const join = (): JsonObject => ({
      type: 'join',
      how: this.pick(['inner', 'left', 'right', 'full', 'semi', 'anti']),
      on: this.pick([[this.key()], [this.key()], `l.${quoteName(this.key())} = r.${quoteName(this.key())}`]),
    });
    const select = (): JsonObject => ({ type: 'select', columns: this.several(() => this.item()) });
    const filter = (): JsonObject => ({
      type: 'filter',
      condition: `${this.pick([this.value(), this.stray()])} IS NOT NULL`,
    });
    return this.pick<() => JsonObject>([
      ...[join, join, join, select, select, select, filter, filter],
      () => ({ type: 'sql', query: this.query() }),
      () => ({ type: 'sql', query: this.query() }),
      () => ({
        type: 'with_column',
        columns: Object.fromEntries(this.several(() => [this.pick(NEW_NAMES), this.value()])),
      }),
      () => ({ type: 'drop', columns: [this.name()] }),
      () => ({ type: 'rename', mappings: Object.fromEntries(this.several(() => [this.name(), this.pick(NEW_NAMES)])) }),
      () => ({
        type: 'cast',
        columns: { [this.name(/^(int|double)/)]: this.pick(['string', 'long', 'decimal(9,2)', 'varchar(9)']) },
      }),
      () => ({ type: 'struct', column: this.pick(NEW_NAMES), fields: { 'u.v': this.value(), w: this.value() } }),
      () => ({ type: 'group_by', by: [this.name(/^(int|string)/)], agg: this.several(() => this.aggregate()) }),
      () => ({ type: 'sort', columns: [this.pick([this.name(/^(int|string)/), this.pick(STRAY_NAMES)])] }),
      () => ({ type: 'concat', allow_missing_columns: true }),
      () => ({ type: 'explode', column: this.name(/^(array|map)/), ...this.pick([{}, { as: 'a' }]) }),
      () => ({ type: 'unpivot', columns: [this.name(/^(int|double)/)], name_column: 'what' }),
      () => ({ type: 'keep_latest', keys: [this.name(/^(int|string)/)], order_by: [this.name(/^(int|double)/)] }),
      () =>
        this.pick([
          { type: 'fill_na', value: 0 },
          { type: 'limit', count: 3 },
          { type: 'drop_duplicates', columns: [this.name(/^int/)] },
        ]),
    ])();
  }

  private several<T>(make: () => T): T[] {
    return Array.from({ length: this.pick([1, 2, 3]) }, make);
  }

  private column(type = /^/): Column | undefined {
    return this.pick(this.columns.filter((column) => type.test(typeText(column.type))));
  }

  private name(type?: RegExp): string {
    const name = this.column(type)?.name ?? this.pick(STRAY_NAMES);
    return this.pick([name, name, name, name.toUpperCase()]);
  }

  private key(): string {
    const shared = this.columns.filter(
      ({ key, type }) => type.kind === 'simple' && this.second.some((other) => other.key === key),
    );
    return this.pick(shared)?.name ?? 'id';
  }

  private stray(): string {
    return this.pick(['', '', 'l.', 'r.']) + this.pick(STRAY_NAMES);
  }

  private reference(type?: RegExp, fallback = 'NULL'): string {
    const column = this.column(type);
    if (!column) return fallback;
    const qualifier = column.qualifier ? this.pick([`${column.qualifier}.`, `${column.qualifier}.`, '']) : '';
    return qualifier + quoteName(this.pick([column.name, column.name, column.name.toUpperCase()]));
  }

  private value(): string {
    const number = (): string => this.reference(/^(int|bigint|double)/, '1');
    const text = (): string => this.reference(/^string/, "'t'");
    const items = (): string => this.reference(/^array<struct<sku/, "array(named_struct('sku', 's', 'qty', 1))");
    return this.pick([
      () => this.reference(),
      () => this.pick([this.reference(), this.stray()]),
      () => `${number()} ${this.pick(['+', '*', '/', '%'])} ${this.pick([number(), '2', '2L', '1.5', '{n}'])}`,
      () => `${this.pick(['upper', 'length', 'trim', 'to_date'])}(${text()})`,
      () => `coalesce(${number()}, ${number()})`,
      () => `CASE WHEN ${number()} > 1 THEN ${text()} ELSE NULL END`,
      () => `CAST(${number()} AS ${this.pick(['STRING', 'LONG'])})`,
      () =>
        `${this.reference(/^struct<city/, "named_struct('city', 'c', 'zip', 1)")}.${this.pick(['city', 'ZIP', 'zip', 'nope'])}`,
      () => this.pick([`${items()}.sku`, `${items()}[0].qty`, `transform(${items()}, i -> i.qty + ${number()})`]),
      () => `struct(${this.reference()}, ${text()} AS t, 1)`,
      () => `row_number() OVER (ORDER BY ${number()})`,
    ])();
  }

  private item(): string {
    return this.pick([
      () => this.reference(),
      () => this.reference(),
      () => this.value(),
      () => `${this.value()} AS ${quoteName(this.pick(NEW_NAMES))}`,
      () => `${this.value()} AS ${quoteName(this.pick(NEW_NAMES))}`,
      () => this.pick(['*', `${this.column()?.qualifier ?? 'address'}.*`, `* EXCEPT (${this.reference(/^/, 'id')})`]),
      () => `${this.pick(['explode', 'posexplode_outer'])}(${this.reference(/^(array|map)/, 'array(1)')})`,
    ])();
  }

  private aggregate(): string {
    const call = `${this.pick(['sum', 'avg', 'max', 'count', 'collect_list'])}(${this.reference(/^(int|bigint|double)/, '1')})`;
    return this.pick([call, `${call} AS ${quoteName(this.pick(NEW_NAMES))}`, `${call} AS total`, 'count(*)']);
  }

  private query(): string {
    const inner = new StepMaker(
      this.pick,
      this.columns.map((column) => ({ ...column, qualifier: 't' })),
      [],
    );
    const items = inner.several(() => inner.item()).join(', ');
    const key = quoteName(this.name(/^(int|string)/));
    return this.pick([
      `SELECT ${items} FROM _df t WHERE ${inner.reference()} IS NOT NULL`,
      `SELECT ${items} FROM _df t ORDER BY ${this.pick([key, this.pick(STRAY_NAMES)])}`,
      `WITH c AS (SELECT ${items} FROM _df t) SELECT * FROM c UNION ALL SELECT * FROM c`,
      `SELECT ${key} AS k, ${inner.aggregate()} FROM _df t GROUP BY k HAVING ${this.pick(['total', 'count(*)'])} IS NOT NULL`,
      `SELECT ${this.pick(['*', 'u.*', items])} FROM _df t ${this.pick(['', 'LEFT', 'RIGHT', 'FULL'])} JOIN (SELECT ${key}, 1 AS one FROM _df) u USING (${key})`,
      `SELECT * FROM _df t LATERAL VIEW explode(${inner.reference(/^array/, 'array(1)')}) v AS item`,
      `SELECT ${items} FROM _df t WHERE EXISTS (SELECT 1 FROM VALUES (1, 'a') u(one, two) WHERE u.one = ${inner.reference(/^int/, this.stray())})`,
    ]);
  }
}
