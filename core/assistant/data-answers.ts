/** What the tools that read data tell a coding agent. Each answer has a form that holds no value from the data. */
import { changeLines } from '../diff/change-lines';
import { caveatsOf, columnChangesOf, rowSummaryOf, type DestinationDiff, type JobComparison } from '../diff/comparison';
import { summaryOf, type FieldDiff } from '../diff/job-diff';
import { SecretRedactor } from '../redaction/secret-redactor';
import type { RunFailure } from '../run/failure';
import { isSecretName } from '../secrets/secret-names';
import { asObject } from '../syntax/json';
import { parseJson } from '../syntax/json-document';
import { traceSummary, type TraceStep } from '../trace/trace';

export interface DataAnswer {
  text: string;
  /** Lines with values from the data, which are sent only once the user has seen them and agreed. */
  values: string[];
}

/** `jobText` tells which of the words are the job's own secrets. */
function answer(jobText: string, lines: string[], values: string[]): DataAnswer {
  const redactor = new SecretRedactor(asObject(parseJson(jobText).value));
  return { text: redactor.scrub(lines.join('\n')), values: values.map((line) => redactor.scrub(line)) };
}

export function traceAnswer(jobText: string, steps: readonly TraceStep[]): DataAnswer {
  const lines = steps.map(({ reasons, ...step }) =>
    JSON.stringify({ ...step, why: reasons.length > 0 ? reasons.map(({ message }) => message) : undefined }),
  );
  const values = steps.flatMap(({ node, reasons }) =>
    reasons
      .flatMap(({ examples }) => examples)
      .filter((example) => ![...example.matchAll(/(?:^|, )([^,=]+) = /g)].some(([, name = '']) => isSecretName(name)))
      .map((example) => `${node}: ${example}`),
  );
  const legend = '"rows" is how many traced rows leave each node: null where the trail has ended.';
  return answer(jobText, [traceSummary(steps), legend, ...lines], values);
}

/** Of a comparison whose secrets have been masked. */
export function diffAnswer(jobText: string, { ref, missing, diff, data }: JobComparison): DataAnswer {
  const patch = (label: string, change: Pick<FieldDiff, 'before' | 'after'>): string[] => [
    `  ${label}:`,
    ...changeLines(change).map(({ sign, text }) => `  ${sign} ${text}`),
  ];
  const ofFields = (fields: FieldDiff[]): string[] => fields.flatMap((field) => patch(field.path.join('.'), field));
  const changes = [
    `Against ${ref}${missing === 'before' ? ', which has no such file' : ''}: ${summaryOf(diff) || 'no change'}.`,
    ...(diff.settings.length > 0 ? ['The settings:', ...ofFields(diff.settings)] : []),
    ...diff.nodes
      .filter(({ difference }) => difference !== 'same')
      .flatMap(({ node, difference, fields, files }) => [
        `${node.id} (${node.type}) is ${difference}:`,
        ...ofFields(fields),
        ...files.flatMap((change) => patch(change.file, change)),
      ]),
  ];
  // A name that the job does not spell may have come from the data, as a pivot's do.
  const words = new Set(
    [jobText, ...changes]
      .join('\n')
      .toLowerCase()
      .split(/[^\p{L}\p{N}_]+/u),
  );
  const isSpelled = ({ name }: { name: string }): boolean => words.has(name.toLowerCase());
  const rows = (data ?? []).map((destination) => {
    const columns = columnChangesOf(destination);
    const named = columns.map((column) => `Column ${isSpelled(column) ? column.name : '(not named)'}: ${column.text}.`);
    return [`The rows of ${destination.node}: ${rowSummaryOf(destination)}.`, ...named, ...caveatsOf(destination)].join(
      ' ',
    );
  });
  return answer(jobText, [...changes, ...rows], (data ?? []).flatMap(sampleLines));
}

function sampleLines({ node, columns, keys, rows }: DestinationDiff): string[] {
  return rows.map(({ before, after, differing }) => {
    const cells = columns.flatMap(({ name }, at) => {
      const [was, is] = [before, after].map((row) => JSON.stringify(row?.[at] ?? null));
      if (!before || !after) return `${name} = ${before ? was : is}`;
      return differing.includes(at) ? `${name} = ${was} → ${is}` : keys.includes(name) ? `${name} = ${is}` : [];
    });
    return `${node}, ${!before ? 'added' : !after ? 'removed' : 'changed'}: ${cells.join(', ')}`;
  });
}

/** Spark's messages quote the data, lint's may quote a file's first line, and a cluster's its address. */
export function failureAnswer(jobText: string, { kind, message, node, condition }: RunFailure): DataAnswer {
  if (kind === 'config') return answer(jobText, [`It failed. ${message}`], []);
  if (kind === 'lint') return answer(jobText, ['The job has errors. Call jobgraph_lint_job, and correct them.'], []);
  const cause = kind === 'job' ? `It failed${node ? ` at ${node}` : ''}` : `Spark could not be used (${kind})`;
  return answer(jobText, [`${cause}${condition ? `, with ${condition}` : ''}.`], [`The error: ${message}`]);
}
