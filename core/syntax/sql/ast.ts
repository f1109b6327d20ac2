import type { DataType } from './data-type';
import type { Range } from './lexer';

/** A name without its backticks. Its range includes them. */
export interface Name extends Range {
  text: string;
}

export type Expression =
  /** `text` is a string's content, where it has no escape or placeholder. */
  | { kind: 'literal'; type: DataType; text?: string }
  /** A placeholder, a parameter marker, or nothing where a value is missing. */
  | { kind: 'opaque' }
  /** A placeholder spelled `<name>` or `<<name>>`. */
  | { kind: 'angled'; name: Name }
  | { kind: 'column'; parts: Name[] }
  | Star
  | { kind: 'field'; base: Expression; name: Name }
  | { kind: 'subscript'; base: Expression; index: Expression }
  | { kind: 'cast'; operand: Expression; type: DataType }
  /** A run of operators of one precedence is one flat operation, so that a long one nests no deeper. */
  | { kind: 'operation'; operators: string[]; operands: Expression[] }
  /** A run of AND and OR is flat too, with those words as its `connectives`. */
  | { kind: 'predicate'; operands: Expression[]; comparison?: Comparison; connectives?: string[] }
  /** It has a `comparison` where a value follows CASE. */
  | { kind: 'case'; tests: Expression[]; results: Expression[]; comparison?: Comparison }
  | { kind: 'struct'; items: Item[] }
  | { kind: 'lambda'; parameters: Name[]; body: Expression }
  | { kind: 'subquery'; query: Query }
  | Call;

/** An operator such as `<=`, or the word IN, IS or CASE, with where each of its operands lies. */
export interface Comparison {
  operator: string;
  operands: Range[];
}

export interface Star {
  kind: 'star';
  target: Name[];
  except: Name[][];
}

export interface Call {
  kind: 'call';
  /** More than one part where a catalog holds the function. */
  name: Name[];
  arguments: Expression[];
  /** The expressions in its WITHIN GROUP, FILTER and OVER. */
  clauses: Expression[];
  /** Whether it is only a name and positional arguments. */
  plain: boolean;
  hasNamedArguments?: boolean;
  /** Whether it has OVER. */
  isWindow?: boolean;
  /** The offset after its last clause. */
  end: number;
}

/** An entry of a SELECT list. A generator may have several aliases. */
export interface Item {
  expression: Expression;
  aliases: Name[];
}

export interface Query {
  definitions: { name: Name; columns: Name[]; query: Query }[];
  recursive: boolean;
  /** Joined by UNION, INTERSECT or EXCEPT. */
  terms: QueryTerm[];
  /** The expressions in ORDER BY, LIMIT and their kin. */
  ordering: Expression[];
}

export type QueryTerm = Select | { kind: 'nested'; query: Query };

export interface Select {
  kind: 'select';
  items: Item[];
  from: FromItem[];
  where: Expression[];
  groups: Expression[];
  /** The expressions in HAVING, QUALIFY and WINDOW, which also see the SELECT list's names. */
  after: Expression[];
}

/** A FROM clause as a list: each item adds to, or reshapes, what the items before it give. */
export type FromItem =
  | Join
  | { kind: 'lateral-view'; generator: Expression; alias: Alias }
  /** PIVOT or UNPIVOT. */
  | { kind: 'reshape'; expressions: Expression[] };

export interface Join {
  kind: 'join';
  relation: Relation;
  alias: Alias | undefined;
  /** `comma` for the first relation and for one after a comma. */
  how: 'comma' | 'inner' | 'left' | 'right' | 'full' | 'semi';
  natural: boolean;
  on?: Expression;
  using?: Name[];
}

export type Relation =
  /** `isPast` where it is read as of an earlier version. */
  | { kind: 'table'; name: Name[]; isPast: boolean }
  | { kind: 'query'; query: Query }
  | { kind: 'group'; items: FromItem[] }
  | { kind: 'values'; rows: Expression[] }
  | { kind: 'function'; call: Expression };

export interface Alias {
  name: Name;
  columns: Name[];
}
