import { choiceOf, isBlank } from '../../metamodel/shapes';
import { removeValue } from '../framework/fixes';
import type { Diagnostic } from '../framework/diagnostic';
import type { FieldContext } from '../framework/subject';

export const unusedField: Diagnostic<FieldContext> = {
  code: 'unused-field',
  severity: 'warning',
  help: 'A field has no effect beside the others, as `merge_keys` has none on an append, or `skip_rows` on Parquet.',
  fixHelp: 'Removes it.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, records, shaped } of subjects) {
      if (!owner) continue;
      // What has an effect depends on the choices, so they must be valid first.
      if (shaped.some(({ shape, value }) => shape.kind === 'choice' && choiceOf(shape, value) === undefined)) continue;
      for (const { path, fields, values } of records)
        for (const [key, field] of Object.entries(fields)) {
          if (!field.inactive || isBlank(values[key]) || values[key] === field.default) continue;
          const place = { owner, path: [...path, key], inKey: true };
          yield {
            ...place,
            message: `"${key}" has no effect here. ${field.help}`,
            fixes: [removeValue(`Remove "${key}"`, place)],
          };
        }
    }
  },
};
