import type { Finding, NodeColumns } from '../../analysis/columns/model';
import { tokenize } from '../../syntax/sql/lexer';
import { quoteName } from '../../syntax/sql/quote';
import { replaceText } from './fixes';
import type { Word } from '../../syntax/json-document';
import type { Report } from './diagnostic';

/** Where a finding is only the effect of a column such as `unit price` written without backticks, that cause. */
export function missingBackticks(finding: Finding, text: string, flow: NodeColumns | undefined): Report | undefined {
  const columns = [...(flow?.input.columns ?? []), ...(flow?.second?.columns ?? [])];
  const bare = bareNames(
    text,
    columns.map(({ name }) => name),
  );
  const blamed = bare.find(({ start, end }) => start < finding.end && finding.start < end);
  if (!blamed) return undefined;
  const place = { owner: finding.node, path: finding.path };
  const quoted = bare.reduceRight(
    (whole, { start, end, name }) => whole.slice(0, start) + quoteName(name) + whole.slice(end),
    text,
  );
  return {
    ...place,
    word: blamed,
    message: `In SQL, this column’s name needs backticks: ${quoteName(blamed.name)}.`,
    fixes: [replaceText('Add the backticks', place, quoted)],
  };
}

/** The names that need backticks, wherever the text has one bare or in square brackets. */
function bareNames(text: string, names: string[]): (Word & { name: string })[] {
  const spellings = names
    .filter((name) => /\p{L}/u.test(name) && /\W/.test(name))
    .flatMap((name) => [name, `[${name}]`].map((spelling) => ({ name, spelling: spelling.toLowerCase() })))
    .sort((first, second) => second.spelling.length - first.spelling.length);
  const found: (Word & { name: string })[] = [];
  for (const { start } of spellings.length > 0 ? tokenize(text) : []) {
    if (start < (found.at(-1)?.end ?? 0)) continue;
    const match = spellings.find(
      ({ spelling }) =>
        text.slice(start, start + spelling.length).toLowerCase() === spelling &&
        !/[\p{L}\p{N}_]/u.test(text.charAt(start + spelling.length)),
    );
    if (match) found.push({ name: match.name, start, end: start + match.spelling.length });
  }
  return found;
}
