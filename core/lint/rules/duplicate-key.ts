import { repeatedKeys } from '../repeated-keys';
import type { Rule } from '../rule';
import { quoted } from '../spelling';
import type { FieldContext } from '../subject';

export const duplicateKey: Rule<FieldContext> = {
  code: 'duplicate-key',
  severity: 'error',
  help: 'An object has the same key twice, so that one of its values would be dropped.',
  fixHelp: 'Removes either.',
  *check(context) {
    for (const { key, ...repeat } of repeatedKeys(context)) {
      yield {
        ...repeat,
        message: `${quoted(key)} is written twice here, and only one value can count. Remove the other.`,
      };
    }
  },
};
