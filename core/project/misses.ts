/** The columns that a job or step reads, and that the project's tables lack. */
import { analyseColumns } from '../analysis/columns/analyse';
import type { ColumnAnalysis, Finding, WrittenTable, WrittenTables } from '../analysis/columns/model';
import { asText, valueAt } from '../syntax/json';
import { UNKNOWN } from '../syntax/sql/data-type';
import type { Unit } from './units';

/** Each takes an analysis of the whole job. */
const MAX_TRIALS = 40;

export interface Miss {
  node: string;
  /** The table's key. */
  table: string;
  column: string;
  message: string;
  certain: boolean;
}

export interface TableColumn {
  table: string;
  column: string;
}

/** With `added`, as if those tables had those columns. */
export function analyseUnit(unit: Unit, tables: WrittenTables, added: readonly TableColumn[] = []): ColumnAnalysis {
  const widened = (table: WrittenTable | undefined): WrittenTable | undefined => {
    const more = added.flatMap(({ table: key, column }) =>
      key === table?.key ? [{ name: column, type: UNKNOWN }] : [],
    );
    return table && more.length > 0 ? { ...table, fields: [...table.fields, ...more] } : table;
  };
  return analyseColumns(unit.job, unit.sources, unit.learned, {
    readBy: (source) => widened(tables.readBy(source)),
    named: (parts) => widened(tables.named(parts)),
  });
}

/** A finding is a table's fault if it goes once the table has that column. */
export function missesOf(unit: Unit, tables: WrittenTables, analysis: ColumnAnalysis): Miss[] {
  const read = new Map(analysis.tableReads.map(({ table }) => [table.key, table]));
  const misses: Miss[] = [];
  let standing = analysis.findings.filter(isMissingName);
  let trials = 0;
  for (const finding of [...standing]) {
    const column = nameIn(finding);
    for (const { key: table, fields } of read.values()) {
      const isThere = fields.some(({ name }) => name.toLowerCase() === column.toLowerCase());
      if (isThere || !standing.includes(finding) || ++trials > MAX_TRIALS) continue;
      const left = new Set(analyseUnit(unit, tables, [...misses, { table, column }]).findings.map(placeKey));
      if (left.has(placeKey(finding))) continue;
      const mended = standing.filter((other) => !left.has(placeKey(other)));
      const { node, message, certain } = mended.find((other) => other.certain) ?? finding;
      misses.push({ node: node.includedBy ?? node.id, table, column, message, certain });
      standing = standing.filter((other) => !mended.includes(other));
    }
  }
  return misses;
}

/** To drop a column that is not there breaks nothing. */
const isMissingName = ({ code, node }: Finding): boolean =>
  (code === 'unknown-column' && node.type !== 'drop') || code === 'schema-mismatch';

const placeKey = ({ node, path, start }: Finding): string => JSON.stringify([node.id, path, start]);

function nameIn({ node, path, onKey, start, end }: Finding): string {
  const word = (onKey ? String(path.at(-1)) : asText(valueAt(node.values, path))).slice(start, end);
  return /^`.*`$/s.test(word) ? word.slice(1, -1).replaceAll('``', '`') : word;
}
