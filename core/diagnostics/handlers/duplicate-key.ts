import { repeatedKeys } from '../framework/repeated-keys';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';
import type { FieldContext } from '../framework/subject';

export const duplicateKey: Diagnostic<FieldContext> = {
  code: 'duplicate-key',
  severity: 'error',
  help: 'An object has the same key twice, so that one of its values would be dropped.',
  fixHelp: 'Removes either.',
  *diagnose(context) {
    for (const { key, ...repeat } of repeatedKeys(context)) {
      yield {
        ...repeat,
        message: `${quoted(key)} is written twice here, and only one value can count. Remove the other.`,
      };
    }
  },
};
