import { call } from '../../syntax/python';
import { ruleListPython } from './write-rules';
import type { NodeEntry } from '../../metamodel/entry';
import { expandRule, inputsOfRules, ruleFaults, ruleFields, rulesIn } from '../rules/rules';
import { faultsUnder, listOf, TRANSFORM } from '../../metamodel/shapes';

export const qualityGate: NodeEntry = {
  ...TRANSFORM,
  type: 'quality_gate',
  title: 'Quality gate',
  icon: 'shield',
  help: 'Passes the whole batch or fails the run before anything is written. It drops no row, and goes anywhere.',
  inputs: inputsOfRules,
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
    writer.assign(call('jg.quality_gate', [writer.node, writer.input, ruleListPython(values, writer)]));
  },
};
