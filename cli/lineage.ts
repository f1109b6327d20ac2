import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { columnLineage, type ColumnLineage, type ColumnRef } from '../core/project/column-lineage';
import { findColumn, tablesNamed } from '../core/project/find-column';
import type { TableColumn } from '../core/project/misses';
import type { ProjectIndex } from '../core/project/project-index';
import { PlainError } from '../core/run/failure';
import { DOCUMENT_SUFFIXES, indexProject } from '../runner/project/index-project';
import { findFiles } from '../runner/system/find-files';
import { warnIfPartial, withoutControls } from './lint';

export function registerLineage(program: Command): void {
  program
    .command('lineage')
    .description('say where a column comes from, and all that it feeds, without starting Spark')
    .argument('<table.column>', 'such as silver.orders.amount, or out/orders.amount for a folder')
    .argument('[path]', 'the project’s folder, or one of its jobs or pipelines', '.')
    .option('--json', 'print {upstream, downstream}, each a list of {file, node, column}')
    .action(async (named: string, given: string, { json }: { json?: boolean }) => {
      const facts = await stat(given).catch(() => undefined);
      if (!facts) throw new PlainError('config', `There is no file or folder ${given}. Check the path.`);
      const files = facts.isDirectory() ? await findFiles(given, DOCUMENT_SUFFIXES) : [given];
      const index = await indexProject(files);
      warnIfPartial(index);
      const folder = path.resolve(facts.isDirectory() ? given : path.dirname(given));
      const lineage = columnLineage(index, findColumn(index, split(named, index, folder), folder));
      // As lint does, it spells a file's path from where the given one starts.
      const shown = (ref: ColumnRef): ColumnRef => ({
        ...ref,
        file: path.isAbsolute(given) ? ref.file : path.relative('.', ref.file),
      });
      const [upstream, downstream] = [lineage.upstream.map(shown), lineage.downstream.map(shown)];
      if (!json) return console.log(inWords({ ...lineage, upstream, downstream }));
      console.log(JSON.stringify({ upstream, downstream }, null, 2));
      for (const end of lineage.trailEnds) console.error(withoutControls(end));
    });
}

/** Both a table's name and a column's may hold dots, so the longest name of a table wins. */
function split(named: string, index: ProjectIndex, folder: string): TableColumn {
  const ways = [...named.matchAll(/(?<=.)\.(?=.)/g)]
    .map(({ index: at }) => ({ table: named.slice(0, at), column: named.slice(at + 1) }))
    .reverse();
  const way = ways.find(({ table }) => tablesNamed(index, table, folder).length > 0) ?? ways[0];
  if (way && tablesNamed(index, named, folder).length === 0) return way;
  throw new PlainError('config', 'Name a table and one of its columns, as in silver.orders.amount.');
}

function inWords({ upstream, downstream, trailEnds }: ColumnLineage): string {
  const all = [...upstream, ...downstream];
  const widthOf = (key: 'file' | 'node'): number => all.reduce((most, ref) => Math.max(most, ref[key].length), 0);
  const [fileWidth, nodeWidth] = [widthOf('file'), widthOf('node')];
  const section = (title: string, refs: ColumnRef[]): string[] => [
    title,
    ...refs.map(({ file, node, column }) => `  ${file.padEnd(fileWidth)}  ${node.padEnd(nodeWidth)}  ${column}`),
    ...(refs.length === 0 ? ['  Nothing that is known here.'] : []),
  ];
  return [...section('Comes from', upstream), ...section('Feeds', downstream), ...trailEnds]
    .map(withoutControls)
    .join('\n');
}
