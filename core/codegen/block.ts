import { commentLines, INDENT, layOut, type Python } from '../syntax/python';

export interface Line {
  text: string;
  node: string | undefined;
}

/** The body of `build`. Statements in a row that have the same guards share one `if`. */
export class Block {
  readonly lines: Line[] = [];
  private openGuard = '';

  /** `guards` are the boolean variables that must hold for it to run. */
  add(code: Python, node: string | undefined, guards: readonly string[] = []): void {
    const indent = this.enter(guards);
    for (const text of layOut(code, indent)) this.lines.push({ text, node });
  }

  comment(words: string, guards: readonly string[]): void {
    const indent = this.enter(guards);
    for (const line of commentLines(words, 110)) this.lines.push({ text: indent + line, node: undefined });
  }

  blankLine(): void {
    if (this.lines.at(-1)?.text) this.lines.push({ text: '', node: undefined });
  }

  private enter(guards: readonly string[]): string {
    const guard = guards.join(' and ');
    if (guard && guard !== this.openGuard) this.lines.push({ text: `${INDENT}if ${guard}:`, node: undefined });
    this.openGuard = guard;
    return guard ? INDENT + INDENT : INDENT;
  }
}
