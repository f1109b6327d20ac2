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
