/** Small jobs for the tests of column analysis. */
import { analyseColumns } from '../../core/analysis/columns/analyse';
import type { Column, ColumnAnalysis, ColumnSet, Finding } from '../../core/analysis/columns/model';
import { readJob, type Job } from '../../core/model/job';
import { asText, valueAt, type JsonObject } from '../../core/syntax/json';
import { typeText } from '../../core/syntax/sql/data-type';

export const ORDERS =
  'id INT, name STRING, amount DOUBLE, `unit price` DOUBLE, address STRUCT<city: STRING, zip: INT>, ' +
  'items ARRAY<STRUCT<sku: STRING, qty: INT>>, attrs MAP<STRING, STRING>';

export const CUSTOMERS = 'id INT, name STRING, tier STRING';

/** The source `orders` followed by these transforms, `s1` and on. `customers` and `unknown` are there for a `with`. */
export function chainJob(transforms: JsonObject[], rest: JsonObject = {}): Job {
  const nodes: JsonObject[] = [
    { id: 'customers', type: 'source', format: 'json', path: 'customers', schema: CUSTOMERS },
    { id: 'unknown', type: 'source', format: 'delta', path: 'lake.unknown' },
    { id: 'orders', type: 'source', format: 'json', path: 'orders', schema: ORDERS },
    ...transforms.map((step, index) => ({ id: `s${index + 1}`, input: index === 0 ? 'orders' : `s${index}`, ...step })),
  ];
  return readJob({ nodes, ...rest });
}

/** Such as `id int, name string`, with `…` where there may be more. */
export function printColumns({ columns, complete }: ColumnSet): string {
  const listed = columns.map(({ name, type }) => `${name} ${typeText(type)}`.trim());
  return [...listed, ...(complete ? [] : ['…'])].join(', ');
}

export function lastColumns(job: Job, analysis: ColumnAnalysis = analyseColumns(job)): ColumnSet {
  return analysis.nodes.get(job.nodes.at(-1)!)!.output;
}

/** Such as `unknown-column nme`, with `?` after a finding that is not certain. */
export function printFinding({ code, node, path, onKey, start, end, certain }: Finding): string {
  const text = onKey ? String(path.at(-1)) : asText(valueAt(node.values, path));
  return `${code} ${text.slice(start, end)}${certain ? '' : '?'}`;
}

/** Where our claims contradict Spark's names and types. A `?` in one of our types claims nothing. */
export function differences(ours: ColumnSet, sparks: [name: string, type: string][]): string[] {
  const printed = `${printColumns(ours)} <> ${sparks.map((column) => column.join(' ')).join(', ')}`;
  const agrees = (column: Column, [name, type]: [string, string] = ['', '']): boolean => {
    const claimed = (typeText(column.type) || '?').replace(/[^\w?]/g, '\\$&').replace(/(?:\\,)?\?/g, '.*');
    return column.name === name && new RegExp(`^${claimed}$`).test(type);
  };
  if (ours.complete) {
    return ours.columns.length === sparks.length && ours.columns.every((column, at) => agrees(column, sparks[at]))
      ? []
      : [printed];
  }
  // In an incomplete list a column may be absent after all, but not be there with another type.
  const contradicts = (column: Column): boolean => {
    const namesakes = sparks.filter(([name]) => name === column.name);
    return namesakes.length > 0 && !namesakes.some((namesake) => agrees(column, namesake));
  };
  return ours.columns.some(contradicts) ? [printed] : [];
}
