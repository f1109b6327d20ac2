import described from './spark-functions.json';

export interface SqlFunction {
  /** In lower case. */
  name: string;
  /** Such as `substr(str, pos[, len])`. */
  signatures: readonly string[];
  description: string;
  /** Spark's family of functions, such as `string`, `agg`, `window` or `generator`. */
  group: string;
}

/** Spark's grammar takes these, so its own list leaves them out. */
const IN_GRAMMAR: SqlFunction[] = [
  ['timestampadd(unit, quantity, timestamp)', 'datetime', 'Adds a number of units, such as DAY, to a timestamp.'],
  ['timestampdiff(unit, start, end)', 'datetime', 'The number of whole units, such as HOUR, between two timestamps.'],
  ['timediff(unit, start, end)', 'datetime', 'The same as `timestampdiff`.'],
  ['try_cast(expr AS type)', 'conversion', 'Casts `expr` to `type`, or gives NULL where it cannot.'],
  ['identifier(name)', 'misc', 'The column or table whose name is the given text, which may be a parameter.'],
].map(([signature = '', group = '', description = '']) => ({
  name: signature.slice(0, signature.indexOf('(')),
  signatures: [signature],
  description,
  group,
}));

/** Spark's built-in functions, by name. scripts/spark-functions.py writes the list. */
export const SQL_FUNCTIONS: ReadonlyMap<string, SqlFunction> = new Map(
  [...described, ...IN_GRAMMAR].map((entry) => [entry.name, entry]),
);
