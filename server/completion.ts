import {
  CompletionItemKind,
  InsertTextFormat,
  type CompletionItem,
  type ParameterInformation,
  type SignatureHelp as LspSignatureHelp,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Completion, SignatureHelp } from '../core/service/features';
import { withoutTabStops } from '../core/service/snippets';
import type { ClientSupport } from './client-capabilities';
import { rangeOf } from './ranges';

const KINDS: Record<Completion['kind'], CompletionItemKind> = {
  column: CompletionItemKind.Field,
  function: CompletionItemKind.Function,
  keyword: CompletionItemKind.Keyword,
  type: CompletionItemKind.TypeParameter,
  param: CompletionItemKind.Constant,
  variable: CompletionItemKind.Variable,
  env: CompletionItemKind.Constant,
  value: CompletionItemKind.EnumMember,
  node: CompletionItemKind.Reference,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
  field: CompletionItemKind.Property,
  snippet: CompletionItemKind.Snippet,
};

export function completionItems(
  text: TextDocument,
  completions: readonly Completion[],
  client: ClientSupport,
): CompletionItem[] {
  const followUp = ({ continues, kind }: Completion): string | false =>
    continues ? 'editor.action.triggerSuggest' : kind === 'function' && 'editor.action.triggerParameterHints';
  return completions.map((completion, rank) => {
    const { label, kind, detail, help, filterText, span, snippet } = completion;
    const command = client.ownClient && followUp(completion);
    return {
      label,
      kind: KINDS[kind],
      detail,
      ...(kind !== 'function' && detail && { labelDetails: { description: detail } }),
      documentation: help,
      filterText,
      sortText: String(rank).padStart(5, '0'),
      insertTextFormat: client.snippets ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      textEdit: { range: rangeOf(text, span), newText: client.snippets ? snippet : withoutTabStops(snippet) },
      ...(command && { command: { title: '', command } }),
    };
  });
}

export function signatureHelpOf({ signatures, help, argument }: SignatureHelp): LspSignatureHelp {
  const forms = signatures.map((label) => {
    const parameters = parametersOf(label);
    const activeParameter = label.includes('...') ? Math.min(argument, parameters.length - 1) : argument;
    return { label, documentation: help, parameters, activeParameter: Math.max(0, activeParameter) };
  });
  const fitting = forms.findIndex(({ parameters, activeParameter }) => activeParameter < parameters.length);
  return { signatures: forms, activeSignature: Math.max(0, fitting), activeParameter: argument };
}

/** The places of `str`, `pos` and `len` in `substr(str, pos[, len])`. */
function parametersOf(signature: string): ParameterInformation[] {
  const start = signature.indexOf('(') + 1;
  const list = start > 0 ? signature.slice(start, signature.indexOf(')', start)) : '';
  return [...list.matchAll(/\w[^,[\]]*(?<! )/g)].map(({ 0: name, index }) => ({
    label: [start + index, start + index + name.length],
  }));
}
