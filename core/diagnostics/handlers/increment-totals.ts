import { isMuted } from '../../analysis/muted';
import { modeOf } from '../../catalog/io/destination';
import { isKeyed } from '../../catalog/io/merge-fields';
import { isBlank } from '../../metamodel/shapes';
import { asObject, asText, asTexts } from '../../syntax/json';
import { tokenize } from '../../syntax/sql/lexer';
import { quoted } from '../../text/spelling';
import { batchAt, mayAddRows } from '../context/increments';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

/** Those that every row of a group counts in. A batch's latest value may well be the group's. */
const TOTALS = new Set(['SUM', 'COUNT', 'COUNT_IF', 'AVG', 'MEAN', 'COLLECT_LIST', 'COLLECT_SET', 'ARRAY_AGG']);

const isTotal = (sql: string): boolean =>
  tokenize(sql).some(({ key }, at, tokens) => TOTALS.has(key) && tokens[at + 1]?.key === '(');

export const incrementTotals: Diagnostic<JobContext> = {
  code: 'increment-totals',
  severity: 'warning',
  help: 'An incremental source is summed or counted and then merged by its groups, so that each batch’s totals replace those of the earlier ones.',
  *diagnose(context) {
    const { graph } = context;
    for (const destination of context.active('destination')) {
      const { values } = destination;
      if (!isKeyed(modeOf(values)) || !isBlank(values.merge_actions) || isBlank(values.merge_keys)) continue;
      const chain = graph.mainChain(destination).filter((node) => !isMuted(node));
      const owner = chain.findLast(({ type }) => type === 'group_by');
      const source = batchAt(graph, owner);
      if (!owner || !source) continue;
      // A later node may add the stored totals, and a group of one file or one mark lies within a batch.
      const mayAddStored = chain.slice(chain.indexOf(owner)).some((node) => node.type === 'join' || mayAddRows(node));
      const groups = asTexts(owner.values.by).map((name) => name.toLowerCase());
      const isGroup = (name: string): boolean => groups.includes(name.toLowerCase());
      const ofBatch = [source.values.file_column, asObject(source.values.incremental).column].map(asText);
      const total = asTexts(owner.values.agg).findIndex(isTotal);
      if (total < 0 || mayAddStored || ofBatch.some(isGroup) || !asTexts(values.merge_keys).every(isGroup)) continue;
      yield {
        owner,
        path: ['agg', total],
        message: `This covers only the new rows of ${quoted(source.id)}, and would replace the earlier total in ${quoted(destination.id)}. Add the two with "merge_actions", or load the rows first and total the whole table.`,
      };
    }
  },
};
