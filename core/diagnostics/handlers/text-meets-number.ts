import { isNumberType, isTextType } from '../../analysis/columns/comparisons';
import type { ColumnSet } from '../../analysis/columns/model';
import { joinKeys } from '../../catalog/transforms/join';
import type { JobNode } from '../../model/job';
import { UNKNOWN, type DataType } from '../../syntax/sql/data-type';
import { reportsOf } from '../context/column-findings';
import type { JobContext } from '../context/job-context';
import { newNode } from '../context/new-nodes';
import type { Diagnostic, Report } from '../framework/diagnostic';
import type { Fix } from '../framework/problem';

export const textMeetsNumber: Diagnostic<JobContext> = {
  code: 'text-meets-number',
  severity: 'warning',
  help: 'Text is compared with a number. The run fails on any text that is not exactly a number, such as `007`, which Spark would take for 7.',
  fixHelp: 'Makes the number text, so that the two are compared exactly.',
  *diagnose(context) {
    yield* reportsOf('text-meets-number', context);
    for (const owner of context.active('join')) yield* mixedKeys(owner, context);
  },
};

function* mixedKeys(owner: JobNode, context: JobContext): Iterable<Report> {
  const { input, second } = context.columns.nodes.get(owner) ?? {};
  for (const [index, key] of (joinKeys(owner.values) ?? []).entries()) {
    const [left, right] = [typeIn(input, key), typeIn(second, key)];
    const isLeftText = isTextType(left) && isNumberType(right);
    if (!isLeftText && !(isTextType(right) && isNumberType(left))) continue;
    const [text, number] = isLeftText ? ['left', 'right'] : ['right', 'left'];
    yield {
      owner,
      path: Array.isArray(owner.values.on) ? ['on', index] : ['on'],
      message: `"${key}" is text on the ${text} and a number on the ${number}, so text such as 007 fails the run. Give both one type.`,
      fixes: [castInput(owner, isLeftText ? 'with' : 'input', key, context)],
    };
  }
}

const typeIn = (set: ColumnSet | undefined, name: string): DataType =>
  set?.columns.find(({ key }) => key === name.toLowerCase())?.type ?? UNKNOWN;

function castInput(join: JobNode, handle: 'input' | 'with', key: string, { json, written }: JobContext): Fix {
  const values = { type: 'cast', input: join[handle], columns: { [key]: 'string' } };
  const node = newNode(json.job, 'as_text', values, written.node(join[handle]));
  return {
    title: `Cast "${key}" to text`,
    intents: [
      { kind: 'add', nodes: [node] },
      { kind: 'set', node: join.id, path: [handle], value: node.values.id },
    ],
  };
}
