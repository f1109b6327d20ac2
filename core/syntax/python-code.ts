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

/** The names that Python code reads: not attributes, keyword arguments or assigned names. */
export function namesIn(source: string): Set<string> {
  return new Set(codeOnly(source).match(/(?<![\w.])(?<!def )[A-Za-z_]\w*(?!\w|=[^=])/g));
}
