import { entryOf, titleOf } from '../../catalog/catalog';
import type { ColumnAnalysis, ColumnSet } from '../../analysis/columns/model';
import type { JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import { variableOf } from '../../analysis/variables';
import { typeText } from '../../syntax/sql/data-type';
import { codeBlock, columnList, itemName, paragraphs, plain } from '../markdown';
import { hasRows } from '../../catalog/ports';
import { linkTo } from '../../model/links';

export function describeNode(node: JobNode, columns: ColumnAnalysis): string | undefined {
  const entry = entryOf(node.type);
  const title = `${itemName(node)} · ${plain(titleOf(node.values))}${node.muted ? ' (muted)' : ''}`;
  return (
    entry &&
    paragraphs(
      title,
      plain(entry.summary(node.values)),
      hasRows(node.type) && describeColumns(columns.nodes.get(node)?.output),
      ...entry.outputs.map(
        ({ port, help = '' }) => port !== undefined && `**${plain(linkTo(node.id, port))}**: ${plain(help)}`,
      ),
    )
  );
}

function describeColumns(set: ColumnSet | undefined): string {
  if (!set || (set.columns.length === 0 && !set.complete))
    return 'Its columns are not known yet. Preview it, or give the source a schema.';
  return paragraphs(columnList(set.columns), !set.complete && 'There may be more columns.');
}

export function describeCollected(collect: JobNode, columns: ColumnAnalysis): string {
  const column = asText(collect.values.column);
  const found = columns.nodes
    .get(collect)
    ?.input.columns.find(({ name }) => name.toLowerCase() === column.toLowerCase());
  const type = found && typeText(found.type);
  const origin = `The distinct values of **${plain(column)}**, collected by ${itemName(collect)}.`;
  return paragraphs(codeBlock(`{{${variableOf(collect)}}}: list${type ? ` of ${type}` : ''}`), origin);
}
