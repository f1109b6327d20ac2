import type { Column } from '../../analysis/columns/model';
import { fileColumnOf } from '../../catalog/io/source';
import { freshId } from '../../model/ids';
import type { JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import { parseSqlSchema } from '../../syntax/sql/parse';
import { quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic, Report } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

export const columnClash: Diagnostic<JobContext> = {
  code: 'column-clash',
  severity: 'error',
  help: '`flatten`, `clean_names` or a source’s `file_column` would give two columns one name. A warning where the names come from a file.',
  fixHelp: 'Lengthens the separator, numbers the columns, or gives the file’s column a free name.',
  isLocal: true,
  *diagnose(context) {
    for (const source of context.active('source')) yield* fileColumnClash(source, context);
    for (const owner of [...context.active('flatten'), ...context.active('clean_names')]) {
      const { input, output } = context.columns.nodes.get(owner) ?? {};
      const [first, second] = firstClash(output?.columns ?? []);
      if (!first || !second) continue;
      const [one, other] = [first, second].map((column) =>
        quoted(column.origin.node === owner ? (column.parents[0]?.name ?? '') : column.name),
      );
      const separator = `${asText(owner.values.separator) || '_'}_`;
      const [remedy, fix] =
        owner.type === 'flatten'
          ? [
              'choose another "separator"',
              setValue(`Separate with ${separator}`, { owner, path: ['separator'] }, separator),
            ]
          : ['set "on_clash" to "number"', setValue('Number them', { owner, path: ['on_clash'] }, 'number')];
      yield {
        owner,
        path: ['type'],
        message: `${one} and ${other} would both give a column ${quoted(second.name)}. Rename one first, or ${remedy}.`,
        severity: input?.stale ? 'warning' : undefined,
        fixes: [fix],
      };
    }
  },
};

function* fileColumnClash(owner: JobNode, { sources }: JobContext): Iterable<Report> {
  const name = fileColumnOf(owner.values);
  if (!name) return;
  const schema = asText(owner.values.schema).trim();
  const fields = schema ? parseSqlSchema(schema).tree : (sources.get(owner.id)?.fields ?? []);
  const taken = new Set(fields.map((field) => field.name.toLowerCase()));
  if (!taken.has(name.toLowerCase())) return;
  const [place, free] = [{ owner, path: ['file_column'] }, freshId('source_file', taken)];
  yield {
    ...place,
    message: `The data has a column ${quoted(name)} of its own. Give "file_column" another name.`,
    severity: schema ? undefined : 'warning',
    fixes: [setValue(`Change to "${free}"`, place, free)],
  };
}

function firstClash(columns: readonly Column[]): Column[] {
  const seen = new Map<string, Column>();
  for (const column of columns) {
    const earlier = seen.get(column.key);
    if (earlier) return [earlier, column];
    seen.set(column.key, column);
  }
  return [];
}
