import { fieldsOf } from '../../catalog/catalog';
import { fieldAt, shapeFor } from '../../metamodel/walk';
import type { ColumnAnalysis, Finding } from '../../analysis/columns/model';
import type { JobNode } from '../../model/job';
import { asText, valueAt } from '../../syntax/json';
import { missingBackticks } from '../framework/backticks';
import { replaceWord } from '../framework/fixes';
import type { JobContext } from './job-context';
import type { Report } from '../framework/diagnostic';
import { isIntact } from '../framework/run-diagnostics';
import { didYouMean, closestMatches } from '../../text/spelling';

const MAX_ALTERNATIVES = 4;

/** The column analysis's findings of one code, each with its likely corrections. */
export function reportsOf(code: Finding['code'], context: JobContext): Iterable<Report> {
  return findingReports(code, context.columns, code.endsWith('column') ? belowDamage(context) : undefined);
}

/** The nodes in `doubtful` get none. */
export function* findingReports(
  code: Finding['code'],
  columns: ColumnAnalysis,
  doubtful?: Set<JobNode>,
): Iterable<Report> {
  const findings = columns.findings.filter((finding) => finding.code === code);
  let explained: Report | undefined;
  for (const finding of findings) {
    const { node: owner, path, onKey: inKey, start, end, message, certain, candidates } = finding;
    if (doubtful?.has(owner)) continue;
    const place = { owner, path, inKey };
    const word = { start, end };
    const text = inKey ? String(path.at(-1)) : asText(valueAt(owner.values, path));
    const severity = certain ? 'error' : 'warning';
    const cause = isSql(finding) ? missingBackticks(finding, text, columns.nodes.get(owner)) : undefined;
    if (cause) {
      // Both halves of `net-total` are unknown columns, and that is one fault.
      if (
        explained?.owner !== owner ||
        String(explained.path) !== String(path) ||
        explained.word?.start !== cause.word?.start
      )
        yield { ...cause, severity };
      explained = cause;
      continue;
    }
    const isSlip = code.startsWith('unknown') || code === 'schema-mismatch';
    const meant = isSlip ? closestMatches(text.slice(start, end), candidates) : candidates.slice(0, MAX_ALTERNATIVES);
    const fixes = meant.map((to) => replaceWord(`Change to ${to}`, place, text, word, to));
    yield {
      ...place,
      word,
      message: message + (isSlip ? didYouMean(meant) : ''),
      severity,
      fixes,
    };
  }
}

function isSql({ node, path, onKey }: Finding): boolean {
  const shape = fieldAt(fieldsOf(node.values), node.values, path)?.shape;
  return !onKey && shape !== undefined && shapeFor(shape, '')?.kind === 'sql';
}

/** The nodes fed by one that is half typed, whose columns are therefore not yet what they will be. */
function belowDamage(context: JobContext): Set<JobNode> {
  const below = new Set<JobNode>();
  if (context.json.syntaxErrors.length === 0) return below;
  for (const node of context.graph.order) {
    if (context.graph.inputsOf(node).some((input) => below.has(input) || !isIntact(context, input))) below.add(node);
  }
  return below;
}
