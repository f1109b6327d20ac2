import { MAX_NODES, type JobDocument } from '../../model/job';
import { MAX_FILE_CHARACTERS, MAX_NESTING } from '../../syntax/json-document';
import type { Diagnostic } from '../framework/diagnostic';

/** The help is made at start-up, where `toLocaleString` would load 7 MB of locale data into every process. */
const count = (number: number): string => String(number).replace(/\B(?=(\d{3})+$)/g, ',');

export const tooLarge: Diagnostic<{ json: JobDocument; nodeCount: number }> = {
  code: 'too-large',
  severity: 'error',
  help: `The file has more than ${count(MAX_FILE_CHARACTERS)} characters, ${count(MAX_NODES)} nodes (included steps count) or ${MAX_NESTING} levels of nesting. Nothing else is checked.`,
  isLocal: true,
  *diagnose({ json, nodeCount }) {
    const [refusal] = json.syntaxErrors;
    const isUnread =
      json.tree === undefined &&
      (json.text.length > MAX_FILE_CHARACTERS || /[[{]/.test(json.text.charAt(refusal?.offset ?? -1)));
    if (refusal && isUnread) {
      const { message, ...span } = refusal;
      yield { path: [], span, message };
    } else if (nodeCount > MAX_NODES) {
      const message = `This job has ${count(nodeCount)} nodes, and the limit is ${count(MAX_NODES)}. Split it into several.`;
      yield { path: ['nodes'], span: { offset: json.tree?.offset ?? 0, length: 1 }, message };
    }
  },
};
