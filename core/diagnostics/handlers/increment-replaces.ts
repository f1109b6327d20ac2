import { formatOf } from '../../catalog/formats/formats';
import { modeOf } from '../../catalog/io/destination';
import { fedDestinations } from '../../catalog/io/incremental';
import { isSnapshot } from '../../catalog/io/merge-fields';
import type { Intent } from '../../model/intent';
import type { JobNode } from '../../model/job';
import { asText, asTexts } from '../../syntax/json';
import { tokenize } from '../../syntax/sql/lexer';
import { listed, quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic, Report } from '../framework/diagnostic';
import { removeValue } from '../framework/fixes';

/** Those that only an overwrite has. */
const OVERWRITE_FIELDS = ['replace_where', 'allow_unsafe_overwrite', 'single_file'];

export const incrementReplaces: Diagnostic<JobContext> = {
  code: 'increment-replaces',
  severity: 'error',
  help: 'An incremental source feeds a destination that takes its input for all of the data: an overwrite, `ignore`, `error`, `delete_missing` or a `NOT MATCHED BY SOURCE` action.',
  fixHelp: 'Changes the mode to append or merge, or removes `delete_missing`.',
  *diagnose({ job }) {
    for (const [owner, [source]] of fedDestinations(job)) {
      const cause = `${quoted(source?.id ?? '')} gives only its new rows, so`;
      const mode = modeOf(owner.values);
      const action = asTexts(owner.values.merge_actions).findIndex(isBySource);
      if (!['append', 'merge', 'history'].includes(mode)) {
        yield wrongMode(owner, cause, mode === 'overwrite');
      } else if (isSnapshot(owner.values, mode)) {
        const place = { owner, path: ['delete_missing'] };
        const message = `${cause} "delete_missing" would delete all the others. Remove it, and mark deletions with "delete_when".`;
        yield { ...place, message, fixes: [removeValue('Remove "delete_missing"', place)] };
      } else if (mode === 'merge' && action >= 0) {
        const message = `${cause} this action would change all the others. Remove it, or read the whole source.`;
        yield { owner, path: ['merge_actions', action], message };
      }
    }
  },
};

const isBySource = (action: string): boolean =>
  tokenize(action).some(({ key }, at, tokens) => key === 'BY' && tokens[at + 1]?.key === 'SOURCE');

function wrongMode(owner: JobNode, cause: string, overwrites: boolean): Report {
  const { id: node, values } = owner;
  const format = formatOf(asText(values.format));
  const modes = (['append', 'merge'] as const).filter((mode) => format?.modes.includes(mode) ?? true);
  const removals = OVERWRITE_FIELDS.filter((key) => key in values).map((key): Intent => ({
    kind: 'remove',
    node,
    path: [key],
  }));
  const effect = overwrites
    ? 'each run would erase what the earlier ones loaded'
    : 'only the first batch would be loaded';
  const remedy =
    modes.length > 0 ? `Use the mode ${listed(modes, 'or')}.` : 'Write to a table, or read the whole source.';
  return {
    owner,
    path: ['mode' in values ? 'mode' : 'path'],
    message: `${cause} ${effect}. ${remedy}`,
    fixes: modes.map((mode) => ({
      title: `Set the mode to ${mode}`,
      intents: [{ kind: 'set', node, path: ['mode'], value: mode, after: 'path' }, ...removals],
    })),
  };
}
