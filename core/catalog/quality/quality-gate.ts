import { asList, asObject, type JsonObject } from '../../syntax/json';
import { call, list } from '../../syntax/python';
import { rulesPython } from './write-rules';
import type { NodeEntry } from '../../metamodel/entry';
import { expandRule, ruleFaults, ruleFields } from '../rules/rules';
import { faultsUnder, listOf, TRANSFORM } from '../../metamodel/shapes';

const rulesIn = (values: JsonObject): JsonObject[] => asList(values.rules).map(asObject);

export const qualityGate: NodeEntry = {
  ...TRANSFORM,
  type: 'quality_gate',
  title: 'Quality gate',
  icon: 'shield',
  help: 'Passes the whole batch or fails the run before anything is written. It drops no row, and goes anywhere.',
  inspectsRows: true,
  fields: () => ({
    rules: {
      label: 'Rules',
      help: 'All must pass.',
      shape: listOf({ kind: 'record', fields: ruleFields }),
      required: true,
    },
  }),
  summary: (values) =>
    rulesIn(values)
      .flatMap(expandRule)
      .map(({ code }) => code)
      .join(', '),
  validate: (values) => rulesIn(values).flatMap((rule, index) => faultsUnder(['rules', index], ruleFaults(rule))),
  python(values, writer) {
    if (writer.isInspecting) return;
    const rules = rulesIn(values).flatMap((rule) => rulesPython(rule, writer));
    writer.assign(call('jg.quality_gate', [writer.node, writer.input, list(rules)]));
  },
};
