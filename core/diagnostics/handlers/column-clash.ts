import type { Column } from '../../analysis/columns/model';
import { asText } from '../../syntax/json';
import { quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

export const columnClash: Diagnostic<JobContext> = {
  code: 'column-clash',
  severity: 'error',
  help: '`flatten` or `clean_names` would give two columns one name. A warning where the names come from a file.',
  fixHelp: 'Lengthens the separator, or numbers the columns.',
  isLocal: true,
  *diagnose(context) {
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

function firstClash(columns: readonly Column[]): Column[] {
  const seen = new Map<string, Column>();
  for (const column of columns) {
    const earlier = seen.get(column.key);
    if (earlier) return [earlier, column];
    seen.set(column.key, column);
  }
  return [];
}
