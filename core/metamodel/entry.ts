import type { JsonObject, JsonPath } from '../syntax/json';
import type { DataType, StructField } from '../syntax/sql/data-type';
import type { ColumnEdit } from './column-edits';
import type { NodeWriter } from './node-writer';
import type { Fields } from './field';
import type { Handle } from '../model/links';

export type Section = 'sources' | 'transformations' | 'rules' | 'quality' | 'destinations' | 'note';

/** All that the product knows of one node type. Its functions take the node's values, however unfinished. */
export interface NodeEntry {
  type: string;
  title: string;
  section: Section;
  /** A codicon's name. */
  icon: string;
  help: string;
  /** Where it takes links. */
  inputs(values: JsonObject): readonly InputSlot[];
  /** Where rows leave it, starting with those that go on. */
  outputs: readonly OutputSlot[];
  /** Its own fields. `fieldsOf` adds those that nodes share. */
  fields(values: JsonObject): Fields;
  /** The line under its title on the canvas. */
  summary(values: JsonObject): string;
  /** Faults that the shapes of the fields cannot express. */
  validate?(values: JsonObject): FieldFault[];
  /** What it does to the input's columns, in order. Without it they pass unchanged. */
  columns?(values: JsonObject): ColumnEffect[];
  /** Whether evaluating it twice may give different rows, whatever its SQL says. */
  mayNotRepeat?(values: JsonObject): boolean;
  /** Whether it needs rows in its inputs other than `input`. By default that is unknown. */
  otherInputs?(values: JsonObject): InputNeed;
  /** How many copies of an input's plan its own holds. By default one. */
  timesRead?(values: JsonObject, handle: Handle): number;
  /** Whether it leaves out the rows that it finds invalid. */
  dropsInvalidRows?(values: JsonObject): boolean;
  /** Whether it reads its input's rows by itself, beside passing them on. */
  inspectsRows?: boolean;
  /** For a transform that only sets, renames or drops columns: its edits, which the compiler batches with its neighbours'. */
  edits?(values: JsonObject, writer: NodeWriter): ColumnEdit[];
  /** Writes its part of the PySpark script. Called only for values that passed lint. */
  python?(values: JsonObject, writer: NodeWriter): void;
}

/** An `optional` input may well be empty, as a list of exclusions may. */
export type InputNeed = 'needed' | 'optional' | 'unknown';

export interface InputSlot {
  handle: Handle;
  label: string;
  /** Without one it must be linked. A link to a `spare` slot adds an input. */
  need?: 'optional' | 'spare';
}

export interface OutputSlot {
  /** What follows the dot in a link. The rows that go on have none. */
  port?: string;
  label: string;
  help?: string;
  /** Most nodes leave it unlinked, so the canvas gives it no room until it is linked. */
  spare?: true;
  /** What a named port adds to the input's columns. */
  adds?(values: JsonObject): { name: string; type: string; at: JsonPath }[];
}

export interface FieldFault {
  code: 'required-field' | 'invalid-value';
  path: JsonPath;
  message: string;
}

/** Paths start at the node. Every `column` and `sql` value that no effect names refers to the node's input. */
export type ColumnEffect =
  /** The columns of the source's `schema` or files. */
  | { kind: 'read' }
  /** Keeps only these: each path holds a column name or a SQL selection. */
  | { kind: 'select'; items: JsonPath[] }
  /** Replaces a column in place or appends it. `expression` sees the earlier effects; `from` names other parents. */
  | {
      kind: 'set';
      name: string;
      at: JsonPath;
      expression?: JsonPath;
      type?: string;
      from?: string[];
      /** Its type, from that of the first in `from`. */
      typeFrom?(first: DataType): DataType;
    }
  /** Puts other columns in the place of each, by its name and type. */
  | { kind: 'reshape'; reshape(input: readonly StructField[]): Reshaped }
  | { kind: 'drop'; names: string[] }
  | { kind: 'rename'; from: string; to: string; at: JsonPath }
  /** Spark's join of the two inputs, on `keys` or else on a condition. */
  | { kind: 'join'; keys: string[] | undefined; leftOnly: boolean }
  | { kind: 'stack'; by: 'name' | 'position'; allowMissing: boolean }
  | { kind: 'query'; query: JsonPath }
  /** Adds columns that only a run can tell, such as those of a pivot. */
  | { kind: 'open' };

export interface Reshaped {
  /** What each input column becomes. */
  columns: StructField[][];
  complete: boolean;
}

/** One type of rule: the `rule` of a rule node, or of an entry in a quality gate. */
export interface RuleEntry {
  rule: string;
  title: string;
  help: string;
  /** Whether it can tell which rows break it, and so feeds the quarantine. */
  marksRows: boolean;
  fields: Fields;
  summary(values: JsonObject): string;
  validate?(values: JsonObject): FieldFault[];
  /** Its code where the rule sets none. */
  defaultCode(values: JsonObject): string;
}

export type WriteMode = 'overwrite' | 'append' | 'merge' | 'history' | 'ignore' | 'error' | 'errorifexists';

export interface FormatEntry {
  format: string;
  title: string;
  help: string;
  /** What `path` names: plain files, a table's location (or its name), or only a name. */
  location: 'files' | 'table' | 'name';
  pathLabel: string;
  pathExample: string;
  /** None where the format is read only. */
  modes: readonly WriteMode[];
  /** Nothing can be removed from it, so an overwrite adds rows too. */
  onlyAppends?: boolean;
  /** What its overwrite does that cannot be undone. Such a format has no default mode. */
  overwriteRisk?: string;
  supportsPartitions: boolean;
  /** A destination is always one file. */
  isOneFile?: boolean;
  /** The options worth suggesting. Others go to Spark unchanged. */
  readOptions: Fields;
  writeOptions: Fields;
  /** Faults in a source's or destination's values that are particular to this format. */
  validate?(values: JsonObject, use: 'read' | 'write'): FieldFault[];
  /** Maven coordinates of its connector on each line of Spark. */
  packages?: { spark4: string[]; spark3: string[] };
  /** What the runtime imports for it, as pip names them. Each must be pure Python. */
  pythonLibraries?: string[];
  /** Settings that Spark must have when it starts. */
  startConfigs?: Record<string, string>;
  /** The function of the runtime that reads it, and the class there that writes it. */
  reader: string;
  target?: string;
}

/** An item of the palette, and of the editor's node snippets. */
export interface PaletteItem {
  key: string;
  title: string;
  section: Section;
  icon: string;
  help: string;
  /** The new node, without its id and links. */
  values: JsonObject & { type: string };
  /** What its id starts with. */
  idStem: string;
}
