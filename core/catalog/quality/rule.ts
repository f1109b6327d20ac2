import type { NodeEntry } from '../../metamodel/entry';
import { ruleFaults, ruleFields, ruleInputs, ruleSummary } from '../rules/rules';
import { ONE_INPUT, ONE_OUTPUT } from '../../metamodel/shapes';

/** Rule boxes in a row are measured together, so the compiler writes them as one statement: see `checkRulesPython`. */
export const rule: NodeEntry = {
  type: 'rule',
  title: 'Rule',
  section: 'rules',
  icon: 'checklist',
  help: 'Reports on the rows that pass it, and changes none. It goes anywhere.',
  inputs: (values) => [...ONE_INPUT(values), ...ruleInputs(values, 'in')],
  outputs: ONE_OUTPUT,
  inspectsRows: true,
  fields: ruleFields,
  summary: ruleSummary,
  validate: ruleFaults,
};
