import { asObject } from '../../syntax/json';
import { respell } from '../framework/fixes';
import type { Diagnostic } from '../framework/diagnostic';
import { didYouMean, closestMatches, quoted } from '../../text/spelling';
import type { FieldContext } from '../framework/subject';

const SHORTEST_JUDGED = 5;

export const misspelledOption: Diagnostic<FieldContext> = {
  code: 'misspelled-option',
  severity: 'warning',
  help: 'An option is one slip away from a known one. Spark ignores an option that it does not know, without a word.',
  fixHelp: 'Changes it to the known option.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, shaped } of subjects) {
      for (const { path, shape, value } of shaped) {
        if (shape.kind !== 'map' || !shape.known) continue;
        const known = Object.keys(shape.known);
        const anyCase = new Set(known.map((name) => name.toLowerCase()));
        for (const key of Object.keys(asObject(value))) {
          const meant =
            key.length < SHORTEST_JUDGED || anyCase.has(key.toLowerCase()) ? [] : closestMatches(key, known, 1);
          if (meant.length === 0) continue;
          const place = { owner, path: [...path, key], inKey: true };
          yield {
            ...place,
            message: `Spark would ignore ${quoted(key)}.${didYouMean(meant)}`,
            fixes: respell(place, meant),
          };
        }
      }
    }
  },
};
