import type { ColumnSet } from '../../analysis/columns/model';
import type { LintedJob } from '../../diagnostics/lint-job';
import { locate } from '../../syntax/locate';
import { blockingProblems, type Problem } from '../../diagnostics/framework/problem';
import type { CompiledJob, CompileTarget, JobAnalysis, ShownColumns } from '../../protocol/language';
import { compileToPySpark } from '../../codegen/compile';
import { CompileError } from '../../codegen/compile-error';
import type { ErrorLocation } from '../../codegen/script';
import { failureFixes } from '../../run/failure-fixes';
import { exportJob } from '../../sparquet/export';
import { exportRunnable } from '../../sparquet/runnable/export-runnable';
import { typeText } from '../../syntax/sql/data-type';
import { Graph } from '../../model/graph';
import { linkTo } from '../../model/links';

/** The columns that leave by each link, as plain data. */
export function shownColumns({ job, columns }: LintedJob): Pick<JobAnalysis, 'columnLists' | 'columnsAt'> {
  const graph = new Graph(job.nodes);
  const indexes = new Map<ColumnSet, number>();
  const entries = job.nodes.toReversed().flatMap((node) => {
    const own = node.includedBy ? undefined : columns.nodes.get(node);
    if (!own) return [];
    const ports = [...own.ports].map(([port, set]): [string, ColumnSet] => {
      const whole = graph.node(linkTo(node.id, port));
      return [linkTo(node.id, port), (whole && columns.nodes.get(whole)?.output) ?? set];
    });
    return [...ports, [node.id, own.output] as const].map(([link, set]) => {
      if (!indexes.has(set)) indexes.set(set, indexes.size);
      return [link, indexes.get(set) ?? 0] as const;
    });
  });
  const columnLists = [...indexes.keys()].map((set): ShownColumns => ({
    complete: set.complete,
    columns: set.columns.map(({ name, type, origin }) => ({
      name,
      type: typeText(type),
      origin: origin.node.includedBy ?? origin.node.id,
    })),
  }));
  return { columnLists, columnsAt: Object.fromEntries(entries) };
}

export function compiledJob(linted: LintedJob, to: CompileTarget): Omit<CompiledJob, 'version'> {
  const blockedBy = blockingProblems(linted.problems, { force: true });
  if (blockedBy.length > 0) return { blockedBy, notes: [] };
  try {
    if (to === 'pyspark') return { text: compileToPySpark(linted.job).text, blockedBy, notes: [] };
    const { spec, notes } = to === 'json' ? exportJob(linted.job) : exportRunnable(linted);
    return { text: `${JSON.stringify(spec, null, 2)}\n`, blockedBy, notes };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const location = error.node === undefined ? undefined : { node: error.node, path: [] };
    return { blockedBy: [failureProblem(linted, 'cannot-compile', error.message, location)], notes: [] };
  }
}

/** An error that was found after lint, by the compiler or by Spark. */
export function failureProblem(
  linted: LintedJob,
  code: string,
  message: string,
  location: ErrorLocation | undefined,
): Problem {
  const blamed = linted.job.nodes.find(({ id }) => id === location?.node);
  const problem = { code, severity: 'error' as const, message, fixes: [] };
  if (!blamed || !location) return { ...problem, path: [], span: locate(linted.document, ['name']) };
  const { path, word } = blamed.includedBy ? { path: ['path'], word: undefined } : location;
  const span = locate(linted.document, ['nodes', blamed.index, ...path], { word });
  const offered = blamed.includedBy ? [] : failureFixes({ message, location });
  const fixes = offered.map(({ title, intent }) => ({ title, intents: [intent] }));
  return { ...problem, node: blamed.includedBy ?? blamed.id, path, word, span, fixes };
}
