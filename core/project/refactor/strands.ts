/** Within one job or step, the columns of one name fall into strands: those that must go on sharing their name. */
import type { Column, ColumnAnalysis, ColumnSet, Origin } from '../../analysis/columns/model';
import { fieldsOf } from '../../catalog/catalog';
import { hasOption } from '../../catalog/formats/options';
import { fieldAt, shapeFor } from '../../metamodel/walk';
import { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import { asText, valueAt } from '../../syntax/json';
import { writerIn, type Unit } from '../units';
import { mentionsOf, type Mention } from './mentions';

/** A word that names or declares a column of a strand. */
export interface Site extends Omit<Mention, 'isOfOther'> {
  node: JobNode;
  strand: string;
}

const placeKey = (
  node: JobNode,
  { path, onKey = false, start }: { path: unknown; onKey?: boolean; start: number },
): string => JSON.stringify([node.id, path, onKey, start]);

export const readsThePast = ({ values }: Pick<JobNode, 'values'>): boolean =>
  hasOption(values, 'versionAsOf') || hasOption(values, 'timestampAsOf');

export class Strands {
  readonly graph: Graph;
  /** Every column of that name, with those inside queries. */
  readonly columns = new Set<Column>();
  /** The words that the analysis could not tie to any column. */
  readonly loose = new Map<JobNode, Mention[]>();
  /** How many columns each word refers to: two for a key in USING. */
  private readonly referents = new Map<string, number>();
  /** Where the words that name any column start and end. */
  private readonly starts = new Set<string>();
  private readonly ends = new Set<string>();
  private readonly sitesByPlace = new Map<string, Site>();
  private readonly merged = new Map<string, string>();

  /** `key` is the name in lower case. */
  constructor(
    readonly unit: Unit,
    readonly analysis: ColumnAnalysis,
    readonly key: string,
  ) {
    this.graph = new Graph(unit.job.nodes);
    for (const reference of analysis.references) {
      if (reference.kind !== 'column') continue;
      const place = placeKey(reference.node, reference);
      this.starts.add(place);
      this.ends.add(placeKey(reference.node, { ...reference, start: reference.end }));
      if (reference.field || reference.column.key !== key) continue;
      this.columns.add(reference.column);
      this.referents.set(place, (this.referents.get(place) ?? 0) + 1);
      this.addSite(reference, reference, idOf(reference.column), false);
    }
    for (const { output, ports } of analysis.nodes.values())
      for (const column of this.named([output, ...ports.values()])) this.columns.add(column);
    // The set grows while it is walked.
    for (const column of this.columns) {
      for (const parent of column.parents.filter((other) => other.key === key)) {
        this.columns.add(parent);
        this.merge(idOf(column), idOf(parent));
      }
      if (column.origin.word) this.addSite(column.origin, column.origin.word, idOf(column), true);
    }
    for (const node of unit.job.nodes) this.readMentions(node);
  }

  get sites(): Site[] {
    return [...this.sitesByPlace.values()].map((site) => ({ ...site, strand: this.rootOf(site.strand) }));
  }

  strandOf = (column: Column): string => this.rootOf(idOf(column));
  strandOfTable = (table: string): string => this.rootOf(tableId(table));
  referentsAt = (site: Site): number => this.referents.get(placeKey(site.node, site)) ?? 0;

  named(sets: Iterable<ColumnSet | undefined>): Column[] {
    return [...sets].flatMap((set) => set?.columns.filter((column) => column.key === this.key) ?? []);
  }

  inputsOf(node: JobNode): ColumnSet[] {
    const { input, linked } = this.analysis.nodes.get(node) ?? {};
    return input && linked ? [...new Set([input, ...linked.values()])] : [];
  }

  outputOf = (node: JobNode): ColumnSet | undefined => this.analysis.nodes.get(node)?.output;

  writtenBy(id: string): Column[] {
    const writer = writerIn(this.unit, id);
    return this.named([writer && this.outputOf(writer)]);
  }

  /** A field that takes a bare name means every column of that name: it drops, replaces or matches them all. */
  private readMentions(node: JobNode): void {
    const mentions = mentionsOf(this.key, fieldsOf(node.values), node.values);
    // Before a dot and a column it is a table, and after a column and a dot it is a field.
    const isTied = (mention: Mention): boolean =>
      [mention.start, mention.end + 1].some((start) => this.starts.has(placeKey(node, { ...mention, start }))) ||
      this.ends.has(placeKey(node, { ...mention, start: mention.start - 1 }));
    // In a destination, `T.id` is the column that it writes.
    const isBare = (mention: Mention): boolean =>
      node.type === 'destination' || (!mention.isSql && (isTied(mention) || !mention.isOfOther));
    const { output, ports } = this.analysis.nodes.get(node) ?? {};
    const [first, ...others] = this.named([...this.inputsOf(node), output, ...(ports?.values() ?? [])]);
    const bare = first ? mentions.filter(isBare) : [];
    if (first && bare.length > 0) {
      for (const mention of bare) this.addSite({ ...mention, node }, mention, idOf(first), mention.declares);
      for (const other of others) this.merge(idOf(other), idOf(first));
    }
    const loose = mentions.filter((mention) => !isTied(mention) && !bare.includes(mention) && !mention.isOfOther);
    if (loose.length > 0) this.loose.set(node, loose);
  }

  private addSite(
    { node, path, onKey = false }: Origin,
    { start, end }: { start: number; end: number },
    strand: string,
    declares: boolean,
  ): void {
    const place = placeKey(node, { path, onKey, start });
    const known = this.sitesByPlace.get(place);
    if (known) return this.merge(known.strand, strand);
    const text = onKey ? String(path.at(-1)) : asText(valueAt(node.values, path));
    const shape = onKey ? undefined : fieldAt(fieldsOf(node.values), node.values, path)?.shape;
    const isKeyOfJoin = node.type === 'join' && text.toLowerCase() === this.key;
    const isSql = shape !== undefined && shapeFor(shape, '')?.kind === 'sql' && !isKeyOfJoin;
    this.sitesByPlace.set(place, { node, path, onKey, start, end, text, isSql, declares, strand });
  }

  private rootOf(id: string): string {
    let root = id;
    for (let above = this.merged.get(root); above !== undefined; above = this.merged.get(root)) root = above;
    if (root !== id) this.merged.set(id, root);
    return root;
  }

  private merge(first: string, second: string): void {
    const [one, other] = [this.rootOf(first), this.rootOf(second)];
    if (one !== other) this.merged.set(one, other);
  }
}

const tableId = (table: string): string => `table ${table}`;

/** The key of the table that a column has its name from. An earlier version keeps its own names. */
export const tableOfColumn = ({ origin }: Column): string | undefined =>
  readsThePast(origin.node) ? undefined : origin.table?.key;

function idOf(column: Column): string {
  const { node, path, word } = column.origin;
  const table = tableOfColumn(column);
  return table === undefined ? JSON.stringify([node.id, path, word?.start]) : tableId(table);
}
