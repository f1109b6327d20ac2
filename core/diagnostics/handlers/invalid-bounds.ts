import { isBlank } from '../../metamodel/shapes';
import type { Json, JsonObject, JsonPath } from '../../syntax/json';
import type { Diagnostic, Report } from '../framework/diagnostic';
import { setValue, type TextPlace } from '../framework/fixes';
import type { FieldContext } from '../framework/subject';

const BOUNDS = [
  ['min', 'max'],
  ['valid_min', 'valid_max'],
  ['min_value', 'max_value'],
  ['valid_min_length', 'valid_max_length'],
] as const;

const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
const BETWEEN = /^(\s*between\s+)([-+]?[\d.]+)([%smhdw]?)(\s+and\s+)([-+]?[\d.]+)\3\s*$/i;

/** Ways in which people write a number, each with its decimal mark. */
const NOTATIONS: [RegExp, string][] = [
  [/^-?\d{1,3}(?:[,\s_'’]\d{3})+(?:\.\d+)?$|^-?\d+(?:\.\d+)?$/, '.'],
  [/^-?\d{1,3}(?:[.\s]\d{3})+,\d+$|^-?\d{1,3}(?:\.\d{3}){2}$|^-?\d+,\d+$/, ','],
];

export const invalidBounds: Diagnostic<FieldContext> = {
  code: 'invalid-bounds',
  severity: 'error',
  help: 'A rule’s upper bound is below its lower one, so nothing could pass; or a bound such as `1,000` is text, and would be compared as text.',
  fixHelp: 'Swaps the bounds, or writes the number.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, records } of subjects) {
      for (const { path, fields, values } of records) {
        const at = (key: string): TextPlace => ({ owner, path: [...path, key] });
        for (const [low, high] of BOUNDS.filter(([key]) => key in fields)) {
          for (const key of [low, high]) yield* spelledNumber(at(key), values[key]);
          const inherited = { ...ruleOfTarget(records, path), ...values };
          if (isBlank(values[low] ?? values[high]) || !isBelow(inherited[high], inherited[low])) continue;
          const intents = [
            ...setValue('', at(low), inherited[high] ?? null).intents,
            ...setValue('', at(high), inherited[low] ?? null).intents,
          ];
          const message = `"${high}" is below "${low}", so nothing could pass. Swap them.`;
          yield { ...at(high in values ? high : low), message, fixes: [{ title: 'Swap the bounds', intents }] };
        }
        for (const key of ['must_be', 'warn'].filter((name) => name in fields))
          yield* reversedBetween(at(key), values[key]);
      }
    }
  },
};

/** A target takes the bounds that it does not give from its rule. */
function ruleOfTarget(records: readonly { path: JsonPath; values: JsonObject }[], target: JsonPath): JsonObject {
  const rule = target.at(-2) === 'targets' ? String(target.slice(0, -2)) : undefined;
  return records.find(({ path }) => String(path) === rule)?.values ?? {};
}

function isBelow(high: Json | undefined, low: Json | undefined): boolean {
  const [to, from] = [String(high), String(low)];
  if (NUMBER.test(to) && NUMBER.test(from)) return Number(to) < Number(from);
  return [to, from].every((text) => /^\d{4}-\d\d-\d\d/.test(text)) && to.slice(0, 10) < from.slice(0, 10);
}

function* spelledNumber(place: TextPlace, value: Json | undefined): Iterable<Report> {
  if (typeof value !== 'string' || NUMBER.test(value)) return;
  const digits = value.replace(/R?\p{Sc}/u, '').trim();
  const meant = NOTATIONS.filter(([pattern]) => pattern.test(digits)).map(([, mark]) =>
    Number(digits.replace(new RegExp(`[^-\\d${mark}]`, 'g'), '').replace(mark, '.')),
  );
  if (meant.length === 0) return;
  const message = `"${value}" is text, not a number. Write ${meant.join(' or ')}, without quotes.`;
  yield { ...place, message, fixes: meant.map((number) => setValue(`Change to ${number}`, place, number)) };
}

function* reversedBetween(place: TextPlace, value: Json | undefined): Iterable<Report> {
  const [, between, low, unit, and, high] = BETWEEN.exec(typeof value === 'string' ? value : '') ?? [];
  if (!isBelow(high, low)) return;
  const fix = setValue('Swap the bounds', place, `${between}${high}${unit}${and}${low}${unit}`);
  yield { ...place, message: 'The second bound is below the first, so nothing could pass. Swap them.', fixes: [fix] };
}
