import type { JsonPath } from '../../syntax/json';
import { treeAt, type JsonDocument, type Word } from '../../syntax/json-document';
import { endOf, locate } from '../../syntax/locate';
import type { Fix, Problem, Severity } from './problem';
import type { Owner, Report, Diagnostic } from './diagnostic';

export const MAX_PROBLEMS_PER_DIAGNOSTIC = 200;
const MORE = 'There are more problems of this kind. Fix those shown to see the rest.';

export interface LintedFile {
  json: JsonDocument;
  /** The top-level key of the list that holds the owners. */
  listKey: string;
}

/**
 * The problems that the diagnostics find, in the order of the text. A field that has an error gets nothing from later
 * ones, so list the diagnostics that name a cause before those that see only its effects.
 */
export function runDiagnostics<Context extends LintedFile>(
  diagnostics: readonly Diagnostic<Context>[],
  context: Context,
  reword: (report: Report) => Report | undefined = (report) => report,
): Problem[] {
  const isBroken = context.json.syntaxErrors.length > 0;
  const claims = new Claims();
  const problems: Problem[] = [];
  for (const diagnostic of diagnostics.filter(({ isLocal }) => isLocal || !isBroken)) {
    const accepted: Report[] = [];
    // Each severity has a limit of its own, so that warnings never crowd out an error.
    const counts = new Map<Severity, number>();
    for (const report of diagnostic.diagnose(context)) {
      if (claims.cover(report) || (isBroken && !report.span && !isIntact(context, report.owner))) continue;
      const severity = report.severity ?? diagnostic.severity;
      const count = counts.get(severity) ?? 0;
      counts.set(severity, count + 1);
      if (count < MAX_PROBLEMS_PER_DIAGNOSTIC) accepted.push(report);
      if (count === MAX_PROBLEMS_PER_DIAGNOSTIC) accepted.push({ path: [], severity, message: MORE });
      if (count === MAX_PROBLEMS_PER_DIAGNOSTIC && severity === 'error') break;
    }
    for (const report of accepted) {
      if ((report.severity ?? diagnostic.severity) === 'error') claims.add(report);
      const shown = reword(report);
      if (shown) problems.push(problemOf(diagnostic, shown, context));
    }
  }
  return problems.sort((first, second) => first.span.offset - second.span.offset);
}

/** Whether the parser read all of an owner without a syntax error. */
export function isIntact({ json, listKey }: LintedFile, owner: Owner | undefined): boolean {
  const tree = owner?.id ? treeAt(json.tree, [listKey, owner.index]) : undefined;
  return tree !== undefined && !json.syntaxErrors.some(({ offset }) => offset > tree.offset && offset <= endOf(tree));
}

function problemOf<Context>(diagnostic: Diagnostic<Context>, report: Report, { json, listKey }: LintedFile): Problem {
  const { owner, word, inKey, message } = report;
  const base = owner ? [listKey, owner.index] : [];
  // An id that is missing, or that an earlier owner has too, cannot address this one.
  const items = treeAt(json.tree, [listKey])?.children ?? [];
  const isNamed = owner?.id && items.findIndex((item) => treeAt(item, ['id'])?.value === owner.id) === owner.index;
  const fixes = report.fixes ?? [];
  return {
    code: diagnostic.code,
    severity: report.severity ?? diagnostic.severity,
    message,
    span: report.span ?? locate(json, [...base, ...report.path], report),
    ...(owner?.id ? { node: owner.id, path: report.path } : { path: [...base, ...report.path] }),
    ...(word && { word: { start: word.start, end: word.end } }),
    ...(inKey && { inKey }),
    fixes: owner && !isNamed ? fixes.flatMap((fix) => byPosition(fix, owner, base)) : fixes,
  };
}

function byPosition(fix: Fix, owner: Owner, base: JsonPath): Fix[] {
  if (!fix.intents.every((intent) => 'path' in intent)) return [];
  const intents = fix.intents.map((intent) =>
    intent.node === owner.id ? { ...intent, node: undefined, path: [...base, ...intent.path] } : intent,
  );
  return [{ ...fix, intents, goTo: undefined }];
}

/** The fields, and words in them, that already have an error. */
class Claims {
  private readonly byOwner = new Map<string, { path: JsonPath; word?: Word }[]>();

  add({ owner, path, word, explains = [] }: Report): void {
    const claims = this.byOwner.get(keyOf(owner)) ?? [];
    if (path.length > 0) claims.push({ path, word });
    claims.push(...explains.map((explained) => ({ path: explained })));
    this.byOwner.set(keyOf(owner), claims);
  }

  cover({ owner, path, word }: Report): boolean {
    return (this.byOwner.get(keyOf(owner)) ?? []).some(
      (claim) =>
        startsWith(path, claim.path) &&
        (!claim.word || !word || (word.start < claim.word.end && claim.word.start <= word.end)),
    );
  }
}

const keyOf = (owner: Owner | undefined): string => (owner ? `${owner.index} ${owner.id}` : '');

export const startsWith = (path: JsonPath, start: JsonPath): boolean =>
  start.every((key, depth) => path[depth] === key);
