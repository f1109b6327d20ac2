import type { Shape } from '../../../core/metamodel/field';
import type { Json } from '../../../core/syntax/json';

export const isContainer = ({ kind }: Shape): boolean => kind === 'list' || kind === 'map' || kind === 'record';

export const alternativesOf = (shape: Shape): Shape[] =>
  shape.kind === 'either' ? shape.shapes.flatMap(alternativesOf) : [shape];

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

interface ScalarOptions {
  /** `1.10` stays text, since as a number it would be passed on as 1.1. */
  keepsZeros?: boolean;
  /** An empty box means no value, so empty text is written `""`. */
  mayBeEmpty?: boolean;
}

/**
 * How a box's text and a plain value stand for each other. Where a field takes several types, the text decides:
 * `5` is a number, `true` a boolean, and `"5"` in quotes the text 5.
 */
export class ScalarText {
  readonly takesText: boolean;
  readonly takesNumbers: boolean;
  readonly takesBooleans: boolean;

  constructor(
    shape: Shape,
    private readonly options: ScalarOptions = {},
  ) {
    const kinds = alternativesOf(shape).map(({ kind }) => kind);
    this.takesNumbers = kinds.includes('number');
    this.takesBooleans = kinds.includes('boolean');
    this.takesText = kinds.some((kind) => kind !== 'number' && kind !== 'boolean');
  }

  get isMixed(): boolean {
    return this.takesText && (this.takesNumbers || this.takesBooleans);
  }

  /** Text that fits no type stays text, for the linter to explain. */
  valueOf(text: string): string | number | boolean {
    if (this.takesBooleans && (text === 'true' || text === 'false')) return text === 'true';
    if (this.takesNumbers && this.isNumber(text)) return Number(text);
    const quoted = /^"(.*)"$/s.exec(text)?.[1];
    return quoted !== undefined && this.needsQuotes(quoted) ? quoted : text;
  }

  textOf(value: Json | undefined): string {
    if (value === undefined || value === null) return '';
    if (typeof value !== 'string') return JSON.stringify(value);
    return this.needsQuotes(value) ? `"${value}"` : value;
  }

  private needsQuotes(text: string): boolean {
    return text === '' ? this.options.mayBeEmpty === true : this.valueOf(text) !== text;
  }

  /** Where text will do too, `007` and `+5` are text. */
  private isNumber(text: string): boolean {
    const usual = this.takesText
      ? text
      : text
          .replace(/^\+(?!-)/, '')
          .replace(/^(-?)0+(?=\d)/, '$1')
          .replace(/(?<=\d)\.$/, '');
    const keepsSpelling = this.options.keepsZeros && this.takesText;
    const whole = keepsSpelling ? usual : usual.replace(/^(-?)\./, (_, sign: string) => `${sign}0.`);
    if (!NUMBER.test(whole)) return false;
    const digits = whole.includes('.') && !keepsSpelling ? whole.replace(/\.?0+$/, '') : whole;
    return String(Number(whole)) === digits;
  }
}
