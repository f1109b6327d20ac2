/** `{name}` is a parameter, `{{name}}` a collected variable, `${env:NAME}` an environment variable. */
export interface Placeholder {
  kind: 'param' | 'variable' | 'env';
  name: string;
  start: number;
  end: number;
}

export const PLACEHOLDER_NAME = /^[A-Za-z_]\w*$/;

export const placeholderNameRefusal = (name: string): string | undefined =>
  PLACEHOLDER_NAME.test(name) ? undefined : 'Use only letters, digits and _, and do not start with a digit.';

// In order: the escape `{!name}`; a regex's `\p{L}` or `\x{FF}`; then the three kinds.
const PATTERN =
  /\{!(?=!*[A-Za-z_][\w:]*\})|\\[pPxNkb]\{\w+\}|\$\{env:([A-Za-z_]\w*)\}|\{\{([A-Za-z_]\w*)\}\}|\{([A-Za-z_]\w*)\}/g;

export function findPlaceholders(text: string): Placeholder[] {
  return [...text.matchAll(PATTERN)].flatMap((match): Placeholder[] => {
    const [whole, env, variable, param] = match;
    const name = env ?? variable ?? param;
    if (name === undefined) return [];
    const kind = env ? 'env' : variable ? 'variable' : 'param';
    return [{ kind, name, start: match.index, end: match.index + whole.length }];
  });
}

export function placeholderNames(text: string, kind: Placeholder['kind']): string[] {
  return findPlaceholders(text).flatMap((found) => (found.kind === kind ? [found.name] : []));
}

/** The text between the placeholders, with `{!name}` turned into `{name}`, and the placeholders themselves. */
export function splitPlaceholders(text: string): (string | Placeholder)[] {
  const parts: (string | Placeholder)[] = [];
  let start = 0;
  for (const placeholder of findPlaceholders(text)) {
    parts.push(unescapeBraces(text.slice(start, placeholder.start)), placeholder);
    start = placeholder.end;
  }
  parts.push(unescapeBraces(text.slice(start)));
  return parts.filter((part) => part !== '');
}

/** The placeholder that is the whole text, if it is one. */
export function solePlaceholder(text: string): Placeholder | undefined {
  const [first, second] = splitPlaceholders(text);
  return typeof first === 'object' && second === undefined ? first : undefined;
}

export const isSoleParam = (text: string): boolean => text.startsWith('{') && solePlaceholder(text)?.kind === 'param';

/** A text that is to be filled in, and come out as it is. */
export const escapePlaceholders = (text: string): string => text.replace(/\{(?=!*[A-Za-z_][\w:]*\})/g, '{!');

function unescapeBraces(text: string): string {
  return text.replace(PATTERN, (match) => (match === '{!' ? '{' : match));
}
