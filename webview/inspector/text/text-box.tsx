import { closeCompletion, completionStatus, startCompletion } from '@codemirror/autocomplete';
import { insertNewlineKeepIndent, standardKeymap } from '@codemirror/commands';
import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Compartment, EditorState, Transaction, type Extension } from '@codemirror/state';
import { EditorView, keymap, placeholder as showPlaceholder } from '@codemirror/view';
import { useEffect, useLayoutEffect, useRef, type ReactElement, type ReactNode, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import { narrowedEdit } from '../../../core/edit/pieces';
import type { Problem } from '../../../core/diagnostics/framework/problem';
import { codeTheme } from '../../controls/code-theme';
import { Icon } from '../../controls/icon';
import { completing, type Completer } from './completion';
import { placeholderColours, sqlColours, visibleTabs } from './highlighting';
import './text-box.css';

/** `filled` is text in which placeholders are filled in. */
export type TextKind = 'plain' | 'filled' | 'prose' | 'sql' | 'query';

interface TextBoxProps {
  /** Fixed for the life of the box. */
  kind: TextKind;
  text: string;
  /** Whether what the box holds may stay although it is not `text`, as 1.50 may for 1.5. */
  stillHolds(typed: string): boolean;
  label: string;
  describedBy: string;
  placeholder?: string;
  required?: boolean;
  invalid: boolean;
  readOnly: boolean;
  problems: readonly Problem[];
  /** Gives squiggles ahead of the document, which trails the typing. */
  draftProblems?(text: string): Promise<Problem[]> | undefined;
  completions?: Completer;
  /** It opens its completions on a click. */
  isPicker?: boolean;
  onType(text: string): void;
  /** With this, a line break takes Shift+Enter. */
  onEnter?(box: HTMLElement): void;
  onBlur?(): void;
  /** Shown at its right edge. */
  children?: ReactNode;
}

const DRAFT_LINT_DELAY_MS = 250;
const COLOURS: Record<TextKind, Extension> = {
  plain: visibleTabs,
  filled: [placeholderColours, visibleTabs],
  prose: [],
  sql: sqlColours,
  query: sqlColours,
};

const settings = new Compartment();
const hasLines = (kind: TextKind): boolean => kind !== 'plain' && kind !== 'filled';

/** A box for text of the document. It has no history of its own: undo is the document's. */
export function TextBox(props: TextBoxProps): ReactElement {
  const { kind, label, describedBy, placeholder, required, invalid, readOnly, isPicker, children } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useRef(props);

  useLayoutEffect(() => {
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest.current.text,
      selection: { anchor: latest.current.text.length },
      extensions: extensionsFor(latest),
    });
    view.current = created;
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    latest.current = props;
    const typed = view.current?.state.doc.toString() ?? '';
    if (typed === props.text || props.stillHolds(typed)) return;
    const { offset, length, content } = narrowedEdit(0, typed, props.text);
    view.current?.dispatch({
      changes: { from: offset, to: offset + length, insert: content },
      selection: { anchor: offset + content.length },
      annotations: Transaction.remote.of(true),
    });
  });

  useLayoutEffect(() => {
    const attributes = {
      'aria-label': label,
      'aria-describedby': describedBy,
      'aria-multiline': String(hasLines(kind)),
      'aria-required': String(required === true),
      'aria-invalid': String(invalid),
    };
    view.current?.dispatch({
      effects: settings.reconfigure([
        EditorView.contentAttributes.of(attributes),
        EditorState.readOnly.of(readOnly),
        placeholder ? showPlaceholder(placeholder) : [],
      ]),
    });
  }, [kind, label, describedBy, placeholder, required, invalid, readOnly]);

  useSquiggles(view, latest, props);

  const toggleList = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (!view.current) return;
    view.current.focus();
    if (!closeCompletion(view.current)) browse(view.current);
  };

  return (
    <div className={`box box-${kind} ${invalid ? 'box-invalid' : ''} ${readOnly ? 'box-read-only' : ''}`}>
      {/* VS Code would act on a key again, and late: its Select All would make the next letter replace the text. */}
      <div ref={parent} className="box-text" onKeyDown={(event) => event.defaultPrevented && event.stopPropagation()} />
      {children}
      {isPicker && !readOnly && (
        <span className="box-opener" title="Show the choices (Down Arrow)" onMouseDown={toggleList}>
          <Icon name="chevron-down" />
        </span>
      )}
    </div>
  );
}

function browse(view: EditorView): boolean {
  view.dispatch({ selection: { anchor: view.state.doc.length } });
  return startCompletion(view);
}

function extensionsFor(props: RefObject<TextBoxProps>): Extension {
  const { kind } = props.current;
  const breakLine = (view: EditorView): boolean => !hasLines(kind) || insertNewlineKeepIndent(view) || true;
  const openList = (view: EditorView): boolean =>
    props.current.isPicker === true && !view.state.readOnly && !completionStatus(view.state) && browse(view);
  const enter = (view: EditorView): boolean => {
    if (!props.current.onEnter) return breakLine(view);
    props.current.onEnter(view.dom);
    return true;
  };
  return [
    codeTheme,
    COLOURS[kind],
    settings.of([]),
    completing(() => props.current.completions),
    keymap.of([{ key: 'Enter', run: enter, shift: breakLine }, { key: 'ArrowDown', run: openList }, ...standardKeymap]),
    EditorView.lineWrapping,
    // With this, a carriage return in the file's value survives an edit.
    EditorState.lineSeparator.of('\n'),
    EditorView.clipboardInputFilter.of((text) =>
      hasLines(kind) ? text.replace(/\r\n?/g, '\n') : text.replace(/[\r\n]+$/, '').replace(/[\r\n]+/g, ' '),
    ),
    EditorView.domEventHandlers({
      click: (_, view) => void (view.state.doc.length === 0 && openList(view)),
      blur: () => void props.current.onBlur?.(),
    }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((transaction) => transaction.annotation(Transaction.remote))) return;
      // The next keystroke must meet the form as this one leaves it: a row that it made, a key that it renamed.
      flushSync(() => props.current.onType(state.doc.toString()));
    }),
  ];
}

function useSquiggles(
  view: RefObject<EditorView | undefined>,
  latest: RefObject<TextBoxProps>,
  { text, problems }: TextBoxProps,
): void {
  const fingerprint = JSON.stringify(problems.map(({ word, message }) => [word, message]));
  const hasSquiggles = useRef(false);
  useEffect(() => {
    let isCurrent = true;
    const show = (found: readonly Problem[] | undefined): void => {
      if (!isCurrent || !view.current || !found || (found.length === 0 && !hasSquiggles.current)) return;
      hasSquiggles.current = found.length > 0;
      view.current.dispatch(setDiagnostics(view.current.state, squigglesFor(found, view.current.state.doc.length)));
    };
    const { draftProblems } = latest.current;
    if (!draftProblems || !view.current?.hasFocus) return show(latest.current.problems);
    const timer = setTimeout(() => draftProblems(text)?.then(show, () => show([])), DRAFT_LINT_DELAY_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [view, latest, text, fingerprint]);
}

function squigglesFor(problems: readonly Problem[], length: number): Diagnostic[] {
  return problems.flatMap(({ word, severity, message }) => {
    if (!word || length === 0) return [];
    // What is missing at the end is marked on the last character.
    const from = Math.min(word.start, length - 1);
    return [{ from, to: Math.min(Math.max(word.end, from + 1), length), severity, message }];
  });
}
