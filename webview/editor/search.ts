export interface Searchable {
  title: string;
  /** Other names for it, such as its type in the file. */
  keywords?: string;
  help?: string;
}

/** The items that hold every word of the query, those whose title fits best first. */
export function search<Item extends Searchable>(items: readonly Item[], query: string): Item[] {
  const words = wordsOf(query);
  return items
    .map((item) => ({ item, rank: rankOf(item, words) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

function wordsOf(text = ''): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function rankOf({ title, keywords, help }: Searchable, words: readonly string[]): number {
  if (words.length === 0) return 0;
  const inTitle = wordsOf(title);
  const inNames = [...inTitle, ...wordsOf(keywords)];
  const startAll = (known: string[]): boolean => words.every((word) => known.some((it) => it.startsWith(word)));
  return [
    inTitle.join(' ') === words.join(' '),
    inTitle.join(' ').startsWith(words.join(' ')),
    startAll(inTitle),
    startAll(inNames),
    inNames.join('').includes(words.join('')),
    startAll([...inNames, ...wordsOf(help)]),
  ].indexOf(true);
}
