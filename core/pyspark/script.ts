import type { JsonPath } from '../job/json';

/** A PySpark program, and what a cluster needs to run it. */
export interface Script {
  text: string;
  /** Maven coordinates of the connectors that it uses, on each line of Spark. */
  packages: { spark4: string[]; spark3: string[] };
  /** Settings that Spark must have when it starts. Those that take a comma-separated list are already joined. */
  startConfigs: Record<string, string>;
  /** The names in its `${env:…}` placeholders. */
  environment: string[];
  /** The node behind each line of `build`, by line number from 1. */
  nodeAtLine: Record<number, string>;
}

/** The place in the job file that a failed run blames. */
export interface ErrorLocation {
  node: string;
  /** From the node down to the value; empty where only the node is known. */
  path: JsonPath;
  /** The word at fault, as indexes into that value's text. */
  word?: { start: number; end: number };
}
