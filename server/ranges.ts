import type { Range, TextEdit } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Span } from '../core/syntax/json-document';
import type { Replacement } from '../core/diagnostics/framework/problem';

export const rangeOf = (text: TextDocument, { offset, length }: Span): Range => ({
  start: text.positionAt(offset),
  end: text.positionAt(offset + length),
});

export const editOf = (text: TextDocument, edit: Replacement): TextEdit => ({
  range: rangeOf(text, edit),
  newText: edit.content,
});
