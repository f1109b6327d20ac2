import { modeOf } from '../../catalog/io/destination';
import type { Intent } from '../../model/intent';
import { asText } from '../../syntax/json';
import type { Expression } from '../../syntax/sql/ast';
import { partsOf } from '../../syntax/sql/calls';
import { parseSqlExpression } from '../../syntax/sql/parse';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

const NEWER_ROW = /^\s*(?:S\.(\w+)\s*>=?\s*T\.\1|T\.(\w+)\s*<=?\s*S\.\2)\s*$/i;

export const mergeConditionOrder: Diagnostic<JobContext> = {
  code: 'merge-condition-order',
  severity: 'error',
  help: 'A `merge_condition` such as `S.seq > T.seq` asks that a column differ between the two sides. A row that fails it is not left out, but inserted beside the row with its key.',
  fixHelp: 'Replaces a condition that only asks for the newer row with `sequence_by`.',
  isLocal: true,
  *diagnose({ writers }) {
    for (const { owner, path, values } of writers.filter((writer) => modeOf(writer.values) === 'merge')) {
      const { tree } = parseSqlExpression(asText(values.merge_condition));
      if (![...partsOf(tree)].some(ordersVersions)) continue;
      const message =
        'A row for which this is false matches nothing, so its key would be inserted a second time. ' +
        'To keep a late row from replacing a newer one, remove this and use "sequence_by".';
      const newer = NEWER_ROW.exec(asText(values.merge_condition));
      const intents: Intent[] = [
        { kind: 'set', node: owner.id, path: [...path, 'sequence_by'], value: newer?.[1] ?? newer?.[2] ?? '' },
        { kind: 'remove', node: owner.id, path: [...path, 'merge_condition'] },
      ];
      const fixes = newer ? [{ title: 'Use "sequence_by"', intents }] : [];
      yield { owner, path: [...path, 'merge_condition'], message, fixes };
    }
  },
};

function ordersVersions(part: Expression): boolean {
  if (part.kind !== 'predicate' || !/^(?:[<>]=?|!=|<>)$/.test(part.comparison?.operator ?? '')) return false;
  const [first = [], second = []] = part.operands.map((operand) =>
    operand.kind === 'column' ? operand.parts.map(({ text }) => text.toLowerCase()) : [],
  );
  return [first[0], second[0]].toSorted().join('') === 'st' && first[1] === second[1];
}
