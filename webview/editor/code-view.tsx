import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { selectAll } from '@codemirror/commands';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { narrowedEdit } from '../../core/edit/pieces';
import { codeTheme } from '../controls/code-theme';

/** Code to read. When the text changes, the reader keeps their place. */
export function CodeView({
  label,
  text,
  language,
}: {
  label: string;
  text: string;
  language: Extension;
}): ReactElement {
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
    view.dispatch({ changes: { from: offset, to: offset + length, insert: content } });
  }, [view, text]);

  return <div ref={parent} className="code-view" />;
}
