/** Finds the table and the column that a user names. */
import { PlainError } from '../run/failure';
import { atMost, closestMatches, didYouMean, listed } from '../text/spelling';
import type { LinkedTable, Use } from './links';
import type { TableColumn } from './misses';
import { fileKey } from './places';
import { graphTable } from './project-graph';
import type { ProjectIndex } from './project-index';

const MAX_LISTED = 12;

/** Those with that key, path from `folder` or name; or else those whose name ends so, as in `orders`. `folder`'s own come first. */
export function tablesNamed(index: ProjectIndex, name: string, folder?: string): LinkedTable[] {
  const all = [...index.links.tables.values()];
  const wanted = name.replaceAll('`', '').toLowerCase();
  const matches = [
    all.filter(({ place }) => place.key === name || place.location === fileKey(name, folder)),
    all.filter(({ place }) => place.name.toLowerCase() === wanted),
    all.filter(({ place }) => ['.', '/'].some((mark) => place.name.toLowerCase().endsWith(mark + wanted))),
  ];
  const found = matches.find((tables) => tables.length > 0) ?? [];
  const isNear = ({ unit }: Use): boolean => folder !== undefined && unit.startsWith(`${fileKey(folder)}/`);
  const near = found.filter(({ writers, readers }) => [...writers, ...readers].some(isNear));
  return near.length > 0 ? near : found;
}

export function findColumn(index: ProjectIndex, { table: name, column }: TableColumn, folder?: string): TableColumn {
  const [table, ...others] = tablesNamed(index, name, folder).map((found) => graphTable(index, found));
  if (!table) {
    const names = [...index.links.tables.values()].map(({ place }) => place.name);
    const advice = names.length > 0 ? `They name ${some(names)}.` : '';
    const hint = didYouMean(closestMatches(name, names), advice);
    throw new PlainError('config', `No job or pipeline here reads or writes ${name}.${hint}`);
  }
  if (others.length > 0) {
    const which = [table, ...others].map(
      ({ name: own, writers, readers }) => `${own} of ${[...writers, ...readers][0]?.file}`,
    );
    throw new PlainError(
      'config',
      `${name} may be ${listed(atMost(which, MAX_LISTED), 'or')}. Give its whole name or its path.`,
    );
  }
  const names = table.columns.map((own) => own.name);
  const known = names.find((own) => own.toLowerCase() === column.replaceAll('`', '').toLowerCase());
  if (known === undefined && table.complete) {
    const hint = didYouMean(closestMatches(column, names), `It has ${some(names)}.`);
    throw new PlainError('config', `${table.name} has no column "${column}".${hint}`);
  }
  return { table: table.key, column: known ?? column };
}

const some = (names: string[]): string => listed(atMost(names, MAX_LISTED), 'and');
