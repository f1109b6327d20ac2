/** Whether the change typed something, and ended it with a character that is no part of a word. */
export function endsWord(before: string, after: string): boolean {
  if (after.length <= before.length) return false;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const inserted = after.slice(same, same + after.length - before.length);
  return /[^\p{L}\p{N}\p{M}_]$/u.test(inserted);
}
