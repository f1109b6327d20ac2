import {
  acceptCompletion,
  autocompletion,
  completionKeymap,
  pickedCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { Compartment, EditorState, Prec, type Extension } from '@codemirror/state';
import { keymap, tooltips, type EditorView } from '@codemirror/view';
import type { FieldCompletion } from '../../../core/protocol/language';

export type Completer = (text: string, caret: number) => Promise<FieldCompletion[]>;

const ICONS: Record<FieldCompletion['kind'], string> = {
  column: 'symbol-field',
  function: 'symbol-method',
  keyword: 'symbol-keyword',
  type: 'symbol-class',
  param: 'symbol-variable',
  variable: 'symbol-array',
  env: 'symbol-constant',
  value: 'symbol-enum-member',
  node: 'symbol-interface',
  file: 'file',
  folder: 'folder',
};

const OPENS_LIST = /[\p{L}\p{N}_.{</:`]$/u;
const ENDS_IN_NUMBER = /(^|[^\p{L}\p{N}_.])\d[\d.]*$/u;
// Enough to keep the server's order among equals, and too little to beat a whole match.
const BOOST_RANGE = 50;

/**
 * A list that follows the typing has its best match selected. One that is only opened has none, so that Tab and Enter
 * change nothing until the user has picked something.
 */
export function completing(completerOf: () => Completer | undefined): Extension {
  const mode = new Compartment();
  const isTyping = (state: EditorState): boolean => mode.get(state) === typing;
  const source = async ({ state, pos, explicit, view }: CompletionContext): Promise<CompletionResult | null> => {
    const text = state.doc.toString();
    const before = text.slice(0, pos);
    if (!explicit && (!OPENS_LIST.test(before) || ENDS_IN_NUMBER.test(before))) return null;
    const items = (await completerOf()?.(text, pos)) ?? [];
    // A list that opened after the focus had moved on would never close.
    if (items.length === 0 || !view?.hasFocus) return null;
    const from = items.reduce((first, { start }) => Math.min(first, start), pos);
    const typed = text.slice(from, pos);
    // A box that holds a whole name is opened to choose another, so that name must not narrow the list.
    const showsAll = !isTyping(state) && items.some((item) => item.text === text);
    return {
      from,
      options: items.map((item, index) => optionFor(item, index / items.length, text.slice(from, item.start), pos)),
      filter: !showsAll,
      validFor: showsAll ? undefined : (now) => now.startsWith(typed) && /^\w*$/.test(now.slice(typed.length)),
    };
  };
  const listing = (selectOnOpen: boolean): Extension =>
    autocompletion({
      selectOnOpen,
      override: [source],
      icons: false,
      defaultKeymap: false,
      activateOnTypingDelay: 30,
      interactionDelay: 0,
      activateOnCompletion: ({ type }) => type === 'folder',
      compareCompletions: () => 0,
      tooltipClass: () => 'suggestions',
      addToOptions: [{ position: 20, render: iconFor }],
    });
  const [typing, browsing] = [listing(true), listing(false)];
  return [
    mode.of(browsing),
    EditorState.transactionExtender.of((transaction) => {
      if (!transaction.docChanged && !transaction.selection) return null;
      const types =
        transaction.newDoc.length > 0 && ['input', 'delete'].some((event) => transaction.isUserEvent(event));
      return types === isTyping(transaction.startState)
        ? null
        : { effects: mode.reconfigure(types ? typing : browsing) };
    }),
    Prec.highest(keymap.of([{ key: 'Tab', run: accept }, { key: 'Enter', run: accept }, ...completionKeymap])),
    tooltips({ parent: tooltipLayer(), position: 'fixed' }),
  ];
}

/** Where the word was already typed in full, the key goes on to do what it does without a list. */
function accept(view: EditorView): boolean {
  const before = view.state.doc;
  return acceptCompletion(view) && !view.state.doc.eq(before);
}

function optionFor(item: FieldCompletion, rank: number, lead: string, askedAt: number): Completion {
  const label = lead + (item.filterText ?? item.label);
  return {
    label,
    displayLabel: label === item.label ? undefined : item.label,
    detail: item.detail,
    info: item.help,
    type: item.kind,
    boost: -rank * BOOST_RANGE,
    apply(view, completion, _from, caret) {
      const to = Math.min(view.state.doc.length, caret + Math.max(0, item.end - askedAt));
      view.dispatch({
        changes: { from: item.start, to, insert: item.text },
        selection: { anchor: item.start + (item.caret ?? item.text.length) },
        annotations: pickedCompletion.of(completion),
        userEvent: 'input.complete',
      });
    },
  };
}

function iconFor({ type }: Completion): HTMLElement {
  const icon = document.createElement('span');
  icon.className = `codicon codicon-${ICONS[type as FieldCompletion['kind']]} suggestion-${type}`;
  icon.ariaHidden = 'true';
  return icon;
}

/** Outside the inspector, which would clip them. */
function tooltipLayer(): HTMLElement {
  const layer = document.querySelector<HTMLElement>('.tooltip-layer');
  return (
    layer ?? document.body.appendChild(Object.assign(document.createElement('div'), { className: 'tooltip-layer' }))
  );
}
