import { isBlank } from '../../metamodel/shapes';
import { freshId } from '../../model/ids';
import { asList, asText, asTexts } from '../../syntax/json';
import { parseSqlItem } from '../../syntax/sql/parse';
import { quoteName } from '../../syntax/sql/quote';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { removeValue, replaceWord } from '../framework/fixes';

export const duplicateAggregate: Diagnostic<JobContext> = {
  code: 'duplicate-aggregate',
  severity: 'error',
  help: 'An aggregate has the name of another, or of a column of its group, so that neither could be used or written.',
  fixHelp: 'Gives it another name, or removes a repeated entry.',
  isLocal: true,
  *diagnose(context) {
    for (const owner of context.active('group_by')) {
      const by = isBlank(owner.values.pivot) ? asTexts(owner.values.by) : [];
      const taken = new Set(by.map((name) => name.toLowerCase()));
      for (const [index, text] of asList(owner.values.agg).map(asText).entries()) {
        const place = { owner, path: ['agg', index] };
        const [word] = parseSqlItem(text).tree.aliases;
        const name = word?.text ?? text.trim();
        if (name && taken.has(name.toLowerCase())) {
          const other = quoteName(freshId(name.toLowerCase(), taken));
          const fix = word
            ? replaceWord(`Rename to ${other}`, place, text, word, other)
            : removeValue('Remove it', place);
          yield { ...place, word, message: `Two columns would be named "${name}". Rename one.`, fixes: [fix] };
        }
        taken.add(name.toLowerCase());
      }
    }
  },
};
