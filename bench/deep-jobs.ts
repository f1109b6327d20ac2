/** Jobs whose plans double with every level, over the columns `id` and `x`. */
import type { JsonObject } from '../core/syntax/json';

export interface DeepShape {
  title: string;
  /** One level. Its last node has the id `output`. */
  nodes(input: string, output: string): JsonObject[];
  /** The same in plain PySpark, from `df` to `df`. */
  python: string;
  /** What it does to `x`. */
  step(x: number): number;
}

const CASE = 'CASE WHEN x > 50 THEN 7 ELSE x + 20 END';

export const DEEP_SHAPES = {
  unions: {
    title: 'Forks that end in a union',
    nodes: (input, output) => [
      { id: `${output}_high`, type: 'filter', input, condition: 'x > 50' },
      { id: `${output}_less`, type: 'with_column', input: `${output}_high`, column: 'x', expression: 'x - 7' },
      { id: `${output}_low`, type: 'filter', input, condition: 'x <= 50' },
      { id: `${output}_more`, type: 'with_column', input: `${output}_low`, column: 'x', expression: 'x + 20' },
      { id: output, type: 'concat', input: `${output}_less`, with: `${output}_more` },
    ],
    python: `df.filter("x > 50").withColumn("x", F.expr("x - 7")).unionByName(df.filter("x <= 50").withColumn("x", F.expr("x + 20")))`,
    step: (x) => (x > 50 ? x - 7 : x + 20),
  },
  joins: {
    title: 'Forks that end in a join',
    nodes: (input, output) => [
      { id: `${output}_side`, type: 'select', input, columns: ['id', 'x + 1 AS y'] },
      { id: `${output}_both`, type: 'join', input, with: `${output}_side`, on: ['id'] },
      { id: output, type: 'select', input: `${output}_both`, columns: ['id', '(x + y) % 101 AS x'] },
    ],
    python: `df.join(df.selectExpr("id", "x + 1 AS y"), ["id"]).selectExpr("id", "(x + y) % 101 AS x")`,
    step: (x) => (2 * x + 1) % 101,
  },
  cases: {
    title: '`CASE` steps on one column',
    nodes: (input, output) => [{ id: output, type: 'with_column', input, column: 'x', expression: CASE }],
    python: `df.withColumn("x", F.expr("${CASE}"))`,
    step: (x) => (x > 50 ? 7 : x + 20),
  },
} satisfies Record<string, DeepShape>;

/** Spark moves this through every level. */
export const LAST_FILTER = 'x % 2 = 0';

/** The levels after the node `level0`, and then the filter `kept`. */
export function deepNodes(shape: DeepShape, depth: number): JsonObject[] {
  const levels = Array.from({ length: depth }, (_, level) => shape.nodes(`level${level}`, `level${level + 1}`));
  return [...levels.flat(), { id: 'kept', type: 'filter', input: `level${depth}`, condition: LAST_FILTER }];
}
