import { SQLDialect } from '@codemirror/lang-sql';
import type { Extension } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import { findPlaceholders } from '../../../core/syntax/placeholders';

// Only words that seldom name a column, since Spark lets a column be called `day`, `value` or `first`.
const SPARK_SQL = SQLDialect.define({
  keywords: `all and anti as asc between by case cast cross cube current desc distinct div else end escape except exists
    filter following from full group grouping having ilike in inner intersect interval is join lateral left like limit
    natural not nulls offset on or order outer over partition pivot preceding qualify regexp right rlike rollup rows
    select semi then try_cast unbounded union unpivot using values when where window with`.replace(/\s+/g, ' '),
  types: `array bigint binary boolean byte char date decimal double float int integer long map numeric short smallint
    string struct timestamp timestamp_ntz tinyint varchar variant`.replace(/\s+/g, ' '),
  backslashEscapes: true,
  doubleQuotedStrings: true,
  identifierQuotes: '`',
});

function marking(className: string, find: (text: string) => { start: number; end: number }[]): Extension {
  const mark = Decoration.mark({ class: className });
  return EditorView.decorations.compute(['doc'], ({ doc }) =>
    Decoration.set(find(doc.toString()).map(({ start, end }) => mark.range(start, end))),
  );
}

const matching = (pattern: RegExp) => (text: string) =>
  [...text.matchAll(pattern)].map(({ index, 0: match }) => ({ start: index, end: index + match.length }));

export const placeholderColours = marking('code-placeholder', findPlaceholders);

/** A tab is a common separator, and would look like an empty box. */
export const visibleTabs = marking('code-tab', matching(/\t/g));

export const sqlColours: Extension = [
  SPARK_SQL.language,
  placeholderColours,
  marking('code-function', matching(/\b\w+(?=\()/g)),
];
