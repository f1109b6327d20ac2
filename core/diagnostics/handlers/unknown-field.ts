import { hasOption } from '../../catalog/formats/options';
import { fieldNamed } from '../../metamodel/walk';
import { removeValue, respell } from '../framework/fixes';
import type { Diagnostic } from '../framework/diagnostic';
import { didYouMean, closestMatches, listed, quoted } from '../../text/spelling';
import type { FieldContext, FieldRecord } from '../framework/subject';

/** What Sparquet and Spark call some of our fields. */
const SYNONYMS = new Map(
  Object.entries({
    name: ['column', 'id', 'label'],
    condition: ['must_be', 'on'],
    expression: ['condition'],
    where: ['condition'],
    column: ['columns'],
    columns: ['column', 'by', 'keys'],
    keys: ['merge_keys', 'on', 'columns'],
    inputs: ['input'],
    from: ['input'],
    sql: ['query'],
    table: ['path'],
    description: ['comment'],
  }),
);

export const unknownField: Diagnostic<FieldContext> = {
  code: 'unknown-field',
  severity: 'error',
  help: 'A key that this kind of object does not have. Ignoring it would hide a slip. Keys are in lower case.',
  fixHelp: 'Renames it to the nearest field, moves a format’s option into `options`, or removes it.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, records } of subjects) {
      for (const record of records) {
        for (const key of Object.keys(record.values).filter((key) => !fieldNamed(record.fields, key))) {
          const meant = meantFields(key, record);
          if (record.isUndecided && !meant.some((name) => name === 'type' || name === 'rule')) continue;
          const place = { owner, path: [...record.path, key], inKey: true };
          const fixes = [...respell(place, meant), removeValue(`Remove ${quoted(key)}`, place)];
          let advice = didYouMean(meant, `The fields are ${listed(Object.keys(record.fields), 'and')}.`);
          const value = record.values[key];
          if (isOption(key, record) && hasOption(record.values, key)) advice = ' "options" has it already. Remove one.';
          else if (isOption(key, record) && value !== undefined) {
            advice = ' It is an option of the format: move it into "options".';
            const path = [...record.path, 'options', key];
            fixes.unshift({
              title: 'Move it into "options"',
              intents: [
                { kind: 'remove', node: owner?.id, path: place.path },
                { kind: 'set', node: owner?.id, path, value },
              ],
            });
          }
          const explains = meant.slice(0, 1).map((name) => [...record.path, name]);
          yield { ...place, message: `There is no field ${quoted(key)} here.${advice}`, fixes, explains };
        }
      }
    }
  },
};

function meantFields(key: string, { fields, values }: FieldRecord): string[] {
  const free = Object.keys(fields).filter((name) => values[name] === undefined);
  const synonym = SYNONYMS.get(key)?.find((name) => free.includes(name));
  return synonym ? [synonym] : closestMatches(key, free);
}

function isOption(key: string, { fields }: FieldRecord): boolean {
  const shape = fields.options?.shape;
  return shape?.kind === 'map' && fieldNamed(shape.known, key) !== undefined;
}
