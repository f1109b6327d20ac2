import { findPlaceholders } from '../../syntax/placeholders';
import type { JobContext, JobText } from '../context/job-context';
import { isFilled, takesParams, takesVariables } from '../../analysis/placeholder-places';
import type { Diagnostic } from '../framework/diagnostic';

export const misplacedPlaceholder: Diagnostic<JobContext> = {
  code: 'misplaced-placeholder',
  severity: 'error',
  help: 'A known parameter or variable stands where nothing is filled in, such as a view’s name. In a column’s name it is a warning. Values are data, never names; in SQL, `IDENTIFIER({name})` makes one a name.',
  *diagnose({ bracketedTexts, paramNames, variables }) {
    for (const text of bracketedTexts.filter(isLogic)) {
      const { owner, path, shape, value, isKey } = text;
      for (const { kind, name, ...word } of findPlaceholders(value)) {
        const place = { owner, path, word, inKey: isKey };
        const isKnown =
          kind === 'env' || (kind === 'param' ? paramNames.has(name) : variables.collectors(name).length > 0);
        if (isKnown && !isFilled(text)) {
          const advice =
            shape.kind === 'column' ? ' For a column chosen by a parameter, use IDENTIFIER({name}) in SQL.' : '';
          // A column may really have such a name, and there is no escape for one.
          const namesColumn =
            shape.kind === 'column' || (shape.kind === 'text' && shape.role === 'new-column') || isKey;
          yield {
            ...place,
            severity: namesColumn ? 'warning' : 'error',
            message: `Placeholders are not filled in here, only in SQL, paths and options.${advice}`,
          };
        } else if (kind === 'variable' && takesParams(shape) && !takesVariables(shape, owner)) {
          yield {
            ...place,
            message: `A variable cannot be used here, since this is settled before any collect runs. Use a parameter.`,
          };
        }
      }
    }
  },
};

/** Words for people, and a parameter's own default, may hold any braces. */
function isLogic({ shape, path, owner }: JobText): boolean {
  if (!owner) return path[0] === 'spark';
  return (
    !(shape.kind === 'text' && shape.role === 'prose') &&
    !['label', 'name', 'code', 'id', 'input', 'with', 'in'].includes(String(path.at(-1)))
  );
}
