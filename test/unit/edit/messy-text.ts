import fc from 'fast-check';
import { isObject, type Json } from '../../../core/syntax/json';

export interface Habits {
  unit: string;
  eol: string;
  /** Every choice between two layouts takes the next of these. */
  dice: number[];
}

export const habits: fc.Arbitrary<Habits> = fc.record({
  unit: fc.constantFrom('  ', '    ', '\t'),
  eol: fc.constantFrom('\n', '\r\n'),
  dice: fc.array(fc.nat(99), { minLength: 40, maxLength: 40 }),
});

/** The value as a person might have typed it. Each comment is numbered, so that a test can follow it. */
export function messyText(root: Json, { unit, eol, dice }: Habits): string {
  let rolls = 0;
  let comments = 0;
  const chance = (percent: number): boolean => (dice[rolls++ % dice.length] ?? 0) >= 100 - percent;
  const block = (percent: number): string => (chance(percent) ? ` /* c${++comments}, ] */` : '');
  const line = (): string => `// c${++comments} "x", }`;

  const print = (value: Json, indent: string): string => {
    if (!Array.isArray(value) && !isObject(value)) return JSON.stringify(value);
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    const entries = Object.entries(value) as [string, Json][];
    const isTall = value === root || chance(45);
    const inner = isTall ? indent + unit : indent;
    const members = entries.map(([key, item], index) => {
      const breaks = isTall && (index === 0 || !chance(8));
      const above = breaks && chance(15) ? (chance(30) ? eol : '') + eol + inner + line() : '';
      const name = Array.isArray(value) ? '' : `${JSON.stringify(key)}:${block(4)} `;
      const comma = index < entries.length - 1 || chance(20) ? `${block(4)},` : '';
      const trail = isTall && chance(15) ? ` ${line()}` : block(5);
      return { lead: above + (breaks ? eol + inner : ' '), text: name + print(item, inner) + comma + trail };
    });
    const body = members.map(({ lead, text }, index) => {
      const afterLineComment = members[index - 1]?.text.endsWith('"x", }') && lead === ' ';
      return (afterLineComment ? eol + inner : lead) + text;
    });
    const head = isTall && chance(8) ? ` ${line()}` : '';
    const end = isTall ? (chance(8) ? eol + inner + line() : '') + eol + indent : `${block(5)} `;
    return open + head + body.join('') + end + close;
  };
  return (chance(20) ? line() + eol : '') + print(root, '') + (chance(80) ? eol : '');
}

export const commentsOf = (text: string): string[] => text.match(/(?<=\/[/*] )c\d+/g) ?? [];
