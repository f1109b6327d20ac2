import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { selectAll } from '@codemirror/commands';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { narrowedEdit } from '../../core/edit/pieces';
import { codeTheme } from '../controls/code-theme';

interface CodeViewProps {
  label: string;
  text: string;
  language: Extension;
  /** It opens with the line that holds this at the top. */
  startAt?: string;
}

/** Code to read. When the text changes, the reader keeps their place. */
export function CodeView({ label, text, language, startAt = '' }: CodeViewProps): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const [firstText] = useState(text);

  useEffect(() => {
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: firstText,
      scrollTo: EditorView.scrollIntoView(Math.max(0, firstText.indexOf(startAt)), { y: 'start' }),
      extensions: [
        codeTheme,
        language,
        lineNumbers(),
        keymap.of([{ key: 'Mod-a', run: selectAll, stopPropagation: true }]),
        EditorState.readOnly.of(true),
        EditorView.editable.of(false),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      ],
    });
    view.current = created;
    return () => created.destroy();
  }, [label, language, firstText, startAt]);

  useEffect(() => {
    if (!view.current) return;
    const { state, scrollDOM } = view.current;
    const last = state.doc.toString();
    if (last === text) return;
    // A change may span the lines in sight, so the place is kept by its distance from the starting line.
    const lineOf = (whole: string): number => whole.slice(0, Math.max(0, whole.indexOf(startAt))).split('\n').length;
    const top = state.doc.lineAt(view.current.lineBlockAtHeight(scrollDOM.scrollTop + 8).from).number;
    const { offset, length, content } = narrowedEdit(0, last, text);
    const changes = state.changes({ from: offset, to: offset + length, insert: content });
    const next = changes.apply(state.doc);
    const line = next.line(Math.max(1, Math.min(next.lines, top + lineOf(text) - lineOf(last))));
    view.current.dispatch({ changes, effects: EditorView.scrollIntoView(line.from, { y: 'start' }) });
  }, [text, startAt]);

  return <div ref={parent} className="code-view" />;
}
