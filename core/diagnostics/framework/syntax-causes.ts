import { createScanner } from 'jsonc-parser';
import type { Span, SyntaxProblem } from '../../syntax/json-document';
import { endOf, spanOfTree } from '../../syntax/locate';
import type { Fix, Replacement } from './problem';

interface Cause {
  message?: string;
  span?: Span;
  fixes?: Fix[];
}

const fix = (title: string, replacements: Replacement[]): Fix[] => [{ title, intents: [], replacements }];

// Comments and well-formed strings. A pattern that lists them first leaves their insides alone.
const INTACT = String.raw`//.*|/\*[^]*?(?:\*/|$)|"(?:[^"\\\n]|\\.)*"?`;
const PATH_KEY = /"(path|job|notebook|warehouse)"\s*:\s*$/;
const ODD_SPACE = String.raw`[\u00A0\u2000-\u200D\u2028\u2029\u202F\u2060\u3000\uFEFF\v\f\x1A]`;

/** Replaces every match of `pattern` outside comments and strings. */
function replaceAll(text: string, pattern: string, replace: (found: string) => string): Replacement[] {
  return [...text.matchAll(new RegExp(`${INTACT}|(${pattern})`, 'g'))].flatMap(({ 1: found, index }) =>
    found === undefined ? [] : [{ offset: index, length: found.length, content: replace(found) }],
  );
}

/** What made a text fail as JSON at `error`, where it is one of the usual slips. */
export function causeOf(text: string, error: SyntaxProblem): Cause | undefined {
  const token = text.slice(error.offset, endOf(error));
  if (text.slice(0, 8).includes('\0')) {
    return { message: 'This file is saved as UTF-16. Save it as UTF-8.', span: { offset: 0, length: 1 } };
  }
  if (/^(<{7}|={7}|>{7})/.test(token))
    return { message: 'This marks a merge conflict. Resolve it, and remove the marks.' };
  if (token.startsWith('```')) return { message: 'This is a Markdown fence. Remove this line and the last one.' };
  if (token.startsWith('#')) {
    return {
      message: 'A comment starts with //.',
      fixes: fix(
        'Change # to //',
        replaceAll(text, '#.*', (line) => `//${line.slice(1)}`),
      ),
    };
  }
  if (/^[“”„‘’']/.test(token)) return wrongQuotes(text, token);
  if (token.startsWith('"')) return inString(text, error, token);
  if (new RegExp(`^(true|false|null|[-\\d.]*)${ODD_SPACE}`).test(token)) {
    const replacements = replaceAll(text, ODD_SPACE, (found) => (/[\u200B-\u200D\u2060\uFEFF]/.test(found) ? '' : ' '));
    return {
      message: 'There is an invisible character here, such as a non-breaking space from a web page. Use plain spaces.',
      fixes: fix('Replace all invisible characters', replacements),
    };
  }
  if (/^(true|false|none|null)$/i.test(token) && token !== token.toLowerCase()) {
    const content = token.toLowerCase().replace('none', 'null');
    return {
      message: `JSON writes this as ${content}.`,
      fixes: fix(`Change to ${content}`, [{ ...spanOfTree(error), content }]),
    };
  }
  if (text[error.offset - 1] === '"' && /^[^{}[\]:,]/.test(token)) return afterEarlyQuote(text, error);
  if (/^[A-Za-z_]\w*$/.test(token))
    return { fixes: fix('Put it in double quotes', [{ ...spanOfTree(error), content: `"${token}"` }]) };
  return token === '{' ? missingComma(text, error) : undefined;
}

function wrongQuotes(text: string, token: string): Cause {
  const quotedText = String.raw`[“”„](?:[^“”„"\\\n]|\\.)*[“”"]|[‘'](?:[^‘’'\\\n]|\\.)*[’']`;
  const straighten = (found: string): string =>
    `"${found.slice(1, -1).replace(/\\.|"/g, (part) => (part === '"' ? '\\"' : part === "\\'" ? "'" : part))}"`;
  const replacements = replaceAll(text, quotedText, straighten);
  const kind = token.startsWith("'") ? 'single quotes' : 'curly quotes, as a word processor types them';
  return {
    message: `These are ${kind}. JSON needs straight double quotes.`,
    fixes: replacements.length > 0 ? fix('Use straight double quotes everywhere', replacements) : [],
  };
}

function inString(text: string, error: SyntaxProblem, token: string): Cause | undefined {
  const escapes = token.match(/\\(u[\da-f]{4}|.)/gi) ?? [];
  if (escapes.some((escape) => !/^\\(["\\/bfnrt]|u....)$/.test(escape))) {
    // Whoever wrote \d for a backslash and a d meant the same by \n in a Windows path, or by \b in a pattern.
    // In SQL and prose, though, \n is a line break, and may be what ends a comment.
    const isPath =
      !token.includes(' ') ||
      /^"([a-z]:|\\\\)/i.test(token) ||
      PATH_KEY.test(text.slice(Math.max(0, error.offset - 40), error.offset));
    const escape = isPath ? /\\[\\"]?/g : /\\[\\"nrt]?/g;
    const content = token.replace(escape, (found) => (found.length === 2 ? found : '\\\\'));
    return { fixes: fix('Double the backslashes', [{ ...spanOfTree(error), content }]) };
  }
  const curly = token.search(/[“”]/);
  if (curly >= 0) {
    const span = { offset: error.offset + curly, length: 1 };
    const message = 'This text is not closed, and this is a curly quote. JSON needs straight double quotes.';
    if (!token.endsWith('"')) return { message, span, fixes: fix('Use a straight quote', [{ ...span, content: '"' }]) };
  }
  return missingComma(text, error);
}

function afterEarlyQuote(text: string, { offset }: Span): Cause {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  if (/[“”]/.test(line))
    return { message: 'A curly quote earlier on this line ends no text. Use straight double quotes.' };
  return {
    message: 'The double quote before this ends a text. Inside a text write it as \\", or in SQL use single quotes.',
  };
}

function missingComma(text: string, error: SyntaxProblem): Cause | undefined {
  if (!error.message.includes('comma')) return undefined;
  const scanner = createScanner(text, true);
  let offset = 0;
  for (scanner.scan(); scanner.getTokenOffset() < error.offset; scanner.scan()) offset = scanner.getPosition();
  return { fixes: fix('Add the comma', [{ offset, length: 0, content: ',' }]) };
}
