import type { JsonPath } from '../../syntax/json';
import type { Span, Word } from '../../syntax/json-document';
import type { Fix, Severity } from './problem';

/** An item of the file's main list, such as a node of a job. */
export interface Owner {
  index: number;
  id: string;
  includedBy?: string;
}

/** What a diagnostic found. */
export interface Report {
  /** Without one, paths start at the top of the file. */
  owner?: Owner;
  path: JsonPath;
  word?: Word;
  inKey?: boolean;
  /** Where to show it, if not at `path`. */
  span?: Span;
  message: string;
  /** Where it differs from the diagnostic's. */
  severity?: Severity;
  fixes?: Fix[];
  /** Other fields that are wrong only because of this fault. No later diagnostic reports them. */
  explains?: JsonPath[];
}

export interface Diagnostic<Context> {
  code: string;
  severity: Severity;
  /** For the reference: what it reports, and why that matters. */
  help: string;
  /** For the reference: what its quick fixes do. */
  fixHelp?: string;
  /** It judges a node by that node alone, so it still runs on the intact nodes of a text that is not JSON. */
  isLocal?: boolean;
  diagnose(context: Context): Iterable<Report>;
}
