/** Sparquet keeps a merge in a destination's options: as keys in 0.6, and as the text of a MERGE in 0.12. */
import { formatOf, isSparkTable } from '../catalog/formats/formats';
import { asObject, asText, asTexts, withoutUndefined, type JsonObject } from '../syntax/json';
import { conjuncts, withoutComments } from '../syntax/sql/condition-text';
import { equalSides } from '../syntax/sql/conditions';
import { parseSqlExpression } from '../syntax/sql/parse';

export const UPSERT_ACTIONS = ['WHEN MATCHED THEN UPDATE SET *', 'WHEN NOT MATCHED THEN INSERT *'];

/** The destination's fields of a merge, and the options that remain. */
export function normaliseMerge(
  written: JsonObject,
  note: (message: string) => void,
): JsonObject & { options: JsonObject } {
  const { merge_keys: keys, merge_condition: condition, ...options } = asObject(written.options);
  const format = formatOf(asText(written.format));
  if (!format || !isSparkTable(format) || options.on === undefined) {
    const names = typeof keys === 'string' ? keys.split(',').map((key) => key.trim()) : keys;
    return { options, merge_keys: names, merge_condition: condition };
  }
  const { on, actions, ...others } = options;
  if (asText(written.mode).toLowerCase() !== 'merge') return { options: others };
  const terms = termsOf(withoutComments(asText(on)));
  const paired = terms.flatMap((term) => keyIn(term) ?? []);
  if (paired.length === 0)
    note('"on" pairs no two columns of one name. Give the incoming key the table’s name, and list it in "merge_keys".');
  const clauses = asTexts(actions).map((action) => action.trim().replace(/\s+/g, ' '));
  const isUpsert = clauses.toSorted().join().toUpperCase() === UPSERT_ACTIONS.join();
  const fields = withoutUndefined({
    merge_keys: paired.length > 0 ? [...new Set(paired)] : undefined,
    merge_condition: terms.filter((term) => keyIn(term) === undefined).join(' AND ') || undefined,
    merge_actions: isUpsert || clauses.length === 0 ? undefined : clauses,
  });
  return { ...fields, options: others };
}

/** What AND joins, also inside brackets. */
function termsOf(condition: string): string[] {
  const parts = conjuncts(condition);
  if (parts.length > 1) return parts.flatMap(termsOf);
  const [, inner = ''] = /^\((.*)\)$/s.exec(condition) ?? [];
  const within = conjuncts(inner);
  return within.length > 1 && parseSqlExpression(inner).whole ? within : [condition];
}

/** The name in `T.id = S.id`. */
function keyIn(term: string): string | undefined {
  const { tree, whole } = parseSqlExpression(term);
  const [first, second] = ((whole && equalSides(tree)) || []).map((side) =>
    side.kind === 'column' && side.parts.length === 2 ? side.parts.map(({ text }) => text) : [],
  );
  const sides = [first?.[0]?.toUpperCase(), second?.[0]?.toUpperCase()].sort().join();
  return sides === 'S,T' && first?.[1]?.toLowerCase() === second?.[1]?.toLowerCase() ? first?.[1] : undefined;
}
