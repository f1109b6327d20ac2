import type { NodeEntry } from '../../metamodel/entry';
import { ruleFaults, ruleFields, ruleSummary } from '../rules/rules';

/** A job's rules are checked together, so the compiler writes them as one statement: see `checkRulesPython`. */
export const rule: NodeEntry = {
  type: 'rule',
  title: 'Rule',
  section: 'rules',
  icon: 'checklist',
  help: 'Checks the rows that pass it, and changes none. Rules sit in one unbroken run, before any fork.',
  inputs: ['Input'],
  hasOutput: true,
  inspectsRows: true,
  fields: ruleFields,
  summary: ruleSummary,
  validate: ruleFaults,
};
