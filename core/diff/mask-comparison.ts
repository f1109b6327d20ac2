/** A comparison that may be shown to others: in a log, in a pull request, or to a model. */
import type { JobDocument } from '../model/job';
import { HIDDEN } from '../params/secret-params';
import { hideSecretLiterals } from '../redaction/secret-literals';
import { MARK, SecretRedactor } from '../redaction/secret-redactor';
import type { CellValue } from '../run/preview';
import { isSecretName } from '../secrets/secret-names';
import { asList, asObject, isObject, valueAt, type Json } from '../syntax/json';
import { parseJson } from '../syntax/json-document';
import type { DestinationDiff, JobComparison } from './comparison';
import type { FieldDiff, NodeDiff } from './job-diff';
import { isPythonFile, printSteps } from './job-version';

export function maskComparison(comparison: JobComparison, before: JobDocument, after: JobDocument): JobComparison {
  const [old, fresh] = [new SecretRedactor(asObject(before.value)), new SecretRedactor(asObject(after.value))];
  // What one version keeps in a secret's place is hidden wherever the other has it, too.
  const scrub = (text: string): string => fresh.scrub(old.scrub(text)).replace(MARK, HIDDEN);
  const scrubbed = (value: Json | undefined): Json | undefined =>
    value === undefined ? undefined : mapTexts(value, scrub);
  const nodeIn = ({ shown }: SecretRedactor, id: string): Json | undefined =>
    asList(shown.nodes).find((node) => asObject(node).id === id);
  const fieldsIn = (fields: FieldDiff[], was: Json | undefined, is: Json | undefined): FieldDiff[] =>
    fields.map(({ path }) => ({ path, before: scrubbed(valueAt(was, path)), after: scrubbed(valueAt(is, path)) }));

  const nodes = comparison.diff.nodes.map(({ node, difference, fields, files }): NodeDiff => {
    const [was, is] = [nodeIn(old, node.id), nodeIn(fresh, node.id)];
    return {
      node: { ...node, values: asObject(scrubbed(is ?? was)) },
      difference,
      fields: fieldsIn(fields, was, is),
      files: files.map(({ file, before, after }) => ({
        file,
        before: before && scrub(maskedCode(file, before)),
        after: after && scrub(maskedCode(file, after)),
      })),
    };
  });
  const settings = fieldsIn(comparison.diff.settings, old.shown, fresh.shown);
  const data = comparison.data?.map((destination) => maskedRows(destination, scrub)) ?? null;
  return { ...comparison, diff: { ...comparison.diff, nodes, settings }, data };
}

function maskedCode(file: string, text: string): string {
  const steps = isPythonFile(file) ? undefined : parseJson(text);
  if (steps?.syntaxErrors.length === 0)
    return printSteps(asList(new SecretRedactor({ nodes: steps.value }).shown.nodes));
  // Python quotes its texts much as SQL does.
  return text.replace(/.+/g, (line) => hideSecretLiterals(line, false, () => HIDDEN));
}

function maskedRows(diff: DestinationDiff, scrub: (text: string) => string): DestinationDiff {
  const cell = (value: Json, name: string): Json => {
    if (value !== null && isSecretName(name)) return HIDDEN;
    if (Array.isArray(value)) return value.map((item) => cell(item, ''));
    if (!isObject(value)) return mapTexts(value, scrub);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cell(item ?? null, key)]));
  };
  const masked = (row: CellValue[] | null): CellValue[] | null =>
    row && row.map((value, at) => cell(value, diff.columns[at]?.name ?? '') as CellValue);
  return { ...diff, rows: diff.rows.map((row) => ({ ...row, before: masked(row.before), after: masked(row.after) })) };
}

function mapTexts(value: Json, change: (text: string) => string): Json {
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isObject(value)) return typeof value === 'string' ? change(value) : value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item ?? null, change)]));
}
