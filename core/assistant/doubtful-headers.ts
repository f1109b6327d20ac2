/** A CSV file's first line is taken for its columns, and columns go to the model. But that line may be a row. */
import type { LearnedSchemas, SourceColumns } from '../analysis/columns/model';
import { fieldsOf } from '../catalog/catalog';
import { formatOf } from '../catalog/formats/formats';
import { optionOf } from '../catalog/formats/options';
import { isBlank } from '../metamodel/shapes';
import { shapedValues } from '../metamodel/walk';
import type { Job, JobNode } from '../model/job';
import { asText } from '../syntax/json';
import { tokenize } from '../syntax/sql/lexer';

/** The draft's CSV sources whose first line neither the file nor the user's `own` job shows to be a header. */
export function doubtfulHeaders(draft: Job, own: Job, read: SourceColumns, learned?: LearnedSchemas): JobNode[] {
  const used = new Set(own.nodes.flatMap(namesUsedBy));
  return draft.nodes.filter(({ id, type, values }) => {
    if (type !== 'source' || formatOf(asText(values.format))?.format !== 'csv' || !isBlank(values.schema)) return false;
    if (String(optionOf(values, 'header')).toLowerCase() === 'false' || read.get(id)?.isHeaderEvident) return false;
    const [written] = own.nodes.filter((node) => node.type === 'source' && node.values.path === values.path);
    const names = read.get(id)?.fields ?? learned?.get(id)?.columns ?? [];
    const isDeclared = String(written && optionOf(written.values, 'header')).toLowerCase() === 'true';
    return !isDeclared && !(written && names.some(({ name }) => used.has(name.toLowerCase())));
  });
}

function namesUsedBy({ values }: JobNode): string[] {
  return shapedValues(fieldsOf(values), values).flatMap(({ shape, value }) => {
    const text = asText(value).toLowerCase();
    if (shape.kind !== 'sql') return shape.kind === 'column' ? [text] : [];
    const names = tokenize(text).filter(({ kind }) => kind === 'word' || kind === 'quoted');
    // A short word of SQL's own, such as IN or OR, may as well be a state's code.
    return names.map((name) => name.text.replaceAll('`', '')).filter((name) => !SQL_WORDS.test(name));
  });
}

const SQL_WORDS = /^(?:all|and|as|by|end|false|in|is|not|null|on|or|true)$/;
