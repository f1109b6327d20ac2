import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import {
  COUNT,
  either,
  faultsUnder,
  FILLED_TEXT,
  invalid,
  isBlank,
  listOf,
  NEW_COLUMN,
  TRANSFORM,
} from '../../metamodel/shapes';
import { asText, type JsonObject } from '../../syntax/json';
import { choiceAmong, expandRule, inputsOfRules, ruleFaults, ruleFields, ruleOf, RULES, rulesIn } from '../rules/rules';
import { call, literal, type Python } from '../../syntax/python';
import { ruleListPython } from './write-rules';

export const DEFAULT_ANNOTATE = 'errors';

const annotateOf = (values: JsonObject): string => asText(values.annotate) || DEFAULT_ANNOTATE;

const ROW_RULE = choiceAmong(RULES.filter(({ marksRows }) => marksRows));

/** A threshold judges the whole batch, which is for `max_invalid`. */
function withoutThresholds({ must_be, warn, targets, ...fields }: Fields): Fields {
  const target = targets?.shape.kind === 'list' ? targets.shape.item : undefined;
  if (!targets || target?.kind !== 'record') return fields;
  const shape = listOf({ kind: 'record', fields: (values) => withoutThresholds(target.fields(values)) });
  return { ...fields, targets: { ...targets, shape } };
}

function rowRuleFields(values: JsonObject): Fields {
  const rule = { label: 'Rule', help: 'What it checks in each row.', shape: ROW_RULE, required: true };
  return ruleOf(values)?.marksRows === false
    ? { ...ruleFields(values), rule }
    : { ...withoutThresholds(ruleFields(values)), rule };
}

function limitFaults({ max_invalid: limit }: JsonObject): FieldFault[] {
  if (typeof limit !== 'string' || /^\s*(\d+|(100(\.0+)?|\d{1,2}(\.\d+)?)\s*%|\$?\{.+\}%?)\s*$/.test(limit)) return [];
  return [invalid(['max_invalid'], 'Give a number of rows, such as 100, or a share up to 100%, such as "5%".')];
}

export const check: NodeEntry = {
  ...TRANSFORM,
  type: 'check',
  title: 'Check',
  icon: 'git-branch',
  help: 'Sends on the rows that break no rule. The others leave by the port invalid, with the codes of the rules that they break.',
  inputs: inputsOfRules,
  dropsInvalidRows: () => true,
  outputs: [
    { label: 'Valid' },
    {
      port: 'invalid',
      label: 'Invalid',
      help: 'The rows that break a rule, with those rules’ codes.',
      adds: (values) => [{ name: annotateOf(values), type: 'ARRAY<STRING>', at: ['annotate'] }],
    },
  ],
  inspectsRows: true,
  timesRead(values, handle) {
    const rules = handle === 'input' ? rulesIn(values).flatMap(expandRule) : [];
    return 1 + rules.filter(({ entry }) => entry.rule === 'unique').length;
  },
  fields: () => ({
    rules: {
      label: 'Rules',
      help: 'Any that judge single rows.',
      shape: listOf({ kind: 'record', fields: rowRuleFields }),
      required: true,
    },
    annotate: {
      label: 'Reasons column',
      help: 'The column that lists the codes each invalid row broke.',
      shape: NEW_COLUMN,
      default: DEFAULT_ANNOTATE,
    },
    max_invalid: {
      label: 'Most invalid rows',
      help: 'A count or a percentage, above which the run fails before any destination is written. By default there is no limit.',
      shape: either(COUNT, FILLED_TEXT),
      example: '5%',
    },
  }),
  summary: (values) =>
    rulesIn(values)
      .flatMap(expandRule)
      .map(({ code }) => code)
      .join(', '),
  validate: (values) => [
    ...rulesIn(values).flatMap((rule, index) =>
      faultsUnder(
        ['rules', index],
        ruleFaults(rule).filter(({ path }) => path.at(-1) !== 'must_be'),
      ),
    ),
    ...limitFaults(values),
  ],
  python(values, writer) {
    const limit = (): Python | undefined =>
      isBlank(values.max_invalid) ? undefined : writer.value(values.max_invalid ?? null);
    writer.assignPorts(
      call('jg.check_rows', [writer.node, writer.input, ruleListPython(values, writer)], {
        annotate: writer.usesPort('invalid') ? literal(annotateOf(values)) : undefined,
        ...(writer.isJudging ? { max_invalid: limit(), ...writer.report() } : { counted: 'False' }),
      }),
    );
  },
};
