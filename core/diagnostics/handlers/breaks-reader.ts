import type { Break } from '../../analysis/columns/project-facts';
import type { JobNode } from '../../model/job';
import { atMost, listed, quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic, Report } from '../framework/diagnostic';

const MAX_NAMED = 3;

export const BREAKS_READER = {
  code: 'breaks-reader',
  severity: 'warning',
  help: 'Another job or step reads a column that this one does not write. It is shown where the column is taken away, and the reader has its own `unknown-column`.',
} as const;

export const breaksReader: Diagnostic<JobContext> = {
  ...BREAKS_READER,
  *diagnose(context) {
    for (const broken of context.breaks) {
      const writer = context.graph.node(broken.node);
      const output = writer && context.columns.nodes.get(writer)?.output;
      const key = broken.column.toLowerCase();
      // The index may be one edit behind.
      if (!writer || !output?.complete || output.columns.some((column) => column.key === key)) continue;
      yield { ...whereLost(key, writer, context), message: breakInWords(broken) };
    }
  },
};

export function breakInWords({ table, column, readers }: Break): string {
  const who = listed(atMost(readers, MAX_NAMED), 'and');
  return `This leaves ${table} without ${quoted(column)}, which is read by ${who}. Keep the column, or change what reads it: F2 on a column renames it in every file.`;
}

/** The last node that takes the column in, and its name there if it has one. */
function whereLost(key: string, writer: JobNode, { graph, columns }: JobContext): Omit<Report, 'message'> {
  const owner = graph
    .upstreamOf([writer])
    .findLast((node) =>
      [...(columns.nodes.get(node)?.linked.values() ?? [])].some((set) => set.columns.some((own) => own.key === key)),
    );
  if (!owner) return { owner: writer, path: ['path'] };
  const named = columns.references.find(
    (reference) => reference.node === owner && reference.kind === 'column' && reference.column.key === key,
  );
  return named ? { owner, path: named.path, inKey: named.onKey, word: named } : { owner, path: ['id'] };
}
