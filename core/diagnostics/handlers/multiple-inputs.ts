import { fieldsOf } from '../../catalog/catalog';
import { asTexts } from '../../syntax/json';
import { setValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { linksOf } from '../context/links';
import type { Fix } from '../framework/problem';
import { repeatedKeys } from '../framework/repeated-keys';
import type { Diagnostic } from '../framework/diagnostic';

const ADVICE = 'To bring two flows together, use a join or a concat, with "input" and "with".';

export const multipleInputs: Diagnostic<JobContext> = {
  code: 'multiple-inputs',
  severity: 'error',
  help: '`input` or `with` is a list, or is written twice. Each takes one node, but for the `with` of a `concat`.',
  fixHelp: 'Keeps one of them; on a node with two inputs, makes the second one `with`.',
  *diagnose(context) {
    for (const { key, ...repeat } of context.isWhole ? [] : repeatedKeys(context)) {
      const isLink = repeat.owner && repeat.path.length === 1 && (key === 'input' || key === 'with');
      if (isLink) yield { ...repeat, message: `This node has "${key}" twice, and takes only one. ${ADVICE}` };
    }
    for (const { owner, handle } of linksOf(context.written)) {
      if (!Array.isArray(owner.values[handle]) || (owner.type === 'concat' && handle === 'with')) continue;
      const place = { owner, path: [handle] };
      const ids = asTexts(owner.values[handle]);
      const fixes = ids.slice(0, 5).map((id) => setValue(`Keep only "${id}"`, place, id));
      const [first = '', second] = ids;
      if (second && ids.length === 2 && 'with' in fieldsOf(owner.values) && !('with' in owner.values)) {
        fixes.unshift(splitInTwo(owner.id, first, second));
      }
      yield {
        ...place,
        message: `"${handle}" takes one node’s id, not a list. ${ADVICE}`,
        fixes,
        explains: [['with']],
      };
    }
  },
};

function splitInTwo(node: string, first: string, second: string): Fix {
  return {
    title: `Make "${second}" the second input`,
    intents: [
      { kind: 'set', node, path: ['input'], value: first },
      { kind: 'set', node, path: ['with'], value: second, after: 'input' },
    ],
  };
}
