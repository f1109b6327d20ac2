/** Go to Definition and Find References, across files. */
import type { TableColumn } from '../misses';
import type { ProjectIndex } from '../project-index';
import { writerIn } from '../units';
import { columnAt, periodPlace, placeInFile, stepsOf, type FilePlace, type TextCaret } from './places-in-files';
import { Thread } from './thread';

export interface ColumnUse extends FilePlace {
  declares?: boolean;
}

/** The nodes and steps that write a table. */
export function tableDefinitions(index: ProjectIndex, table: string): FilePlace[] {
  return index.links.writersOf(table).flatMap((use) => {
    const unit = index.unit(use.unit);
    const node = unit?.job.nodes.find(({ id }) => id === use.node);
    if (!unit || !node) return [];
    return unit.step
      ? { file: unit.file, path: ['steps', unit.step.index, 'table'] }
      : placeInFile(unit, { node, path: ['path'] });
  });
}

/** Where a table's column got its name or its values, however many tables above. */
export function columnDefinitions(index: ProjectIndex, { table, column }: TableColumn): FilePlace[] {
  const found: FilePlace[] = [];
  const tables = new Set([table]);
  // The set grows while it is walked.
  for (const key of tables) {
    for (const use of index.links.writersOf(key)) {
      const unit = index.unit(use.unit);
      const writer = unit && writerIn(unit, use.node);
      const written = writer && index.analyse(unit).nodes.get(writer)?.output;
      const { origin } = written?.columns.find((own) => own.key === column.toLowerCase()) ?? {};
      if (origin?.table && !origin.word) tables.add(origin.table.key);
      else if (unit && origin) found.push(placeInFile(unit, origin, origin.word));
    }
  }
  return found.length > 0 ? found : tableDefinitions(index, table);
}

/** Every word that names the column at the caret, for as long as it keeps that name. */
export function columnUses(index: ProjectIndex, caret: TextCaret): ColumnUse[] | undefined {
  const start = columnAt(index, caret);
  if (!start) return undefined;
  const thread = new Thread(index, start.strands, start.strand);
  return [...thread.pieces.values()].flatMap(({ unit, sites }) => {
    const writes = index.links.writesOf(unit.id).some(({ place }) => thread.tables.has(place.key));
    const periods = (writes ? stepsOf(index, unit) : []).flatMap((step) => periodPlace(step, start.strands.key) ?? []);
    return [...sites.map((site) => ({ ...placeInFile(unit, site, site), declares: site.declares })), ...periods];
  });
}
