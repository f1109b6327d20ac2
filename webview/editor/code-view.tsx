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
  const [view, setView] = useState<EditorView>();

  useEffect(() => {
    const created = new EditorView({
      parent: parent.current ?? undefined,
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
    setView(created);
    return () => created.destroy();
  }, [label, language]);

  useEffect(() => {
    if (!view) return;
    const { offset, length, content } = narrowedEdit(0, view.state.doc.toString(), text);
    const start = view.state.doc.length === 0 ? text.indexOf(startAt) : -1;
    view.dispatch({
      changes: { from: offset, to: offset + length, insert: content },
      effects: start > 0 ? EditorView.scrollIntoView(start, { y: 'start' }) : [],
    });
  }, [view, text, startAt]);

  return <div ref={parent} className="code-view" />;
}
