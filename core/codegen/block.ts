import { commentLines, flat, INDENT, layOut, quote, type Python } from '../syntax/python';

/** The node that a statement is part of, which takes the blame for what fails in it. */
export interface NodeScope {
  id: string;
  /** The variable of the rows on which the node's expressions can be tried one by one. */
  input?: string;
}

/** The body of `build`. Statements in a row share one `if` for the same guards, and one `with` for the same node. */
export class Block {
  readonly lines: string[] = [];
  private openGuard = '';
  private openScope: { id: string; line: number } | undefined;

  /** `guards` are the boolean variables that must hold for it to run, and `words` a comment. */
  add(code: Python, scope?: NodeScope, guards: readonly string[] = [], words = ''): void {
    let indent = this.enterGuard(guards);
    const opens = scope?.id !== this.openScope?.id;
    if (opens && scope) this.blankLine();
    if (!opens && scope) indent += INDENT;
    this.lines.push(...commentLines(words, 110).map((line) => indent + line));
    if (opens) this.openScope = scope && { id: scope.id, line: this.lines.length };
    if (opens && scope) {
      this.lines.push(`${indent}with run.node(${quote(scope.id)}${scope.input ? `, input=${scope.input}` : ''}):`);
      indent += INDENT;
    }
    if (/(?<![\w."])node[.,)]/.test(flat(code))) this.nameNode();
    this.lines.push(...layOut(code, indent));
  }

  private nameNode(): void {
    const { line = -1 } = this.openScope ?? {};
    if (line >= 0) this.lines[line] = (this.lines[line] ?? '').replace(/\):$/, ') as node:');
  }

  private blankLine(): void {
    if (/[^:]$/.test(this.lines.at(-1) ?? '')) this.lines.push('');
  }

  private enterGuard(guards: readonly string[]): string {
    const guard = guards.join(' and ');
    if (guard !== this.openGuard) this.openScope = undefined;
    if (guard && guard !== this.openGuard) this.lines.push(`${INDENT}if ${guard}:`);
    this.openGuard = guard;
    return guard ? INDENT + INDENT : INDENT;
  }
}
