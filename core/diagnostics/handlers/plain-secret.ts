import type { ShapedValue } from '../../metamodel/walk';
import { freshId } from '../../model/ids';
import { embeddedSecrets } from '../../secrets/embedded-secrets';
import { isSecretName } from '../../secrets/secret-names';
import { findPlaceholders, placeholderNames } from '../../syntax/placeholders';
import { replaceWord } from '../framework/fixes';
import type { Word } from '../../syntax/json-document';
import type { Diagnostic } from '../framework/diagnostic';
import type { FieldContext } from '../framework/subject';

export const plainSecret: Diagnostic<FieldContext> = {
  code: 'plain-secret',
  severity: 'warning',
  help: 'A password, token or key is written in the file, which goes into git. `${env:NAME}` is read where the job runs, and reaches no script or log.',
  fixHelp: 'Replaces it with `${env:…}`. Set that variable where the job runs.',
  isLocal: true,
  *diagnose({ json, subjects }) {
    let taken: Set<string> | undefined;
    for (const { owner, shaped } of subjects) {
      for (const text of shaped) {
        const word = secretIn(text);
        if (!word) continue;
        const { path, value } = text;
        const isWhole = word.end - word.start === String(value).length;
        const what = isWhole ? String(path.at(-1)).split('.').slice(-2).join('_') : 'password';
        const stem = `${owner?.id ?? 'spark'}_${what}`.replace(/\W+|^(?=\d)/g, '_').toUpperCase();
        taken ??= new Set(placeholderNames(json.text, 'env'));
        const name = freshId(stem, taken);
        const fix = replaceWord(
          `Read it from \${env:${name}}`,
          { owner, path },
          String(value),
          word,
          `\${env:${name}}`,
        );
        const message = 'This secret is in plain text. Keep it in an environment variable, and write ${env:NAME} here.';
        yield { owner, path, word, message, fixes: [fix] };
      }
    }
  },
};

function secretIn({ shape, path, value, isKey }: ShapedValue): Word | undefined {
  const key = String(path.at(-1));
  const isSetting = path.at(-2) === 'options' || path.at(-2) === 'configs';
  if (isKey || typeof value === 'object' || !(isSetting || key === 'path') || key === 'query') return undefined;
  const text = String(value);
  if (/^(true|false|)$/i.test(text)) return undefined;
  const isNamedSecret = (shape.kind === 'text' && shape.secret) || (isSetting && isSecretName(key));
  const words = embeddedSecrets(text);
  // An address with no password in it is no secret, whatever its option is called.
  if (words.length === 0 && isNamedSecret && !text.includes('://')) words.push({ start: 0, end: text.length });
  const placeholders = findPlaceholders(text);
  return words.find((word) => !placeholders.some((found) => found.start < word.end && word.start < found.end));
}
