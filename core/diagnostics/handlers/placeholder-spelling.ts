import { replaceWord } from '../framework/fixes';
import type { JobContext, JobText } from '../context/job-context';
import { isRegexBracket, sqlSpots, takesParams } from '../../analysis/placeholder-places';
import type { Report, Diagnostic } from '../framework/diagnostic';

// `<<name>>`, `<name>`, `${name}`, and braces with spaces inside.
const MISSPELLED = /<<(\w+)>>|<(\w+)>|\$\{(\w+)\}|\{\{(?: +(\w+) *|(\w+) +)\}\}|(?<!\{)\{(?: +(\w+) *|(\w+) +)\}/g;

export const placeholderSpelling: Diagnostic<JobContext> = {
  code: 'placeholder-spelling',
  severity: 'error',
  help: 'A known parameter or variable is written `<name>`, `<<name>>`, `${name}` or `{ name }`, and so would not be filled in. Inside a longer SQL string or a pattern it is a warning. `qty < 2`, `a << 2`, `array<date>` and `(?<year>…)` are left alone.',
  fixHelp: 'Writes it in braces.',
  *diagnose(context) {
    for (const text of context.bracketedTexts.filter(({ shape }) => takesParams(shape)))
      yield* misspellingsIn(text, context);
  },
};

function* misspellingsIn(
  { owner, path, shape, value }: JobText,
  { paramNames, variables }: JobContext,
): Iterable<Report> {
  if (shape.kind === 'sql' && shape.grammar === 'type') return;
  let spotAt: ReturnType<typeof sqlSpots> | undefined;
  for (const match of value.matchAll(MISSPELLED)) {
    const [written] = match;
    const name = match.findLast((group) => group !== undefined) ?? '';
    const word = { start: match.index, end: match.index + written.length };
    if (isRegexBracket(value, word.start)) continue;
    const isDoubled = /^(<<|\{\{)/.test(written);
    const [isParam, isVariable] = [paramNames.has(name), variables.collectors(name).length > 0];
    if (!isParam && !isVariable) continue;
    const { spot, token } =
      shape.kind === 'sql' ? (spotAt ??= sqlSpots(value))(word.start) : { spot: 'text', token: undefined };
    if (spot === 'comment' || spot === 'name' || (spot === 'operator' && written.startsWith('<'))) continue;

    const isInLongerText =
      (spot === 'string' && token?.text.length !== written.length + 2) ||
      (shape.kind === 'text' && shape.role === 'regex');
    // In quotes, `${price}` may well be a dollar sign and a parameter.
    if (written.startsWith('$') && (spot === 'string' || isInLongerText)) continue;
    const asVariable = isParam === isVariable ? isDoubled : isVariable;
    const right = asVariable ? `{{${name}}}` : `{${name}}`;
    const fix = replaceWord(`Change to ${right}`, { owner, path }, value, word, right);

    const message = `A ${asVariable ? 'variable' : 'parameter'} is written ${right}. As ${written} it would not be filled in.`;
    yield { owner, path, word, message, severity: isInLongerText ? 'warning' : 'error', fixes: [fix] };
  }
}
