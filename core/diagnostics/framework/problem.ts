import type { Intent } from '../../model/intent';
import type { JsonPath } from '../../syntax/json';
import type { Span, Word } from '../../syntax/json-document';

export type Severity = 'error' | 'warning' | 'info';

/** A value in a job file. */
export interface Place {
  /** The id of its node. Without one, `path` starts at the top of the file. */
  node?: string;
  /** From the node down to the value, which may be missing; empty for the node as a whole. */
  path: JsonPath;
}

export interface Replacement extends Span {
  content: string;
}

export interface Fix {
  title: string;
  intents: Intent[];
  /** Changes to the text itself, for faults that lie below the job's values, such as curly quotes. Never beside intents. */
  replacements?: Replacement[];
  /** The field that the user must fill in afterwards. */
  goTo?: Place;
  /** It only turns the diagnostic off. For the project it has no intents: the server changes `jobgraph.json`. */
  ignores?: { code: string; scope: 'file' | 'project' };
}

/** Plain data, so that it can be sent to the canvas as it is. */
export interface Problem extends Place {
  code: string;
  severity: Severity;
  message: string;
  span: Span;
  /** The part of the value's text that is at fault, or of its key's where `inKey`. */
  word?: Word;
  inKey?: boolean;
  /** The likeliest first. */
  fixes: Fix[];
}

/** Spark has the last word on SQL, so the user may run in spite of these. */
const FORCEABLE_CODES = new Set([
  'sql-syntax',
  'unknown-column',
  'schema-mismatch',
  'ambiguous-column',
  'column-clash',
  'quoted-column',
  'null-comparison',
  'invalid-pattern',
  'unknown-view',
  'misplaced-function',
  'not-aggregated',
  'date-pattern',
]);

/** The problems that stop a job from being compiled or run. If none is left with `force`, offer Run Anyway. */
export function blockingProblems(problems: readonly Problem[], { force = false } = {}): Problem[] {
  return problems.filter(({ severity, code }) => severity === 'error' && !(force && FORCEABLE_CODES.has(code)));
}
