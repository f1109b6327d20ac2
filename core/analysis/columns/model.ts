import type { JobNode } from '../../model/job';
import type { JsonPath } from '../../syntax/json';
import type { ColumnInfo } from '../../run/events';
import type { DataType, StructField } from '../../syntax/sql/data-type';
import type { SqlFunction } from '../../syntax/sql/functions';
import type { Range } from '../../syntax/sql/lexer';
import type { Handle } from '../../model/links';

/** A value in a node, or with `onKey` the key that holds it. The path starts at the node. */
export interface FieldPlace {
  node: JobNode;
  path: JsonPath;
  onKey?: boolean;
}

/** A word in such a value or key, as indexes into its text. */
export interface WordPlace extends FieldPlace, Range {}

export interface Origin extends FieldPlace {
  /** The alias, or the name in a schema, that spells it. */
  word?: Range;
  /** The table of the project that it was read from. */
  table?: WrittenTable;
}

export interface Column {
  name: string;
  /** The name in lower case, which is how Spark compares names. */
  key: string;
  /** `typeText` prints it. */
  type: DataType;
  /** `l` or `r`, in and after a join. */
  qualifier?: string;
  /** Where it got its name or its values. Two columns that share this very object are one column, selected twice. */
  origin: Origin;
  /** The columns that it was computed from. */
  parents: readonly Column[];
}

export interface ColumnSet {
  columns: readonly Column[];
  /** Whether these are all the columns, in Spark's order. Otherwise there may be others. */
  complete: boolean;
  /** Whether the list rests on a file or on an earlier answer of Spark's, either of which may be out of date. */
  stale: boolean;
  /** Whether the types rest on a file or on Spark's earlier answer. Unlike `stale`, a select does not clear it. */
  staleTypes: boolean;
}

export interface NodeColumns {
  /** Of its main link. */
  input: ColumnSet;
  /** The columns of `with`, on a node that has a second input. */
  second: ColumnSet | undefined;
  /** Of each of its links. */
  linked: ReadonlyMap<Handle, ColumnSet>;
  /** Of each named port. */
  ports: ReadonlyMap<string, ColumnSet>;
  output: ColumnSet;
}

export interface Finding extends WordPlace {
  code:
    'sql-syntax' | 'unknown-column' | 'ambiguous-column' | 'unknown-function' | 'text-meets-number' | 'schema-mismatch';
  /** The cause and the remedy. It has no "did you mean". */
  message: string;
  /** False where the columns may be stale, or where the field lets an unknown name pass: then it is only a warning. */
  certain: boolean;
  /** What could replace the word, each quoted as the field needs it. They are not ranked. */
  candidates: readonly string[];
}

/** A word that names a column or a function. */
export type Reference = WordPlace &
  (
    | {
        kind: 'column';
        column: Column;
        /** The struct field inside it, where the word names one. */ field?: StructField;
      }
    | { kind: 'function'; function: SqlFunction }
  );

export interface ColumnAnalysis {
  /** Every node of the job has an entry. */
  nodes: ReadonlyMap<JobNode, NodeColumns>;
  /** Muted nodes have none. */
  findings: readonly Finding[];
  references: readonly Reference[];
  tableReads: readonly TableRead[];
  /** The names, in lower case, that a `rename` would give to a column which the project has taken away. */
  unmade: ReadonlySet<string>;
  /** What may be written at an offset of a SQL or column value, or key. Undefined in a value of another kind. */
  suggestAt(place: FieldPlace, offset: number): Suggestions | undefined;
}

export interface Suggestion {
  kind: 'column' | 'field' | 'qualifier' | 'variable' | 'table' | 'type' | 'keyword';
  label: string;
  /** The label, with the backticks and the qualifier that it needs here. */
  insert: string;
  /** Its type, or empty. */
  detail: string;
  column?: Column;
}

/** Its range is the half-typed word that a suggestion replaces. */
export interface Suggestions extends Range {
  items: Suggestion[];
  /** Whether a function of `SQL_FUNCTIONS` may start here. */
  functions: boolean;
  /** The call that the offset lies in, and which of its arguments, from 0. */
  call?: { function: SqlFunction; argument: number };
}

/** What the files of a source say. */
export interface FileColumns {
  fields: readonly StructField[];
  complete: boolean;
  /** Of a sheet with a title that is not yet skipped. */
  headerRow?: number;
  /** Those of a workbook that lacks the source's sheet. */
  otherSheets?: string[];
  /** Of a CSV file whose first line holds names alone, one of them above a column of numbers or dates. */
  isHeaderEvident?: boolean;
}

/** By the source's id. */
export type SourceColumns = ReadonlyMap<string, FileColumns>;

/** What the project's jobs and steps write to a table or folder, as one reader will find it. */
export interface WrittenTable {
  /** The same for every spelling of its place. */
  key: string;
  name: string;
  fields: readonly StructField[];
  complete: boolean;
  stale: boolean;
  staleTypes: boolean;
  /** The names, in lower case, that its writers are seen to take away. It lacks these even where it is `stale`. */
  removed: readonly string[];
  /** It may hold columns that its writers no longer give, or never gave. */
  mayHoldMore: boolean;
  /** Its writers, in words. */
  writers: readonly string[];
  /** Why not all of its columns are known, as a sentence. */
  trailEnd?: string;
  /** Where every writer merges on these columns, so that they identify a row. A history has `valid_from` too. */
  mergeKeys?: readonly string[];
}

/** The project's tables, as one job or step names them. */
export interface WrittenTables {
  readBy(source: JobNode): WrittenTable | undefined;
  /** By the parts of its name in a query. */
  named(parts: readonly string[]): WrittenTable | undefined;
}

/** A source's path, or a name in a query, that leads to a table of the project. */
export interface TableRead extends Origin {
  table: WrittenTable;
}

/** What Spark said of a node's output, and the node's entry in `fingerprints(job)` at that time. */
export interface LearnedSchema {
  fingerprint: string;
  columns: readonly ColumnInfo[];
}

/** By node id. */
export type LearnedSchemas = ReadonlyMap<string, LearnedSchema>;
