import { viewName } from '../../analysis/columns/node-reader';
import { parseSqlQuery, tablesRead } from '../../syntax/sql/parse';
import { quoteName } from '../../syntax/sql/quote';
import { closestMatches } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { replaceWord } from '../framework/fixes';
import { sqlTexts } from '../framework/sql-texts';
import { nameOfHandle } from '../../model/links';

const DEFAULT_VIEWS = /^_*(?:validation_)?df_*$/;

export const unknownView: Diagnostic<JobContext> = {
  code: 'unknown-view',
  severity: 'error',
  help: 'A query never reads one of its inputs, and names a table that seems meant for it, as `df` for `_df`. It is a warning where the cluster may have such a table.',
  fixHelp: 'Changes it to the view’s name.',
  *diagnose(context) {
    for (const { owner, path, text, tokens, grammar } of sqlTexts(context.subjects, /from/i)) {
      if (!owner || grammar !== 'query') continue;
      const isOwnQuery = owner.type === 'sql' && owner.links.length > 0;
      const views = isOwnQuery
        ? owner.links.map(({ handle }) => nameOfHandle(handle) ?? viewName(owner, path))
        : [viewName(owner, path)];
      const drawn = views.map((each) => each.toLowerCase());
      const { tables, certain } = tablesRead(text);
      const names = tables.flatMap(([name = '', ...rest]) => (rest.length === 0 ? [name.toLowerCase()] : []));
      const unread = views.filter((each) => !names.includes(each.toLowerCase()));
      if (!certain || unread.length === 0) continue;
      const { roles } = parseSqlQuery(text);
      for (const name of names.filter((each) => !drawn.includes(each))) {
        const [near] = closestMatches(name, unread);
        const view = near ?? unread[0] ?? '';
        const isSure = DEFAULT_VIEWS.test(name);
        if (!isSure && name !== owner.input?.toLowerCase() && near === undefined) continue;
        const word = tokens.find(
          (token) => roles.get(token.start) === 'table' && token.text.replaceAll('`', '').toLowerCase() === name,
        );
        if (!word) continue;
        const fix = replaceWord(`Change to ${view}`, { owner, path }, text, word, quoteName(view));
        const message = `This query’s input is called ${view}, not ${word.text}. Change it here, or ${view === viewName(owner, path) ? 'set "view_name"' : 'in "inputs"'}.`;
        yield { owner, path, word, message, severity: isSure ? undefined : 'warning', fixes: [fix] };
      }
    }
  },
};
