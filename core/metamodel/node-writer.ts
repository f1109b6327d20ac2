import type { FormatEntry } from './entry';
import type { Json, JsonObject, JsonPath } from '../syntax/json';
import { quote, type Python } from '../syntax/python';
import type { Handle } from '../model/links';

/** The runtime's object for any node. */
export const nodePython = (id: string): string => `run.node(${quote(id)})`;

/** Turns the values in a job file into Python, filling in their placeholders. */
export interface ValueWriter {
  /** A string of Spark SQL. */
  sql(text: string): Python;
  /** The same for an entry of a SELECT list, which gets an alias if Spark would name it after a secret. */
  selection(text: string): Python;
  /** A Column, from its exact name. */
  column(name: string): string;
  /** A list of columns' names, in which a parameter stands for its own. One with none stops the run, unless `mayBeNone`. */
  names(names: readonly string[], options?: { mayBeNone?: boolean }): Python;
  /** One name, which may be a parameter's. */
  name(name: string): Python;
  /** Where a name is a parameter, the code of its list. `quoted` names suit `F.col`. */
  namesOfParam(name: string, options?: { mayBeNone?: boolean; quoted?: boolean }): string | undefined;
  text(text: string): Python;
  /** Like `text`, but a value that would lead to another folder stops the run. */
  destinationPath(text: string): Python;
  value(value: Json): Python;
  /** A list of values. An item that is exactly one placeholder, whose value is a list, stands for all of that list. */
  items(values: Json[]): Python;
  /** Like `value`, but a text that is exactly one parameter keeps that parameter's type. */
  typedValue(value: Json): Python;
  /** For a function of the user's: a text that is exactly one placeholder stands for its value, whatever its type. */
  argument(value: Json): Python;
  /** The texts of this file and of those that it imports, which the script carries from now on. */
  pythonFiles(file: string): Python;
  /** Undefined where there are none. */
  options(options: JsonObject, format: FormatEntry): Python | undefined;
  /** The format of that name, whose connector the script needs from now on. */
  format(name: string): FormatEntry;
}

/** What a catalog entry writes its part of `build` with. A node that assigns nothing passes its input on. */
export interface NodeWriter extends ValueWriter {
  /** The node's id, as a Python string. */
  readonly id: string;
  /** The runtime's object for the node. */
  readonly node: string;
  /** The variables that hold the DataFrames of its main link, which is empty where it has none, and of `with`. */
  readonly input: string;
  readonly second: string;
  /** The variable of each of its links. */
  readonly inputs: ReadonlyMap<Handle, string>;
  /** The script looks at rows, for a preview or a test: checks must not stop it. */
  readonly isInspecting: boolean;
  /** The rules are measured: in a run, and for the preview of a quality destination. */
  readonly isJudging: boolean;
  /** A Column, from the SQL of the field at `path`, to which any failure of it will lead. */
  expression(path: JsonPath, sql: Python): Python;
  /** The same for the items of a list, as arguments. */
  expressions(path: JsonPath, items: Python[]): Python;
  /** The same for a whole query, which stays text. */
  query(path: JsonPath, sql: Python): Python;
  assign(dataFrame: Python): void;
  /** Like `assign`, for a call that gives a DataFrame for each of the entry's outputs. */
  assignPorts(dataFrames: Python): void;
  /** Whether the script needs the rows of a named port. One that is not assigned has none. */
  usesPort(port: string): boolean;
  /** Whether the job uses the columns that tell a Delta table's changes apart. */
  namesChangeColumns(): boolean;
  /** `False` for a condition whose verdict on each row must be kept, as it might differ the next time. */
  repeatable(condition: string): Python | undefined;
  /** The arguments that give the node's rules their lines in the job's report, if it has one. */
  report(): { report?: Python; source?: Python };
  statement(code: Python): void;
  /** Makes `{{variable}}` visible to the nodes that follow. */
  publish(variable: string, values: Python): void;
  stopIfEmpty(message: Python | undefined): void;
  /** Applies transforms to a copy of the input, and gives that copy's variable. */
  aside(path: JsonPath, transforms: JsonObject[]): string;
}
