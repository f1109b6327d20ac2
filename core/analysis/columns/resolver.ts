import type { Name } from '../../syntax/sql/ast';
import { simpleType, typeText, UNKNOWN, type DataType, type StructField } from '../../syntax/sql/data-type';
import { SQL_FUNCTIONS, type SqlFunction } from '../../syntax/sql/functions';
import type { Range } from '../../syntax/sql/lexer';
import { quoteName } from '../../syntax/sql/quote';
import type { Column, FieldPlace, Finding, Reference, TableRead, WrittenTables } from './model';
import { columnsUnder, levelsOf, lookUp } from './scope';
import { columnsNamed, tableRead, UNKNOWN_TABLE, type Scope, type Table } from './table';

/** Where the findings and references of an analysis go. */
export interface Collector {
  findings: Finding[];
  references: Reference[];
  tableReads: TableRead[];
  tables?: WrittenTables;
  unmade: Set<string>;
  /** The names of the job's parameters and variables. */
  placeholders: ReadonlySet<string>;
  /** The parameters whose values are numbers. */
  numberParams?: ReadonlySet<string>;
}

/** Completion's spy on the name that starts at `offset`: it learns what the name would be looked up in. */
export interface CompletionProbe {
  offset: number;
  scope?: Scope;
  /** The parts before the name. */
  prefix?: readonly Name[];
  /** The type whose field the name is. */
  base?: DataType;
  /** The tables in reach, where the name is a table's. */
  views?: string[];
}

/** Spark takes these for a function or a hidden column where no column has the name. */
const BUILT_IN_NAMES = /^(?:current_(?:date|time|timestamp|user)|(?:session_)?user|grouping__id|_metadata)$/i;

const FUNCTION_NAMES = [...SQL_FUNCTIONS.keys()];
const SHOWN_NAMES = 8;
/** For a whole job. They keep the memory small whatever the file holds. */
const MAX_FINDINGS = 1_000;
const MAX_REFERENCES = 200_000;

/** Resolves the names in one value of a node, and notes what they refer to and what is wrong with them. */
export class Resolver {
  /** The columns resolved so far, for the lineage of what is computed from them. */
  readonly used: Column[] = [];
  /** The tables that a query can name at this point. A later one hides an earlier one. */
  readonly views: { name: string; table: Table }[] = [];
  /** The project's tables that it has read so far. */
  readonly tableReads: TableRead[] = [];
  inAggregate = false;
  /** The catalogs and schemas in those tables' names, in lower case. */
  private readonly namespaces = new Set<string>();
  private staleTypes = false;

  constructor(
    readonly place: FieldPlace,
    private readonly collector: Collector,
    /** With a syntax error its tree is a guess, and one fault gives one finding. */
    private readonly quiet = false,
    private readonly probe?: CompletionProbe,
  ) {}

  report(
    code: Finding['code'],
    at: Range,
    message: string,
    certain: boolean,
    candidates: readonly string[] = [],
  ): void {
    if (this.isSilent) return;
    this.collector.findings.push({ ...this.place, start: at.start, end: at.end, code, message, certain, candidates });
  }

  /** A name in SQL, with its qualifier and fields. It gives the column too where the name is no field of it. */
  name(written: readonly Name[], scope: Scope): { type: DataType; column?: Column } {
    const parts = this.withoutNamespace(written, 2, scope);
    const probed = parts.findIndex((part) => part.start === this.probe?.offset);
    if (this.probe && probed >= 0) Object.assign(this.probe, { scope, prefix: parts.slice(0, probed) });
    const lookup = lookUp(scope, parts, this.inAggregate);
    if (lookup.result === 'missing')
      this.reportMissing(parts, scope, !lookup.stale || parts.some(({ text }) => isRemoved(this.collector, text)));
    if (lookup.result === 'ambiguous')
      this.reportAmbiguous(parts[lookup.at], lookup.columns, !lookup.level.table.stale, true);
    if (lookup.result !== 'found') return { type: UNKNOWN };
    const { column, at, level } = lookup;
    this.staleTypes ||= level.table.staleTypes;
    const isVariable = level.kind === 'variables';
    if (!isVariable) this.refer(parts[at], column);
    let { type } = column;
    for (const part of parts.slice(at + 1)) type = this.field(type, part, isVariable ? undefined : column);
    return { type, column: at === parts.length - 1 && level.kind === 'columns' ? column : undefined };
  }

  /** A field that holds a column's exact name. `side` names the input in which a join's key is looked for. */
  exactName(name: string, table: Table, lenient: boolean, side?: string, at?: Range): Column | undefined {
    const whole: Name = { text: name, start: at?.start ?? 0, end: at?.end ?? name.length };
    const columns = columnsNamed(table.columns, name);
    const [column] = columns;
    if (column) this.refer(whole, column);
    if (!table.complete || name === '' || this.isSilent) return column;
    if (!column) {
      const names = table.columns.map((known) => known.name);
      const advice = /^\w+\(.*\)/.test(name)
        ? 'This field takes a name, not SQL: compute it first, in an Add column step.'
        : listing('Its columns are', names);
      const message = `${side ?? 'The input'} has no column "${name}". ${advice}`;
      this.report('unknown-column', whole, message, (!table.stale || isRemoved(this.collector, name)) && !lenient, [
        ...new Set(names),
      ]);
    } else if (!lenient && columns.some((other) => other.origin !== column.origin)) {
      // A join does not fail on such a key: it takes the first.
      this.reportAmbiguous(whole, columns, !table.stale && !side, false);
    }
    return column;
  }

  /** As `find_column` does in a run: the column of that exact name, or else the field that the name is a path to. */
  nameOrPath(name: string, table: Table): Column | undefined {
    const scope: Scope = { table, kind: 'columns' };
    const parts = [...name.matchAll(/[^.]+/g)].map(({ 0: text, index: start }) => ({
      text,
      start,
      end: start + text.length,
    }));
    const isPath =
      parts.length > 1 &&
      table.complete &&
      columnsNamed(table.columns, name).length === 0 &&
      lookUp(scope, parts, false).result !== 'missing';
    return isPath ? this.name(parts, scope).column : this.exactName(name, table, false);
  }

  field(base: DataType, name: Name, owner?: Column): DataType {
    if (name.start === this.probe?.offset) this.probe.base = base;
    if (base.kind === 'map') return base.value;
    if (base.kind === 'array' && base.element.kind === 'struct') {
      return { kind: 'array', element: this.field(base.element, name, owner) };
    }
    if (base.kind === 'simple' && /^[^<]+$/.test(base.name) && base.name !== 'void') {
      const message = `A value of type ${typeText(base)} has no field "${name.text}". A name with a dot needs backticks.`;
      this.report('unknown-column', name, message, !this.staleTypes);
    }
    if (base.kind !== 'struct') return UNKNOWN;
    const key = name.text.toLowerCase();
    const field = base.fields.find((candidate) => candidate.name.toLowerCase() === key);
    if (field && owner) this.refer(name, owner, field);
    if (!field && base.complete) {
      const names = base.fields.map((known) => known.name);
      const message = `The struct has no field "${name.text}". ${listing('Its fields are', names)}`;
      this.report('unknown-column', name, message, !this.staleTypes, names.map(quoteName));
    }
    return field?.type ?? UNKNOWN;
  }

  addView(name: string, table: Table): void {
    this.views.push({ name, table });
  }

  /** With `isPast`, the query reads an earlier version of it, which may have had any columns. */
  view(parts: readonly Name[], isPast = false): Table {
    const [name, ...rest] = parts;
    if (this.probe && name?.start === this.probe.offset) this.probe.views = this.views.map((view) => view.name);
    const key = rest.length === 0 ? name?.text.toLowerCase() : undefined;
    const view = this.views.findLast((other) => other.name.toLowerCase() === key);
    const table = view || isPast ? undefined : this.collector.tables?.named(parts.map(({ text }) => text));
    if (!name || !table) return view?.table ?? UNKNOWN_TABLE;
    for (const text of [
      'spark_catalog',
      ...table.name.split('.').slice(0, -1),
      ...parts.slice(0, -1).map(({ text }) => text),
    ])
      this.namespaces.add(text.toLowerCase());
    return this.read({ ...this.place, table, word: { start: name.start, end: (rest.at(-1) ?? name).end } });
  }

  read(read: TableRead): Table {
    this.tableReads.push(read);
    this.collector.tableReads.push(read);
    return tableRead(read);
  }

  /** `bronze.orders.id` is `orders.id`. At least `kept` parts stay. */
  withoutNamespace(parts: readonly Name[], kept: number, scope: Scope): readonly Name[] {
    const [first] = parts;
    const isNamespace =
      first !== undefined &&
      parts.length > kept &&
      this.namespaces.has(first.text.toLowerCase()) &&
      lookUp(scope, parts, this.inAggregate).result !== 'found';
    return isNamespace ? this.withoutNamespace(parts.slice(1), kept, scope) : parts;
  }

  /** A function in a catalog, whose name has several parts, is unknown here and gets no finding. */
  function([name, ...rest]: readonly Name[], mayBeUnknown = false): SqlFunction | undefined {
    if (!name || rest.length > 0) return undefined;
    const known = SQL_FUNCTIONS.get(name.text.toLowerCase());
    if (known) {
      const { node, path } = this.place;
      this.note({ node, path, start: name.start, end: name.end, kind: 'function', function: known });
    } else if (!mayBeUnknown) {
      const message = `Spark has no built-in function "${name.text}". It runs only where the cluster defines it.`;
      this.report('unknown-function', name, message, false, FUNCTION_NAMES);
    }
    return known;
  }

  paramType(name: string): DataType {
    return this.collector.numberParams?.has(name) ? simpleType('decimal') : UNKNOWN;
  }

  /** Known names in angle brackets are the linter's to correct. */
  angled(name: Name): void {
    if (this.collector.placeholders.has(name.text)) return;
    this.report('sql-syntax', name, `Expected a value. For a parameter write {${name.text}}, and declare it.`, true);
  }

  private get isSilent(): boolean {
    return this.quiet || this.collector.findings.length >= MAX_FINDINGS;
  }

  private note(reference: Reference): void {
    if (this.collector.references.length < MAX_REFERENCES) this.collector.references.push(reference);
  }

  private refer(name: Name | undefined, column: Column, field?: StructField): void {
    if (!name) return;
    this.used.push(column);
    // Spreading the place would be the costliest line of the analysis.
    const { node, path, onKey } = this.place;
    this.note({ node, path, onKey, start: name.start, end: name.end, kind: 'column', column, field });
  }

  private reportMissing([first, second]: readonly Name[], scope: Scope, certain: boolean): void {
    if (!first || this.isSilent || BUILT_IN_NAMES.test(first.text)) return;
    const tables = [...levelsOf(scope, this.inAggregate)]
      .filter((level) => level.kind !== 'dropped')
      .map((level) => level.table);
    const under = second ? tables.flatMap((table) => columnsUnder(table, first.text)) : [];
    const columns = under.length > 0 ? under : tables.flatMap((table) => table.columns);
    const names = [...new Set(columns.map((column) => column.name))];
    const candidates = names.map(quoteName);
    if (second && under.length > 0) {
      const message = `"${first.text}" has no column "${second.text}". ${listing('Its columns are', names)}`;
      return this.report('unknown-column', second, message, certain, candidates);
    }
    if (second && columnsNamed(columns, `${first.text}.${second.text}`).length > 0) {
      const quoted = quoteName(`${first.text}.${second.text}`);
      const at = { start: first.start, end: second.end };
      return this.report('unknown-column', at, `A name with a dot needs backticks: ${quoted}.`, certain, [quoted]);
    }
    if (first.text.toUpperCase() === 'FROM') {
      return this.report('sql-syntax', first, 'Expected a value before FROM. Remove the comma, or add one.', certain);
    }
    const qualifiers = second ? columns.flatMap((column) => column.qualifier ?? []) : [];
    const message = `There is no column${second ? ' or table' : ''} "${first.text}" here. ${listing('The columns are', names)}`;
    this.report('unknown-column', first, message, certain, [...new Set(qualifiers), ...candidates]);
  }

  private reportAmbiguous(name: Name | undefined, columns: Column[], certain: boolean, inSql: boolean): void {
    if (!name) return;
    const qualifiers = new Set(columns.map((column) => column.qualifier));
    const canQualify = inSql && qualifiers.size === columns.length && !qualifiers.has(undefined);
    const candidates = canQualify
      ? columns.map((column) => `${quoteName(column.qualifier ?? '')}.${quoteName(column.name)}`)
      : [];
    const remedy = canQualify ? `Write ${candidates.join(' or ')}.` : 'Rename or drop one of them before they meet.';
    const message = `${columns.length} columns are named "${name.text}" here. ${remedy}`;
    this.report('ambiguous-column', name, message, certain, candidates);
  }
}

/** Whether the project itself takes this column away upstream, so that no other day's file can bring it. */
export function isRemoved({ tableReads, unmade }: Collector, name: string): boolean {
  const key = name.toLowerCase();
  return (
    (unmade.has(key) || tableReads.some(({ table }) => table.removed.includes(key))) &&
    !tableReads.some(({ table }) => table.mayHoldMore)
  );
}

export function listing(lead: string, names: readonly string[]): string {
  if (names.length === 0) return 'None is available here.';
  const more = names.length > SHOWN_NAMES ? ` and ${names.length - SHOWN_NAMES} more` : '';
  return `${lead} ${names.slice(0, SHOWN_NAMES).join(', ')}${more}.`;
}
