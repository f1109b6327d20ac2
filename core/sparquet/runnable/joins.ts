/** Where both inputs have a name, Sparquet calls the right one's `name_r`, and after that join has no `l` or `r`. */
import type { ColumnSet } from '../../analysis/columns/model';
import { fieldsOf } from '../../catalog/catalog';
import { joinKeys, keepsLeftOnly, rightSuffixOf } from '../../catalog/transforms/join';
import { shapedValues } from '../../metamodel/walk';
import type { JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import { tokenize } from '../../syntax/sql/lexer';
import type { Translation } from './translation';

const SUFFIX = '_r';

export function checkJoinedNames(join: JobNode, translation: Translation): void {
  if (rightSuffixOf(join.values) === SUFFIX) return;
  const { names, isCertain } = repeatedNames(join, translation);
  const remedy = `Set "right_suffix": "${SUFFIX}", which does the same here.`;
  if (names[0] !== undefined)
    translation.refuse(
      join,
      `Both inputs have ${names[0]}, and Sparquet would call the right one ${names[0]}${SUFFIX}. ${remedy}`,
    );
  else if (!isCertain)
    translation.note(join, `If both inputs have a name, Sparquet adds ${SUFFIX} to the right one. ${remedy}`);
}

/** `join` is the latest one before the node. */
export function checkQualifiers(node: JobNode, join: JobNode, translation: Translation): void {
  const isQualified = shapedValues(fieldsOf(node.values), node.values).some(({ shape, value }) => {
    const tokens = shape.kind === 'sql' && shape.grammar !== 'query' ? tokenize(asText(value)) : [];
    return tokens.some(({ key }, at) => ['L', 'R'].includes(key) && tokens[at + 1]?.key === '.');
  });
  if (isQualified && repeatedNames(join, translation).names.length > 0)
    translation.refuse(node, `After ${join.id}, whose inputs share a name, Sparquet has no l or r. Use plain names.`);
}

function repeatedNames(join: JobNode, translation: Translation): { names: string[]; isCertain: boolean } {
  if (keepsLeftOnly(join.values)) return { names: [], isCertain: true };
  const { input, second } = translation.columnsOf(join) ?? {};
  const keysOf = (set: ColumnSet | undefined): string[] => set?.columns.map(({ key }) => key) ?? [];
  const repeated = new Set(keysOf(input));
  for (const key of joinKeys(join.values) ?? []) repeated.delete(key.toLowerCase());
  return {
    names: keysOf(second).filter((key) => repeated.has(key)),
    isCertain: input?.complete === true && second?.complete === true,
  };
}
