import { viewName } from '../../analysis/columns/node-reader';
import { parseSqlQuery, tablesRead } from '../../syntax/sql/parse';
import { quoteName } from '../../syntax/sql/quote';
import { closestMatches } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { replaceWord } from '../framework/fixes';
import { sqlTexts } from '../framework/sql-texts';

const DEFAULT_VIEWS = /^_*(?:validation_)?df_*$/;

export const unknownView: Diagnostic<JobContext> = {
  code: 'unknown-view',
  severity: 'error',
  help: 'A query never reads its input, and names a table that seems meant for it, as `df` for `_df`. It is a warning where the cluster may have such a table.',
  fixHelp: 'Changes it to the view’s name.',
  *diagnose(context) {
    const drawn = context.active('sql').map((node) => viewName(node, ['query']).toLowerCase());
    for (const { owner, path, text, tokens, grammar } of sqlTexts(context.subjects, /from/i)) {
      if (!owner || grammar !== 'query') continue;
      const view = viewName(owner, path);
      const { tables, certain } = tablesRead(text);
      const names = tables.flatMap(([name = '', ...rest]) => (rest.length === 0 ? [name.toLowerCase()] : []));
      if (!certain || names.includes(view.toLowerCase())) continue;
      const { roles } = parseSqlQuery(text);
      // A SQL node also sees the inputs of those before it.
      for (const name of names.filter((each) => owner.type !== 'sql' || !drawn.includes(each))) {
        const isSure = DEFAULT_VIEWS.test(name);
        if (!isSure && name !== owner.input?.toLowerCase() && closestMatches(name, [view]).length === 0) continue;
        const word = tokens.find(
          (token) => roles.get(token.start) === 'table' && token.text.replaceAll('`', '').toLowerCase() === name,
        );
        if (!word) continue;
        const fix = replaceWord(`Change to ${view}`, { owner, path }, text, word, quoteName(view));
        const message = `This query’s input is called ${view}, not ${word.text}. Change it here, or set "view_name".`;
        yield { owner, path, word, message, severity: isSure ? undefined : 'warning', fixes: [fix] };
      }
    }
  },
};
