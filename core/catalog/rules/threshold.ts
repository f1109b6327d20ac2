import { findPlaceholders } from '../../syntax/placeholders';
import { asText, type JsonObject } from '../../syntax/json';
import type { FieldFault } from '../../metamodel/entry';
import type { Field, Fields } from '../../metamodel/field';
import { invalid } from '../../metamodel/shapes';

const AMOUNT = String.raw`[-+]?(\d+\.?\d*|\.\d+)\s*[%smhdw]?`;
const THRESHOLD = new RegExp(
  String.raw`^((>=|<=|==|!=|<>|>|<|=)?\s*${AMOUNT}|(not\s+)?between\s+${AMOUNT}\s+and\s+${AMOUNT})$`,
  'i',
);

const threshold = (label: string, help: string): Field => ({
  label,
  help,
  shape: { kind: 'text', role: 'threshold', fills: true },
});

export function thresholdFields(example: string, required = true): Fields {
  return {
    must_be: {
      ...threshold('Must be', 'Such as "< 5", "= 0" or "between 1 and 9". Otherwise the rule fails.'),
      example,
      required,
    },
    warn: threshold('Warn unless', 'A stricter threshold. Missing only this one warns, and never stops a run.'),
  };
}

export function thresholdFaults(values: JsonObject): FieldFault[] {
  return ['must_be', 'warn'].flatMap((key) => {
    const text = asText(values[key]).trim();
    if (text.includes('%') && /_count$/i.test(asText(values.rule)))
      return [
        invalid([key], 'This rule counts rows, so % means nothing. Remove it, or use a rule that ends in _percent.'),
      ];
    if (text === '' || findPlaceholders(text).length > 0 || THRESHOLD.test(text.replace(/\s+/g, ' '))) return [];
    return [
      invalid([key], `"${text}" is not a threshold. Write one like "> 0", "<= 5%", "< 2h" or "between 1 and 9".`),
    ];
  });
}
