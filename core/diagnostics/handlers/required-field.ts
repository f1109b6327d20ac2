import { isBlank } from '../../metamodel/shapes';
import { freshId } from '../../model/ids';
import { asText } from '../../syntax/json';
import { blankValue } from '../../metamodel/blank-value';
import { setValue } from '../framework/fixes';
import type { Report, Diagnostic } from '../framework/diagnostic';
import type { FieldContext, FieldRecord, Subject } from '../framework/subject';

export const requiredField: Diagnostic<FieldContext> = {
  code: 'required-field',
  severity: 'error',
  help: 'A field that is needed is missing or empty.',
  fixHelp: 'Adds the field and takes you to it; makes up an `id`.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const subject of subjects) {
      for (const record of subject.records) yield* missingFields(subject, record, subjects);
      for (const { code, ...fault } of subject.faults)
        if (code === 'required-field') yield { owner: subject.owner, ...fault };
    }
  },
};

function* missingFields({ owner }: Subject, record: FieldRecord, subjects: readonly Subject[]): Iterable<Report> {
  for (const [key, field] of Object.entries(record.fields)) {
    const value = record.values[key];
    if (!field.required || !(field.mayBeEmpty ? value === undefined : isBlank(value))) continue;
    const place = { owner, path: [...record.path, key] };
    const example = field.example === undefined ? '' : ` For example: ${field.example}`;
    const message = `"${key}" is ${value === undefined ? 'missing' : 'empty'}. ${field.help}${example}`;
    if (key === 'id' && record.path.length === 0) {
      const id = freshId(asText(record.values.type), new Set(subjects.map((other) => other.owner?.id)));
      yield { ...place, message, fixes: [setValue(`Give it the id "${id}"`, place, id)] };
    } else {
      const add = {
        ...setValue(`Add "${key}"`, place, blankValue(field.shape)),
        goTo: { node: owner?.id, path: place.path },
      };
      yield { ...place, message, fixes: value === undefined ? [add] : [] };
    }
  }
}
