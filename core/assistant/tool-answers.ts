/** What the language-model tools tell the user's own coding agent. */
import { asObject } from '../syntax/json';
import { lineAt, parseJson } from '../syntax/json-document';
import { didYouMean, closestMatches, listed } from '../text/spelling';
import type { ColumnLineage, ColumnRef } from '../project/column-lineage';
import type { DraftLint } from '../protocol/language';
import { counted } from '../run/wording';
import { columnsText, problemLines } from './prompt';
import { SecretRedactor } from '../redaction/secret-redactor';

const MAX_IDS_LISTED = 50;
const MAX_REFS_LISTED = 200;

export function lintAnswer(text: string, { problems }: DraftLint): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const verdict = errors === 0 ? 'The job has no errors.' : `The job has ${counted(errors, 'error')}, and cannot run.`;
  const worstFirst = ['error', 'warning', 'info'].flatMap((wanted) =>
    problems.filter(({ severity }) => severity === wanted),
  );
  const lines = problemLines(worstFirst, ({ span }) => lineAt(text, span.offset));
  return new SecretRedactor(asObject(parseJson(text).value)).scrub(`${verdict}\n${lines}`.trim());
}

export function columnsAnswer(node: string, { columnLists, columnsAt }: DraftLint): string {
  const ids = Object.keys(columnsAt).reverse();
  if (ids.includes(node)) return `The columns that leave ${node}: ${columnsText(columnLists[columnsAt[node] ?? -1])}.`;
  const known =
    ids.length > 0
      ? `The ids are ${listed(ids.slice(0, MAX_IDS_LISTED), 'and')}.`
      : 'The job has no nodes that can be read.';
  return `There is no node "${node}".${didYouMean(closestMatches(node, ids), known)}`;
}

export function lineageAnswer(
  { upstream, downstream, trailEnds }: ColumnLineage,
  shown: (file: string) => string,
): string {
  const section = (title: string, refs: ColumnRef[]): string[] => [
    `${title}, the nearest first:`,
    ...refs.slice(0, MAX_REFS_LISTED).map((ref) => JSON.stringify({ ...ref, file: shown(ref.file) })),
    ...(refs.length > MAX_REFS_LISTED ? [`And ${refs.length - MAX_REFS_LISTED} more.`] : []),
    ...(refs.length === 0 ? ['Nothing that is known here.'] : []),
  ];
  return [...section('It comes from', upstream), ...section('It feeds', downstream), ...trailEnds].join('\n');
}

/** The names that an error offers for an unknown column may be a file's first row. */
export const withoutColumnNames = (message: string): string =>
  message.replace(/( has no column ".*?"\.) [^]*/, '$1 Call jobgraph_columns_at_node for the names.');
