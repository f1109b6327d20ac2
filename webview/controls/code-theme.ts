import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { STYLE_NONCE } from './nonce';
import './code-theme.css';

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: 'code-keyword' },
  { tag: tags.string, class: 'code-string' },
  { tag: tags.number, class: 'code-number' },
  { tag: tags.comment, class: 'code-comment' },
  { tag: [tags.typeName, tags.className], class: 'code-type' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: 'code-function' },
  { tag: [tags.propertyName, tags.special(tags.string)], class: 'code-name' },
]);

/** Makes a CodeMirror editor look like VS Code's, under the page's content security policy. */
export const codeTheme: Extension = [
  EditorView.cspNonce.of(STYLE_NONCE),
  EditorView.editorAttributes.of({ class: 'code' }),
  syntaxHighlighting(colours),
];
