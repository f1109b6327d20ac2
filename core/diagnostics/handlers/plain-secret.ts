import type { ShapedValue } from '../../metamodel/walk';
import { freshId } from '../../model/ids';
import { findPlaceholders, placeholderNames } from '../../syntax/placeholders';
import { replaceWord } from '../framework/fixes';
import type { Word } from '../../syntax/json-document';
import type { Diagnostic } from '../framework/diagnostic';
import type { FieldContext } from '../framework/subject';

const SECRET_KEY = /(passw(or)?d|pwd|\.pass|secret|token|(secret|secret.?access|api|private).?key)$|\.account\.key\./i;
// The password in `scheme://user:password@`, in `password=…` and in Oracle's `user/password@`.
const EMBEDDED =
  /:\/\/[^/:@\s]*:([^/@\s]+)@|\b(?:password|pwd)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^;&\s"']+))|:thin:\w+\/([^/@\s]+)@/di;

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
  if (isKey || value === '' || typeof value === 'boolean' || !(isSetting || key === 'path') || key === 'query')
    return undefined;
  const text = String(value);
  const [start, end] = EMBEDDED.exec(text)?.indices?.findLast(Boolean) ?? [];
  const isNamedSecret = (shape.kind === 'text' && shape.secret) || (isSetting && SECRET_KEY.test(key));
  // An address with no password in it is no secret, whatever its option is called.
  const whole = isNamedSecret && !text.includes('://') ? { start: 0, end: text.length } : undefined;
  const word = start !== undefined && end !== undefined ? { start, end } : whole;
  return word && !findPlaceholders(text).some((found) => found.start < word.end && word.start < found.end)
    ? word
    : undefined;
}
