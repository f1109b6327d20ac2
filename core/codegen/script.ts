import type { NodeWriter, ValueWriter } from '../metamodel/node-writer';
import type { JobNode } from '../model/job';
import type { JsonPath } from '../syntax/json';
import type { Python } from '../syntax/python';

/** A PySpark program, and what a cluster needs to run it. */
export interface Script {
  text: string;
  /** Maven coordinates of the connectors that it uses, on each line of Spark. */
  packages: { spark4: string[]; spark3: string[] };
  /** What it imports besides PySpark, as pip names them. Only its own Python needs them, and no executor. */
  pythonLibraries?: string[];
  /** Settings that Spark must have when it starts. Those that take a comma-separated list are already joined. */
  startConfigs: Record<string, string>;
  /** The names in its `${env:…}` placeholders. */
  environment: string[];
}

/** The place in the job file that a failed run blames. */
export interface ErrorLocation {
  node: string;
  /** From the node down to the value; empty where only the node is known. */
  path: JsonPath;
  /** The word at fault, as indexes into that value's text. */
  word?: { start: number; end: number };
}

/** Makes a script that looks at some nodes' rows, writes nothing, and is stopped by no rule. */
export interface Inspection {
  /** Links. Only what feeds them is compiled. */
  nodes: readonly string[];
  /** What to do with one of them: a call of the runtime. `frame` is its DataFrame's variable. */
  statement(link: string, frame: string, values: ValueWriter): Python | undefined;
  /** Whether it asks for no row. */
  columnsOnly?: boolean;
  /** Comes before the first node. */
  opening?: Python;
  /** With this the rules are declared, though with no place to write. It ends `build`, and must take them over. */
  afterRules?: Python;
  /** Wraps or replaces the call that reads a source. */
  source?(node: JobNode, read: Python): Python;
  /** Wraps the call that cuts a deep plan, which `python` writes for a DataFrame. */
  cut?(frame: string, python: (rows: string) => Python): Python;
  /** Writes a node that is not muted in place of its entry, and says whether it did. */
  rewrite?(node: JobNode, writer: NodeWriter): boolean;
}
