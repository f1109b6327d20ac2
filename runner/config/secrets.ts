import { placeholderNames } from '../../core/syntax/placeholders';
import { PlainError } from '../../core/run/failure';
import type { ParamValues } from '../../core/run/record';
import { HIDDEN } from '../../core/params/secret-params';
import { isSecretName } from '../../core/secrets/secret-names';

// Hiding every "1" or "on" would garble a log, and give the value away besides.
const SHORTEST_HIDDEN = 4;

// Values under these keys come from the job file or from us, and readers match on them.
const STRUCTURAL_KEYS = new Set(['type', 'node', 'status', 'state', 'severity', 'kind', 'phase', 'field', 'secret']);

// Under these, keys are the user's too.
const DATA_KEYS = new Set(['rows', 'params']);

/** Gives `${env:NAME}` its value, and hides every value that it has given. */
export class Secrets {
  private hidden: string[] = [];

  /** `stored` are the editor's secrets by name. They win over the environment. */
  constructor(private readonly stored: Record<string, string> = {}) {}

  find(name: string): string | undefined {
    const value = [this.stored, process.env].find((values) => Object.hasOwn(values, name))?.[name];
    if (value !== undefined) this.learn(value);
    return value;
  }

  require(name: string): string {
    const value = this.find(name);
    if (value !== undefined) return value;
    const message = `\${env:${name}} has no value. Set the environment variable ${name}, or store it in the editor.`;
    throw new PlainError('secret', message, { secret: name });
  }

  expand(text: string): string {
    return text.replace(/\$\{env:([A-Za-z_]\w*)\}/g, (_, name: string) => this.require(name));
  }

  requireAll(names: string[]): Record<string, string> {
    return Object.fromEntries(names.map((name) => [name, this.require(name)]));
  }

  expandValues(texts: Record<string, string>): Record<string, string> {
    return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, this.expand(text)]));
  }

  /** The values of those names that have one. */
  environment(names: Iterable<string>): Record<string, string> {
    const entries = [...names].map((name) => [name, this.find(name)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Record<string, string>;
  }

  /** Starts hiding the values of the placeholders in these texts. */
  learnFrom(...texts: string[]): void {
    this.environment(texts.flatMap(secretNamesIn));
  }

  /** Starts hiding the values of the parameters that hold secrets. */
  learnParams(values: ParamValues, isSecret = isSecretName): void {
    for (const [name, value] of Object.entries(values)) {
      if (isSecret(name) && (typeof value === 'string' || typeof value === 'number')) this.learn(String(value));
    }
  }

  private learn(value: string): void {
    // Output is read line by line, and a URL or JSON spells some characters differently.
    const spellings = [value, ...value.split(/\r?\n/), encodeURIComponent(value), JSON.stringify(value).slice(1, -1)];
    const all = new Set([...this.hidden, ...spellings.filter((text) => text.length >= SHORTEST_HIDDEN)]);
    this.hidden = [...all].sort((a, b) => b.length - a.length);
  }

  hide(text: string): string {
    const whole = this.hidden.reduce((result, secret) => result.replaceAll(secret, HIDDEN), text);
    return /\.\.\.|…/.test(whole) ? this.hidden.reduce(withoutCutEnds, whole) : whole;
  }

  /** A copy of plain data with `hide` applied to its texts. */
  hideIn<T>(data: T): T {
    if (this.hidden.length === 0) return data;
    const copy = (value: unknown, isData: boolean): unknown => {
      if (typeof value === 'string') return this.hide(value);
      if (typeof value !== 'object' || value === null) return value;
      if (Array.isArray(value)) return value.map((item) => copy(item, isData));
      const entries = Object.entries(value).map(([key, item]: [string, unknown]) => {
        if (isData) return [this.hide(key), copy(item, true)];
        return [key, STRUCTURAL_KEYS.has(key) ? item : copy(item, DATA_KEYS.has(key))];
      });
      return Object.fromEntries(entries);
    };
    return copy(data, false) as T;
  }
}

/** Spark's own log cuts long SQL and values short, which leaves a secret's start before dots, or its end after them. */
function withoutCutEnds(text: string, secret: string): string {
  const pieces = text.split(/(\.\.\.|…)/);
  const hide = (piece: string, at: number): string => {
    let rest = piece;
    for (let length = Math.min(secret.length, piece.length); length >= SHORTEST_HIDDEN; length--) {
      if (at < pieces.length - 1 && rest.endsWith(secret.slice(0, length))) rest = rest.slice(0, -length) + HIDDEN;
      if (at > 0 && rest.startsWith(secret.slice(-length))) rest = HIDDEN + rest.slice(length);
    }
    return rest;
  };
  return pieces.map(hide).join('');
}

export function secretNamesIn(text: string): string[] {
  return placeholderNames(text, 'env');
}
