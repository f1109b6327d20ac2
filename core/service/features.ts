import type { Span } from '../syntax/json-document';
import type { Replacement } from '../diagnostics/framework/problem';
import type { FieldCompletion } from '../protocol/language';

export interface Completion extends Pick<FieldCompletion, 'label' | 'detail' | 'help' | 'filterText'> {
  kind: FieldCompletion['kind'] | 'field' | 'snippet';
  /** What `snippet` replaces. */
  span: Span;
  /** In LSP's snippet syntax. */
  snippet: string;
  /** More can be suggested as soon as it is accepted, as for the value of a new key. */
  continues?: boolean;
}

export interface FixEdits {
  edits: Replacement[];
  /** Where the user goes on typing, as an offset into the edited text. */
  caret?: number;
}

export interface Hover {
  span: Span;
  markdown: string;
}

export interface SignatureHelp {
  signatures: readonly string[];
  help: string;
  argument: number;
}

/** A name that the file declares and uses. */
export interface Occurrences {
  name: string;
  isParam: boolean;
  /** The one at the caret. */
  current: Span;
  declarations: Span[];
  uses: Span[];
  /** Why it cannot take the new name. `givenIn` is a file that gives this parameter its value. */
  refuseRename(newName: string, givenIn?: string): string | undefined;
}

export interface OutlineItem {
  name: string;
  detail: string;
  kind: 'group' | 'param' | 'node';
  span: Span;
  nameSpan: Span;
  children: OutlineItem[];
}

/** A command of our own client. It gets the document's URI, then `args`. */
export interface Lens {
  span: Span;
  title: string;
  command: string;
  args: string[];
}
