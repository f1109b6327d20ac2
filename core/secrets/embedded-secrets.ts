/** Finds the secrets inside a longer text, such as an address, a connection string or a JAAS line. */
import type { Word } from '../syntax/json-document';
import { endsInSecretName, isSecretName } from './secret-names';

// Each has one group, the secret.
const IN_ADDRESSES_AND_HEADERS = [
  // `scheme://user:password@`. The password may hold `@` or `/`, but it is no port and stops at the parameters.
  /:\/\/(?:\$\{env:\w+\}|(?!\$\{env:)[^/:@\s]){0,200}:(?!\d{2,5}[/?;,])((?:(?![?;&]\w+=)\S){1,200})(?=@)/dg,
  /\bhttps?:\/\/((?:\$\{env:\w+\}|[^/:@\s?]){1,200})(?=@)/dgi,
  // Oracle's `user/password@`.
  /:(?:thin|oci):[^/@]{1,200}\/("[^"]{0,200}"|[^@]{1,200})(?=@)/dg,
  // A signed URL.
  /[?&](?:sig|[\w-]{0,20}signature)=([^\s&"']+)/dgi,
  /\b(?:bearer|basic) ([\w.~+/=-]{16,}|\{\w+\})/dgi,
];

// A name that follows `//` or `@`, with a colon after it, is a host's or a user's.
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?\s{0,9}(?:=|(?<!(?:\/\/|@)\1):)\s{0,9}(?:(?:bearer|basic) )?/gi;
const VALUE = /"((?:\\.|[^"\\])*)|'((?:\\.|''|[^'\\])*)|(\{(?:\}\}|[^}])*\}?)|([^\s;&]+)/dy;
/** What ends the literal or the list in which a bare value stands. */
const CLOSING = /(?:["']\)*)?,?$/;
/** As in a join's `a.account_key = b.account_key`. */
const COLUMNS_COMPARED = /\w+\.\w+ = \w+\.\w+/y;

/** In order, and apart from each other. One may be a placeholder, or hold one. */
export function embeddedSecrets(text: string): Word[] {
  const others = IN_ADDRESSES_AND_HEADERS.flatMap((pattern) => [...text.matchAll(pattern)].map(groupOf));
  const merged: Word[] = [];
  for (const word of [...others, ...assignedSecrets(text)].sort((first, second) => first.start - second.start)) {
    const last = merged.at(-1);
    if (last && word.start < last.end) last.end = Math.max(last.end, word.end);
    else if (word.start < word.end) merged.push(word);
  }
  return merged;
}

/** Whether a setting's name or its value says that it holds a secret. */
export function holdsSecret(name: string, value: string): boolean {
  return isSecretName(name) || embeddedSecrets(value).length > 0;
}

function* assignedSecrets(text: string): Iterable<Word> {
  let end = 0;
  for (const { 0: assignment, 1: name = '', index } of text.matchAll(ASSIGNMENT)) {
    if (index < end || !endsInSecretName(name) || matchAt(COLUMNS_COMPARED, text, index)) continue;
    const value = matchAt(VALUE, text, index + assignment.length);
    if (!value) continue;
    const word = groupOf(value);
    end = word.end - (value[4]?.match(CLOSING)?.[0].length ?? 0);
    yield { start: word.start, end };
  }
}

function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}

function groupOf({ indices }: RegExpExecArray): Word {
  const [start = 0, end = 0] = indices?.findLast(Boolean) ?? [];
  return { start, end };
}
