/** Which writer is to blame for a column that a reader misses. */
import type { Break } from '../analysis/columns/project-facts';
import type { Use } from './links';
import type { TableColumn } from './misses';
import type { ProjectIndex } from './project-index';
import { nodeInWords } from './units';

/** By the id of the unit that is to blame. */
export function breaksIn(index: ProjectIndex, missing: Iterable<string>): Map<string, Break[]> {
  const wanted = new Map<string, TableColumn & { certain: boolean; readers: string[] }>();
  for (const id of missing) {
    const { unit, misses = [] } = index.summaryOf(id) ?? {};
    for (const miss of misses) {
      const key = `${miss.table} ${miss.column.toLowerCase()} ${miss.certain}`;
      const need = wanted.get(key) ?? { ...miss, readers: [] };
      if (unit) need.readers.push(nodeInWords(unit, miss.node));
      wanted.set(key, need);
    }
  }
  const breaks = new Map<string, Break[]>();
  for (const { table, column, certain, readers } of wanted.values()) {
    for (const { unit, node, place } of writersToBlame(index, { table, column }, certain)) {
      const own = breaks.get(unit) ?? [];
      const same = own.find((other) => other.node === node && other.column.toLowerCase() === column.toLowerCase());
      if (same) same.readers = [...same.readers, ...readers].sort();
      else breaks.set(unit, [...own, { node, table: place.name, column, readers: readers.toSorted() }]);
    }
  }
  return breaks;
}

/** Those that take the column away; or, where the miss is certain, the first that could have passed it on. */
function writersToBlame(index: ProjectIndex, { table, column }: TableColumn, certain: boolean): Use[] {
  const tables = new Set([table]);
  const removers: Use[] = [];
  const firsts: Use[] = [];
  for (const key of tables) {
    for (const use of index.links.writersOf(key)) {
      if (index.summaryOf(use.unit)?.outputs.get(use.node)?.removedHere.includes(column.toLowerCase())) {
        removers.push(use);
        continue;
      }
      const passed = index.tablesPassedOn(use);
      if (passed.length === 0) firsts.push(use);
      for (const above of passed) tables.add(above);
    }
  }
  return removers.length > 0 || !certain ? removers : firsts;
}
