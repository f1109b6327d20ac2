/** The tables whose column must keep its name, since something that a rename cannot reach relies on it. */
import { formatOf } from '../../catalog/formats/formats';
import { asText } from '../../syntax/json';
import type { Use } from '../links';
import type { ProjectIndex } from '../project-index';
import { nodeInWords, type Unit } from '../units';
import { evolves, isDefinedElsewhere, keepsRows } from '../written-table';
import { holdsWord } from './mentions';
import { stepsOf } from './places-in-files';

/** The reason, as a clause, if there is one. */
export function whyKept(index: ProjectIndex, table: string, name: string): string | undefined {
  const { links } = index;
  const inWords = ({ unit, node }: Use): string => {
    const known = index.unit(unit);
    return known ? nodeInWords(known, node) : node;
  };
  const writers = links.writersOf(table);
  if (writers.length === 0) return 'nothing here writes it';
  for (const use of writers) {
    const { values } = use;
    if (isDefinedElsewhere(values) && !use.isHidden)
      return `${formatOf(asText(values.format))?.title} defines its columns`;
    if (evolves(values) && keepsRows(values)) return 'mergeSchema would add the new name beside the old one';
    const output = index.summaryOf(use.unit)?.outputs.get(use.node);
    const gives = output?.fields.some((field) => field.name.toLowerCase() === name.toLowerCase());
    if (!gives && !output?.complete) return `${inWords(use)} writes it, and its columns are not known`;
  }
  const hidden = links.readersOf(table).find((use) => {
    const unit = use.isHidden ? index.unit(use.unit) : undefined;
    return unit && (unit.code === undefined || mayRelyOn(index, unit, name));
  });
  return hidden && `${inWords(hidden)} reads it in code that a rename cannot change`;
}

/** Whether the name is spelled in a unit or anywhere below it, or may be in a table that it adds rows to. */
function mayRelyOn(index: ProjectIndex, unit: Unit, name: string): boolean {
  const writes = index.links.writesOf(unit.id);
  return (
    writes.some(({ values }) => keepsRows(values)) ||
    [unit, ...unitsBelow(index, writes)].some((other) => spells(index, other, name))
  );
}

export function spells(index: ProjectIndex, unit: Unit, name: string): boolean {
  const { code, job } = unit;
  const python = [...(job.python?.values() ?? [])].map(({ sources }) => [...sources.values()]);
  const steps = stepsOf(index, unit).map(({ periodColumn, homes }) => [
    periodColumn,
    homes.map(({ given, params }) => [Object.values(given), params]),
  ]);
  return holdsWord([code, python, job.params, job.nodes.map(({ values }) => Object.values(values)), steps], name);
}

/** The units that read what is written here, and those that read theirs. */
export function unitsBelow(index: ProjectIndex, writes: readonly Use[]): Unit[] {
  const tables = new Set(writes.map(({ place }) => place.key));
  const units = new Set<string>();
  // The set grows while it is walked.
  for (const table of tables) {
    for (const { unit } of index.links.readersOf(table)) {
      units.add(unit);
      for (const { place } of index.links.writesOf(unit)) tables.add(place.key);
    }
  }
  return [...units].flatMap((id) => index.unit(id) ?? []);
}
