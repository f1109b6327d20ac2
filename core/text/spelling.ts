import { distance } from 'fastest-levenshtein';

const MAX_SUGGESTIONS = 3;
const MAX_NAME_LENGTH = 200;

/** A name without what people vary without meaning to: letter case, accents, quotes and separators. */
const skeletonOf = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}\s_`-]/gu, '');

/** The candidates that `word` may be a slip for, the nearest first. `maxEdits` is by default one for three letters. */
export function closestMatches(word: string, candidates: Iterable<string>, maxEdits?: number): string[] {
  if (word.length > MAX_NAME_LENGTH) return [];
  const typed = skeletonOf(word);
  const limit = maxEdits ?? Math.min(3, Math.floor(typed.length / 3));
  return [...new Set(candidates)]
    .filter((candidate) => candidate !== word && candidate.length <= MAX_NAME_LENGTH)
    .map((candidate) => ({ candidate, edits: editsBetween(typed, skeletonOf(candidate)) }))
    .filter(({ edits }) => edits <= limit)
    .sort((first, second) => first.edits - second.edits)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ candidate }) => candidate);
}

/** Another day's name, or another version's, is no slip. */
export function differOnlyInDigits(first: string, second: string): boolean {
  return first.replace(/\d/g, '') === second.replace(/\d/g, '');
}

/** Two letters that changed places are one slip, though they take two edits. */
function editsBetween(first: string, second: string): number {
  const edits = distance(first, second);
  return edits === 2 && [...first].sort().join() === [...second].sort().join() ? 1 : edits;
}

/** A sentence to append to a message, with its leading space; `otherwise` where nothing is near. */
export function didYouMean([nearest]: readonly string[], otherwise = ''): string {
  return nearest === undefined ? otherwise && ` ${otherwise}` : ` Did you mean "${nearest}"?`;
}

/** Such as `a, b or c`. */
export function listed(words: readonly string[], conjunction: 'and' | 'or'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

/** The first few, and then such as `3 more`. */
export function atMost(words: readonly string[], limit: number): string[] {
  return words.length > limit ? [...words.slice(0, limit), `${words.length - limit} more`] : [...words];
}

/** A user's text inside a message, on one line and of bounded length. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
