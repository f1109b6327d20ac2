import { asText, asTexts, type JsonObject } from '../../syntax/json';
import { call, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Shape } from '../../metamodel/field';
import { BOOLEAN, choiceOf, COLUMNS, either, isBlank, sql, TEXT, TRANSFORM, twoInputs } from '../../metamodel/shapes';

const spellings = (how: string, ...others: string[]): [string, string][] =>
  others.flatMap((other) => [other, other.replace('_', '')]).map((other) => [other, how]);

const HOW: Shape = {
  kind: 'choice',
  values: {
    inner: 'Only the rows that match.',
    left: 'Every main row, with NULLs where nothing matches.',
    right: 'Every row of the second input, with NULLs where nothing matches.',
    full: 'Every row of both.',
    semi: 'The main rows that have a match, with their own columns only.',
    anti: 'The main rows that have no match.',
    cross: 'Every pair of rows.',
  },
  aliases: Object.fromEntries([
    ...spellings('left', 'left_outer'),
    ...spellings('right', 'right_outer'),
    ...spellings('full', 'full_outer', 'outer'),
    ...spellings('semi', 'left_semi'),
    ...spellings('anti', 'left_anti'),
  ]),
};

const SIDE: Shape = { kind: 'choice', values: { left: 'The main input.', right: 'The second input.' } };

export const joinKind = (values: JsonObject): string => choiceOf(HOW, values.how) ?? 'inner';

export const keepsLeftOnly = (values: JsonObject): boolean => ['semi', 'anti'].includes(joinKind(values));

export const rightSuffixOf = (values: JsonObject): string => (keepsLeftOnly(values) ? '' : asText(values.right_suffix));

/** The key columns, or undefined where `on` is a condition. */
export function joinKeys({ on }: JsonObject): string[] | undefined {
  if (Array.isArray(on)) return on.length > 0 ? asTexts(on) : undefined;
  return typeof on === 'string' && /^(?!(true|false)$)[\p{L}_][\p{L}\p{N}_]*$/iu.test(on) ? [on] : undefined;
}

export const join: NodeEntry = {
  ...TRANSFORM,
  type: 'join',
  title: 'Join',
  icon: 'git-merge',
  help: 'Matches the rows of two inputs.',
  inputs: twoInputs('Left', 'Right'),
  fields: (values) => ({
    on: {
      label: 'On',
      help: 'Key columns that both inputs have, or a condition in which l is the left input and r the right.',
      shape: either(COLUMNS, sql('condition')),
      example: 'l.customer_id = r.id',
      required: joinKind(values) !== 'cross',
    },
    how: { label: 'Kind', help: 'Which rows to keep.', shape: HOW, default: 'inner' },
    right_suffix: {
      label: 'Suffix for repeated names',
      help: 'Goes after the name of a right column that the left input has too. Without it both keep the name, told apart by l and r.',
      shape: TEXT,
      example: '_r',
      inactive: keepsLeftOnly(values),
      advanced: true,
    },
    broadcast: {
      label: 'Broadcast',
      help: 'Copies a small input to every worker, which saves a shuffle. true means the right input.',
      shape: either(BOOLEAN, SIDE),
      default: false,
      advanced: true,
    },
  }),
  summary(values) {
    const on = joinKeys(values)?.join(', ') ?? asText(values.on);
    return on ? `${joinKind(values)} on ${on}` : joinKind(values);
  },
  otherInputs: (values) => (['anti', 'left'].includes(joinKind(values)) ? 'optional' : 'needed'),
  columns: (values) => [{ kind: 'join', keys: joinKeys(values), leftOnly: keepsLeftOnly(values) }],
  python(values, writer) {
    const hinted = values.broadcast === true ? 'right' : choiceOf(SIDE, values.broadcast);
    const left = `${writer.input}${hinted === 'left' ? '.hint("broadcast")' : ''}.alias("l")`;
    const right = `${writer.second}${hinted === 'right' ? '.hint("broadcast")' : ''}.alias("r")`;
    const suffix = rightSuffixOf(values);
    if (isBlank(values.on) && !suffix) return writer.assign(call(`${left}.crossJoin`, [right]));
    const keys = joinKeys(values);
    const on = keys ? writer.names(keys) : writer.sql(asText(values.on) || 'true');
    const how = joinKind(values) === 'cross' ? 'inner' : joinKind(values);
    writer.assign(
      call(keys ? 'jg.join_on_keys' : 'jg.join_on_condition', [writer.node, left, right, on, literal(how)], {
        right_suffix: suffix ? literal(suffix) : undefined,
      }),
    );
  },
};
