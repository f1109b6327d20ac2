import type { Call, Name } from './ast';
import { nameOf, tokenize, type Range, type Token } from './lexer';

export const MAX_SQL_NESTING = 200;
/** Longer SQL is left to Spark. */
export const MAX_SQL_CHARACTERS = 100_000;

export interface SqlProblem extends Range {
  message: string;
}

/** What the grammar took a name for. */
export type NameRole = 'value' | 'type' | 'table' | 'label' | 'bare-label';

const PLAIN_NAME = /^\w+$/;

/**
 * The parser's place in the tokens. Nothing here throws: the first problem is kept, and parsing goes on as if the
 * missing piece were there, so that half-typed SQL still gives a tree.
 */
export class TokenStream {
  readonly tokens: Token[];
  /** By the offset at which a name starts. */
  readonly roles = new Map<number, NameRole>();
  readonly calls: Call[] = [];
  readonly selected: Range[] = [];
  /** The tables that the text reads, and the names that WITH clauses define at this point. */
  readonly tables: Name[][] = [];
  readonly definedTables: string[] = [];
  problem: SqlProblem | undefined;
  /** The text uses syntax that only Spark can judge. */
  unsupported = false;
  /** A name in backticks holds a placeholder, so only a run can tell what it is. */
  hasComputedName = false;

  private position = 0;
  private depth = 0;
  private suspect: { position: number; problem: SqlProblem } | undefined;
  private readonly last: Token;
  private readonly closers = new Map<number, number>();

  constructor(text: string) {
    this.unsupported = text.length > MAX_SQL_CHARACTERS;
    this.tokens = tokenize(this.unsupported ? '' : text).filter((token) => token.kind !== 'comment' || token.unclosed);
    this.last = { kind: 'end', text: '', key: '', start: text.length, end: text.length };
    const openers: number[] = [];
    this.tokens.forEach((token, index) => {
      if (token.key === '(') openers.push(index);
      if (token.key === ')') this.closers.set(openers.pop() ?? -1, index);
    });
  }

  peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? this.last;
  }

  next(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.position++;
    if (token.unclosed) this.fail('', token);
    return token;
  }

  /** Whether these keys come next. */
  at(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  accept(...keys: string[]): boolean {
    if (!this.at(...keys)) return false;
    this.position += keys.length;
    return true;
  }

  acceptAny(...keys: string[]): boolean {
    return keys.includes(this.peek().key) && this.accept(this.peek().key);
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.accept(key)) return this.expected(key);
  }

  /** Ends a list in round brackets. */
  closeList(): void {
    if (!this.accept(')')) this.expected(this.peek().kind === 'end' ? ')' : 'a comma or )');
  }

  /** Takes one `>`, which the lexer may have joined to the next symbol, as in `array<array<int>>`. */
  closeAngle(): void {
    const token = this.peek();
    if (!token.key.startsWith('>') || token.key === '>') return this.expect('>');
    const rest = token.key.slice(1);
    this.tokens[this.position] = { ...token, text: rest, key: rest, start: token.start + 1 };
  }

  isName(ahead = 0): boolean {
    const { kind } = this.peek(ahead);
    return kind === 'word' || kind === 'quoted';
  }

  /** Whether an entry of a list ends here. */
  endsItem(ahead = 0): boolean {
    const { kind, key } = this.peek(ahead);
    return kind === 'end' || key === ',' || key === ')' || key === ';';
  }

  /** How far ahead the bracket lies that closes the one at `ahead`. */
  closerOf(ahead: number): number {
    return (this.closers.get(this.position + ahead) ?? this.tokens.length) - this.position;
  }

  /** From just inside an opening bracket to after its closing one. */
  skipBrackets(): void {
    for (let left = this.closerOf(-1); left > 0; left--) this.next();
    this.expect(')');
  }

  name(role: NameRole, what = 'a name'): Name {
    const token = this.peek();
    if (!this.isName()) {
      if (token.kind === 'placeholder') {
        this.fail(`A placeholder is a value, not a name. Write IDENTIFIER(${token.text}).`);
      }
      this.expected(what);
      return { text: '', start: token.start, end: token.start };
    }
    if (token.kind === 'word' && !PLAIN_NAME.test(token.text)) {
      this.fail(`A name with letters outside A to Z needs backticks: \`${token.text}\`.`);
    }
    if (token.kind === 'quoted' && /\{!*\w[\w:]*\}/.test(token.text)) this.hasComputedName = true;
    this.roles.set(token.start, role);
    this.next();
    if (token.key === 'IDENTIFIER' && role === 'label' && this.accept('(')) {
      this.hasComputedName = true;
      this.skipBrackets();
    }
    return { text: nameOf(token), start: token.start, end: token.end };
  }

  list<T>(item: () => T, separator = ','): T[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  bracketed<T>(item: () => T): T[] {
    this.expect('(');
    const items = this.list(item);
    this.closeList();
    return items;
  }

  /** Every recursion goes through here, so that neither the parser nor a walk of its tree overflows the stack. */
  nested<T>(parse: () => T, levels = 1): T {
    this.depth += levels;
    if (this.depth > MAX_SQL_NESTING) {
      this.fail(`This SQL nests more than ${MAX_SQL_NESTING} levels deep. Split it into several steps.`);
      this.position = this.tokens.length;
    }
    const result = parse();
    this.depth -= levels;
    return result;
  }

  /** Spark lets a keyword be a name. If parsing fails just after the next token, that reading was the mistake. */
  doubt(message: string): void {
    const { start, end } = this.peek();
    if (this.suspect && this.position - this.suspect.position <= 2) return;
    this.suspect = { position: this.position, problem: { start, end, message } };
  }

  expected(what: string): void {
    const token = this.peek();
    if (token.kind !== 'end') this.unexpected(`Expected ${what}, not ${shown(token)}.`);
    else if (this.position === 0) this.unexpected(`Expected ${what}.`);
    else this.unexpected(`Expected ${what} after ${shown(this.peek(-1))}.`, this.peek(-1));
  }

  unexpected(message: string, token = this.peek()): void {
    const isDoubted = this.suspect && this.position - this.suspect.position <= 2 && !lexicalFault(token);
    if (isDoubted) this.problem ??= this.suspect?.problem;
    this.fail(message, token);
  }

  fail(message: string, at: Range | Token = this.peek()): void {
    this.problem ??= { start: at.start, end: at.end, message: ('kind' in at && lexicalFault(at)) || message };
  }

  giveUp(): void {
    if (!this.problem) this.unsupported = true;
    this.position = this.tokens.length;
  }
}

export function shown(token: Token): string {
  return token.text.length > 30 ? `${token.text.slice(0, 30)}…` : token.text;
}

function lexicalFault(token: Token): string | undefined {
  if (token.unclosed) {
    if (token.kind === 'comment') return 'This comment is not closed. End it with */.';
    if (token.kind === 'quoted') return 'This name is not closed. End it with a backtick.';
    return `This text is not closed. End it with ${token.text.replace(/^r/i, '').charAt(0)}.`;
  }
  if (token.kind !== 'stray') return undefined;
  if (/[‘’“”]/.test(token.text)) return "This is a typographic quote. Write a plain one: '.";
  if (/[{}]/.test(token.text)) return 'Braces only go around the name of a parameter, {name}, or a variable, {{name}}.';
  const character = /\p{C}/u.test(token.text) ? 'an invisible character' : token.text;
  return `Spark SQL has no use for ${character} here. Remove it, or put the name in backticks or the text in quotes.`;
}
