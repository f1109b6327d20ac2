/** One column under one name, through every file: the strands that tables tie together. */
import type { Column } from '../../analysis/columns/model';
import type { JobNode } from '../../model/job';
import type { Use } from '../links';
import type { ProjectIndex } from '../project-index';
import type { Unit } from '../units';
import { readsThePast, Strands, type Site } from './strands';

/** A thread's part in one job or step. */
export class Piece {
  readonly own = new Set<string>();
  /** The nodes that read one of the thread's tables. */
  readonly readers = new Set<string>();

  constructor(readonly strands: Strands) {}

  get unit(): Unit {
    return this.strands.unit;
  }

  get sites(): Site[] {
    return this.strands.sites.filter(({ strand }) => this.own.has(strand));
  }

  has = (column: Column): boolean => column.key === this.strands.key && this.own.has(this.strands.strandOf(column));
  enters = (node: JobNode): boolean => this.strands.named(this.strands.inputsOf(node)).some(this.has);
  leaves = (node: JobNode): boolean => this.strands.named([this.strands.outputOf(node)]).some(this.has);
}

export class Thread {
  /** By the unit's id. */
  readonly pieces = new Map<string, Piece>();
  /** The keys of the tables that it passes through. */
  readonly tables = new Set<string>();
  /** Those at which it stops, each with the reason. */
  readonly stops = new Map<string, string>();
  private readonly reached: { piece: Piece; strand: string }[] = [];

  /** `stopsAt` gives the reason not to follow it through a table. */
  constructor(
    readonly index: ProjectIndex,
    start: Strands,
    strand: string,
    private readonly stopsAt: (table: string) => string | undefined = () => undefined,
  ) {
    const piece = new Piece(start);
    this.pieces.set(start.unit.id, piece);
    this.add(piece, strand);
    // The list grows while it is walked.
    for (const next of this.reached) this.follow(next.piece, next.strand, start.key);
  }

  private add(piece: Piece, strand: string): void {
    if (piece.own.has(strand)) return;
    piece.own.add(strand);
    this.reached.push({ piece, strand });
  }

  private follow({ strands, unit }: Piece, strand: string, key: string): void {
    const { links } = this.index;
    for (const { place } of links.readsOf(unit.id))
      if (strands.strandOfTable(place.key) === strand) this.cross(place.key, key);
    for (const use of links.writesOf(unit.id))
      if (writtenBy(use, strands).includes(strand)) this.cross(use.place.key, key);
  }

  private cross(table: string, key: string): void {
    if (this.tables.has(table) || this.stops.has(table)) return;
    const reason = this.stopsAt(table);
    if (reason !== undefined) return void this.stops.set(table, reason);
    this.tables.add(table);
    for (const use of this.index.links.writersOf(table)) {
      const piece = this.pieceOf(use, key);
      for (const strand of piece ? writtenBy(use, piece.strands) : []) if (piece) this.add(piece, strand);
    }
    for (const use of this.index.links.readersOf(table)) {
      const piece = use.isHidden || readsThePast(use) ? undefined : this.pieceOf(use, key);
      piece?.readers.add(use.node);
      if (piece) this.add(piece, piece.strands.strandOfTable(table));
    }
  }

  private pieceOf({ unit: id }: Use, key: string): Piece | undefined {
    const unit = this.index.unit(id);
    if (unit && !this.pieces.has(id)) this.pieces.set(id, new Piece(new Strands(unit, this.index.analyse(unit), key)));
    return this.pieces.get(id);
  }
}

const writtenBy = (use: Use, strands: Strands): string[] => strands.writtenBy(use.node).map(strands.strandOf);
