/** Databricks' widgets, which are a step's parameters. */
import { sqlSpots } from '../../analysis/placeholder-places';
import { codeOnly } from '../../syntax/python-code';
import { lineAt } from '../../syntax/json-document';
import { nameOf, splitStatements, tokenize } from '../../syntax/sql/lexer';

/** The names in a statement's `:name`. After a value, a colon leads into JSON or to a field's type instead. */
export function markersIn(sql: string): string[] {
  const spotAt = sqlSpots(sql);
  const tokens = tokenize(sql);
  const names = tokens.flatMap(({ key, start, end }, at) => {
    const next = tokens[at + 1];
    return key === ':' && next?.kind === 'word' && next.start === end && spotAt(start).spot === 'value'
      ? [next.text]
      : [];
  });
  return [...new Set(names)];
}

const REMOVE = 'dbutils.widgets.remove';

/** Spark knows no CREATE WIDGET or REMOVE WIDGET, so they leave the SQL for Python. Both keep their lines. */
export function partWidgets(source: string): { sql: string; python: string } {
  let [sql, followsSql] = [source, false];
  const lines: string[] = [];
  for (const { start, end, text } of splitStatements(source)) {
    const call = widgetCall(text);
    followsSql ||= !call;
    if (!call) continue;
    const line = lineAt(source, start) - 1;
    // The Python runs first, and must not take a widget from the statements that stood before it.
    if (!(followsSql && call.startsWith(REMOVE))) lines[line] = [lines[line], call].filter(Boolean).join('; ');
    sql = sql.slice(0, start) + text.replace(/[^\n]/g, ' ') + sql.slice(end);
  }
  return { sql, python: lines.join('\n') };
}

function widgetCall(statement: string): string | undefined {
  const [verb, noun, ...rest] = tokenize(statement).filter(({ kind }) => kind !== 'comment');
  if (noun?.key !== 'WIDGET') return undefined;
  if (verb?.key === 'REMOVE' && rest[0]) return `${REMOVE}(${JSON.stringify(nameOf(rest[0]))})`;
  const [, name, word, value] = rest;
  if (verb?.key !== 'CREATE' || !name || word?.key !== 'DEFAULT' || !/^['"]/.test(value?.text ?? '')) return undefined;
  const fallback = value?.text.slice(1, -1).replace(/\\(['"\\])/g, '$1');
  return `dbutils.widgets.text(${JSON.stringify(nameOf(name))}, ${JSON.stringify(fallback)})`;
}

const CALL = /\bdbutils\.widgets\.(text|dropdown|combobox|multiselect|get|getArgument)\(\s*(?:name\s*=\s*)?/g;

/** Whether a notebook's Python does nothing with a name but take its attributes, and so cannot have defined it. */
export const expectsGlobal = (python: string[], name: string): boolean =>
  !python.some((source) => new RegExp(`(?<![\\w.])${name}\\b(?!\\s*\\.)`).test(codeOnly(source)));

/** `needed` is those of the names that have no default, and are read whatever way the code takes. */
export function widgetsIn(python: string[], statements: string[]): { names: string[]; needed: string[] } {
  const calls = (expectsGlobal(python, 'dbutils') ? python : []).flatMap((source) => {
    const code = codeOnly(source);
    return [...source.matchAll(CALL)]
      .filter(({ index }) => code.startsWith('dbutils', index))
      .map(({ 0: opening, 1: method = '', index }) => ({
        method,
        name: /^(['"])([^'"\\\n]+)\1\s*[,)]/.exec(source.slice(index + opening.length))?.[2],
        isSure: /^(?:\w+ *= *)?(?:\w+\()*$/.test(source.slice(source.lastIndexOf('\n', index) + 1, index)),
      }));
  });
  const markers = statements.flatMap(markersIn);
  const defined = calls.filter(({ method }) => !method.startsWith('get')).map(({ name }) => name);
  const read = calls.flatMap(({ method, name, isSure }) => (method === 'get' && isSure && name ? [name] : []));
  return {
    names: [...new Set([...calls.flatMap(({ name }) => name ?? []), ...markers])],
    // One whose name is computed may be any of them.
    needed: defined.includes(undefined) ? [] : [...read, ...markers].filter((name) => !defined.includes(name)),
  };
}
