import type { Token } from '../../syntax/sql/lexer';
import { replaceWord, type TextPlace } from '../framework/fixes';
import type { Word } from '../../syntax/json-document';
import type { Report, Diagnostic } from '../framework/diagnostic';
import { plainString, sqlTexts } from '../framework/sql-texts';
import type { FieldContext } from '../framework/subject';

const TAKES_A_PATTERN = /date_format|from_unixtime|unix_timestamp|to_date|to_timestamp/i;
const FUNCTION = new RegExp(`^(?:try_|to_)?(?:${TAKES_A_PATTERN.source})(?:_[ln]tz)?$`, 'i');
const WRITES_TEXT = /^(?:date_format|from_unixtime)$/i;
const OPTION = /^(?:date|timestamp(?:NTZ)?)Format$/i;

/** Each finds letters that mean something else in Spark than in Excel, Oracle or PostgreSQL. */
const SLIPS: { wrong: RegExp; right: string; why: string; whenReading?: boolean }[] = [
  { wrong: /YYYY(?<!w.*)(?!.*w)/, right: 'yyyy', why: 'the year is yyyy' },
  { wrong: /YY(?<!w.*)(?!.*w)/, right: 'yy', why: 'the year is yy' },
  { wrong: /(?<=[Hh]:?)(?:MM|MI|mi)(?!M)|(?<=[Hh]24:?)(?:MM|MI|mi)/, right: 'mm', why: 'the minutes are mm' },
  { wrong: /HH24|hh24/, right: 'HH', why: 'the hour is HH' },
  { wrong: /(?<=mm:?)SS(?!S)/, right: 'ss', why: 'SS is a fraction of a second' },
  {
    wrong: /(?<!M.*)(?!.*M)(?:(?<=[ydD][-/. ]?)mm(?![m:])|^mm(?=[-/. ]?[ydD]))/,
    right: 'MM',
    why: 'mm is the minutes, and MM the month',
  },
  { wrong: /(?<=M[-/. ]?)DD(?!D)|(?<!D)DD(?=[-/. ]?M)/, right: 'dd', why: 'DD is the day of the year' },
  {
    wrong: /hh(?=:?mm)(?<!a.*)(?!.*a)/,
    right: 'HH',
    why: 'hh counts only to 12, and needs an a for AM or PM',
    whenReading: true,
  },
];
/** No real pattern is longer, and the searches above are quadratic. */
const MAX_PATTERN_LENGTH = 100;

export const datePattern: Diagnostic<FieldContext> = {
  code: 'date-pattern',
  severity: 'error',
  help: 'A pattern of dates, in SQL or in an option, has letters that Spark reads otherwise. With `dd/mm/yyyy`, whose `mm` is the minutes, every date would fall in January.',
  fixHelp: 'Corrects the letters.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, shaped, values } of subjects) {
      for (const { path, value, isKey } of shaped) {
        if (isKey || typeof value !== 'string' || path.at(-2) !== 'options' || !OPTION.test(String(path.at(-1))))
          continue;
        yield* slipsIn({ owner, path }, value, { start: 0, end: value.length }, values.type === 'source');
      }
    }
    for (const { owner, path, text, tokens } of sqlTexts(subjects, TAKES_A_PATTERN)) {
      for (const { start, end, call } of patternsAmong(tokens))
        yield* slipsIn({ owner, path }, text, { start: start + 1, end: end - 1 }, !WRITES_TEXT.test(call));
    }
  },
};

/** The strings that are the whole second argument of a function that takes a pattern. */
function* patternsAmong(tokens: Token[]): Iterable<Word & { call: string }> {
  const calls: string[] = [];
  for (const [at, token] of tokens.entries()) {
    const [before, after] = [tokens[at - 1]?.key ?? '', tokens[at + 1]?.key];
    if (token.key === '(') calls.push(before);
    if (token.key === ')') calls.pop();
    const call = calls.at(-1) ?? '';
    if (before === ',' && after === ')' && plainString(token) && FUNCTION.test(call)) yield { ...token, call };
  }
}

function* slipsIn(place: TextPlace, text: string, word: Word, isRead: boolean): Iterable<Report> {
  let pattern = text.slice(word.start, word.end);
  // Quotes in a pattern hold words, whose letters mean nothing.
  if (pattern.length > MAX_PATTERN_LENGTH || pattern.replaceAll("'T'", '').includes("'")) return;
  const reasons: string[] = [];
  for (const { wrong, right, why } of SLIPS.filter(({ whenReading }) => isRead || !whenReading)) {
    if (wrong.test(pattern)) reasons.push(why);
    pattern = pattern.replace(wrong, right);
  }
  if (reasons.length === 0) return;
  const fix = replaceWord(`Change to ${pattern}`, place, text, word, pattern);
  yield { ...place, word, message: `Write ${pattern}. In Spark, ${reasons.join('; ')}.`, fixes: [fix] };
}
