/** Words that Spark would not read as a column. */
const NOT_A_COLUMN = /^(?:NULL|TRUE|FALSE|NOT|CASE|SELECT|FROM|DISTINCT|ALL|INTERVAL)$/i;

/** A name as SQL needs it: in backticks unless it is plain. */
export function quoteName(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !NOT_A_COLUMN.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;
}
