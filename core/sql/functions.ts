export interface SqlFunction {
  /** In lower case. */
  name: string;
  /** Such as `substr(str, pos[, len])`. */
  signatures: readonly string[];
  description: string;
  /** Spark's family of functions, such as `string`, `agg`, `window` or `generator`. */
  group: string;
}

/** Spark's built-in functions, by name. */
export const SQL_FUNCTIONS: ReadonlyMap<string, SqlFunction> = new Map();
