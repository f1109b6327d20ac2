import {
  CodeActionKind,
  DiagnosticSeverity,
  DiagnosticTag,
  type CodeAction,
  type Command,
  type Diagnostic,
  type Range,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { applyTextEdits } from '../core/edit/pieces';
import { endOf } from '../core/syntax/locate';
import type { Fix, Problem, Severity } from '../core/diagnostics/framework/problem';
import type { FixEdits } from '../core/service/features';
import type { ClientSupport } from './client-capabilities';
import { editOf, rangeOf } from './ranges';
import type { Snapshot } from './documents/workspace';

/** Selects a range of a document, for an editor that has no canvas. */
export const SHOW_RANGE_COMMAND = 'jobgraph.server.showRange';

export const IGNORE_IN_PROJECT_COMMAND = 'jobgraph.server.ignoreInProject';

/** Each fix is worked out on the whole text, and a selection may hold hundreds of problems. */
const MAX_ACTIONS = 25;

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function diagnosticOf({ text }: Snapshot, problem: Problem, client: ClientSupport): Diagnostic {
  const { code, message, node, path } = problem;
  // A click in the Problems panel tells a custom editor nothing, so the code links to the node.
  const args = encodeURIComponent(JSON.stringify([text.uri, node ?? null, path]));
  const isOnCanvas = code !== 'syntax' && client.ownClient;
  return {
    range: rangeOf(text, problem.span),
    severity: SEVERITIES[problem.severity],
    source: 'jobgraph',
    code,
    message,
    ...(isOnCanvas && { codeDescription: { href: `command:jobgraph.reveal?${args}` } }),
    ...(code.startsWith('unused-') && { tags: [DiagnosticTag.Unnecessary] }),
  };
}

export function codeActions(snapshot: Snapshot, range: Range, client: ClientSupport): CodeAction[] {
  const { text, service } = snapshot;
  const [start, end] = [text.offsetAt(range.start), text.offsetAt(range.end)];
  const offers = service.problems
    .filter(({ span }) => span.offset <= end && start <= endOf(span))
    .flatMap((problem) => problem.fixes.map((fix) => ({ problem, fix })))
    .sort((first, second) => Number('ignores' in first.fix) - Number('ignores' in second.fix));
  return offers.slice(0, MAX_ACTIONS).flatMap(({ problem, fix }) => {
    const done = service.carryOut(fix);
    if (!done) return [];
    return {
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnosticOf(snapshot, problem, client)],
      isPreferred: fix === problem.fixes[0] && !fix.ignores,
      edit: { changes: { [text.uri]: done.edits.map((edit) => editOf(text, edit)) } },
      command: followUp(text, fix, done, client),
    };
  });
}

/** Does what a fix's edits cannot: changes `jobgraph.json`, or takes the user to the field that is left to them. */
function followUp(
  text: TextDocument,
  { title: fixTitle, goTo, ignores }: Fix,
  { edits, caret }: FixEdits,
  client: ClientSupport,
): Command | undefined {
  if (ignores?.scope === 'project')
    return { title: fixTitle, command: IGNORE_IN_PROJECT_COMMAND, arguments: [text.uri, ignores.code] };
  if (!goTo || caret === undefined) return undefined;
  const edited = TextDocument.create(text.uri, text.languageId, 0, applyTextEdits(text.getText(), edits));
  const range = rangeOf(edited, { offset: caret, length: 0 });
  const title = 'Go to the field';
  if (client.ownClient)
    return { title, command: 'jobgraph.reveal', arguments: [text.uri, goTo.node ?? null, goTo.path, range.start] };
  return client.showsDocuments ? { title, command: SHOW_RANGE_COMMAND, arguments: [text.uri, range] } : undefined;
}
