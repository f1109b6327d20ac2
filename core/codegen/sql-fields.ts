import type { NodeWriter } from '../metamodel/node-writer';
import type { JsonPath } from '../syntax/json';
import { call, chain, list, literal, type Python } from '../syntax/python';

type FieldWriter = Pick<NodeWriter, 'node' | 'expression' | 'expressions' | 'query'>;

/** Hands the SQL of one `with` block to the runtime's source map, each piece under its node and field. */
export class SqlFields {
  count = 0;

  /** `node` is Python for the runtime's node, and `parent` leads from that to the fields. */
  writerFor(node: string, parent: JsonPath = []): FieldWriter {
    const mapped = (method: string, path: JsonPath, sql: Python, pieces = 1): Python => {
      this.count += pieces;
      const keys = [...parent, ...path].map(literal);
      return call(`${node}.${method}`, [keys.length > 1 ? call('', keys) : chain(...keys), sql]);
    };
    return {
      node,
      expression: (path, sql) => mapped('expr', path, sql),
      expressions: (path, items) => chain('*', mapped('exprs', path, list(items), items.length)),
      query: (path, sql) => mapped('sql', path, sql),
    };
  }
}
