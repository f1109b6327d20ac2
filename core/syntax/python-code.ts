const STRING_OR_COMMENT = /#.*|(?<!\w)([rbf]{0,2})("""|'''|"|')((?:\\[^]|[^\\])*?)\2/gi;

/** The code with comments and strings blanked, but for the expressions in f-strings. Every offset is kept. */
export function codeOnly(source: string): string {
  return source.replace(STRING_OR_COMMENT, (whole, prefix?: string) =>
    /f/i.test(prefix ?? '')
      ? whole.replace(/\{\{|\{([^{}]*)\}|[^]/g, (part, code?: string) =>
          code ? codeOnly(` ${code} `) : ' '.repeat(part.length),
        )
      : ' '.repeat(whole.length),
  );
}

export interface PythonFunction {
  name: string;
  /** From 0. */
  line: number;
  /** As written, such as `df, factor=1`. */
  signature: string;
  /** Undefined where a decorator may have changed them. Those that gather others keep their stars. */
  parameters: { name: string; hasDefault: boolean }[] | undefined;
}

/** The functions at the top level of a module. Of two with one name, the later counts. */
export function functionsIn(source: string): PythonFunction[] {
  const code = codeOnly(source);
  const found = new Map<string, PythonFunction>();
  let [line, counted, previous] = [0, 0, ''];
  for (const { 0: start, 1: name, index } of code.matchAll(/^(?:def[ \t]+([\p{L}\p{N}_]+)[ \t]*\(|[^\s)])/gmu)) {
    if (name) {
      line += source.slice(counted, index).split('\n').length - 1;
      counted = index;
      const { items, end } = bracketedItems(code, index + start.length);
      const parameters = items
        .map((item) => ({ name: /^[*\p{L}\p{N}_]*/u.exec(item.trim())?.[0] ?? '', hasDefault: item.includes('=') }))
        .filter((parameter) => /[^*]/.test(parameter.name));
      const signature = source.slice(index + start.length, end).replace(/\s+/g, ' ');
      found.set(name, {
        name,
        line,
        signature: signature.trim(),
        parameters: previous === '@' ? undefined : parameters,
      });
    }
    previous = start;
  }
  return [...found.values()];
}

/** The texts between the commas of the bracket that opens before `start`. */
function bracketedItems(code: string, start: number): { items: string[]; end: number } {
  const items = [''];
  let end = start;
  for (let depth = 1; end < code.length; end++) {
    const character = code.charAt(end);
    depth += Number('([{'.includes(character)) - Number(')]}'.includes(character));
    if (depth === 0) break;
    if (character === ',' && depth === 1) items.push('');
    else items[items.length - 1] += character;
  }
  return { items, end };
}

/** The dotted names that a module may import. A relative one keeps its leading dots. */
export function importsIn(source: string): string[] {
  const statements = codeOnly(source).matchAll(/^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)/gm);
  return [...statements].flatMap(([, from, list = '']) => {
    const names = list.split(',').flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
    return from ? [from, ...names.map((name) => `${from}${from.endsWith('.') ? '' : '.'}${name}`)] : names;
  });
}
