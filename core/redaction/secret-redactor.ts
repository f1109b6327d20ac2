/** Keeps a job's secrets from others. It goes by the raw JSON, since muted and misspelled nodes have secrets too. */
import { formatOf } from '../catalog/formats/formats';
import { asList, asObject, asText, isObject, valueAt, type Json, type JsonObject, type JsonPath } from '../syntax/json';
import { findPlaceholders } from '../syntax/placeholders';
import { embeddedSecrets } from '../secrets/embedded-secrets';
import { isSecretName } from '../secrets/secret-names';
import { hideSecretLiterals, looksLikeKey } from './secret-literals';

export const MARK = /<hidden-\d+>/g;
const SHORTEST_SCRUBBED = 4;

// Any parameter of a URL may be a key, and the model has no need of them.
const URL_QUERY = /(:\/\/[^\s?;]{1,500}[?;])(\S*=\S+)/g;

// Which argument is the key cannot be told without parsing, so every literal and parameter from the call on is hidden.
const AES_CALL = /aes_(?:en|de)crypt\s*\([^]*/i;
const LITERAL = /'(?:\\.|''|[^'\\])*'?|"(?:\\.|""|[^"\\])*"?|\{\w+\}/g;

const isOnlyPlaceholder = (text: string): boolean => {
  const [found] = findPlaceholders(text);
  return found !== undefined && /^["']?$/.test(text.slice(0, found.start)) && /^["']?$/.test(text.slice(found.end));
};

export class SecretRedactor {
  /** The job as the model may see it: without its layout, and with a mark for each secret. */
  readonly shown: JsonObject;
  private readonly hidden = new Map<string, { place: string; value: Json }>();
  private readonly secretParams = new Set<string>();

  constructor({ layout, ...job }: JsonObject) {
    // Parameters come last, as one that fills a secret field is a secret itself.
    const { params, ...rest } = job;
    const others = asObject(mapValues(rest, [], (value, path) => this.hide(value, path, job)));
    const own =
      params === undefined ? undefined : mapValues(params, ['params'], (value, path) => this.hide(value, path, job));
    this.shown = Object.fromEntries(Object.keys(job).map((key) => [key, key === 'params' ? own : others[key]]));
  }

  /** Any other text for the model, such as a problem's message, which may quote a value. */
  scrub(text: string): string {
    const known = [...this.hidden].map(
      ([mark, { value }]) => [mark, String(value).replace(/^["']|["']$/g, '')] as const,
    );
    const scrubbed = known.reduce(
      (rest, [mark, secret]) => (secret.length < SHORTEST_SCRUBBED ? rest : rest.replaceAll(secret, mark)),
      text,
    );
    return scrubbed.replace(/.+/g, (line) =>
      hideEmbedded(
        line,
        hiderOf(() => '<hidden-0>'),
      ),
    );
  }

  /** Puts the secrets back, each only where it came from. Throws on a mark that stands anywhere else. */
  restore(job: JsonObject, refuse: (message: string) => Error): JsonObject {
    const restored = mapValues(job, [], (value, path) => {
      const marks = typeof value === 'string' ? (value.match(MARK) ?? []) : [];
      const stray = marks.find((mark) => this.hidden.get(mark)?.place !== placeOf(job, path));
      if (stray)
        throw refuse(`${stray} stands for a secret, and cannot go into "${path.at(-1)}". Write \${env:NAME} there.`);
      if (marks.length === 0 || typeof value !== 'string') return value;
      return this.hidden.get(value)?.value ?? value.replace(MARK, (mark) => String(this.hidden.get(mark)?.value));
    });
    return asObject(restored);
  }

  private hide(value: Json, path: JsonPath, job: JsonObject): Json {
    const markFor = (secret: Json): string => {
      const mark = `<hidden-${this.hidden.size + 1}>`;
      this.hidden.set(mark, { place: placeOf(job, path), value: secret });
      return mark;
    };
    if (value === null || typeof value === 'boolean' || value === '') return value;
    const noteParams = (text: string): void =>
      findPlaceholders(text).forEach(({ name }) => this.secretParams.add(name));
    if (this.isSecret(value, path, job)) {
      noteParams(String(value));
      return isOnlyPlaceholder(String(value)) ? value : markFor(value);
    }
    if (typeof value !== 'string') return value;
    // Text that looks like a mark must come back as it was, too.
    const hide = hiderOf(markFor, noteParams);
    const shown = hideEmbedded(value.replace(MARK, markFor), hide);
    return hideSecretLiterals(shown, makesSecretColumn(path, job), hide);
  }

  private isSecret(value: Json, path: JsonPath, job: JsonObject): boolean {
    const keys = path.filter((key) => typeof key === 'string');
    const key = keys.at(-1) ?? '';
    if (path[0] === 'params') {
      const name = String(path[1]);
      const holdsSecret = isSecretName(name) || this.secretParams.has(name) || looksLikeKey(asText(value));
      return key !== 'type' && key !== 'description' && holdsSecret;
    }
    const at = path.findIndex((part) => /^(options|configs)$/i.test(String(part)));
    // In these the keys are the names of columns.
    if (at < 0)
      return (
        isSecretName(key) && !keys.some((part) => ['columns', 'mappings', 'fields', 'column_types'].includes(part))
      );
    const name = String(path[at + 1]).toLowerCase();
    const format = formatOf(asText(asObject(valueAt(job, path.slice(0, at))).format));
    const known = Object.entries({ ...format?.readOptions, ...format?.writeOptions }).find(
      ([option]) => option.toLowerCase() === name,
    )?.[1];
    if (isSecretName(String(path[at + 1])) || (known?.shape.kind === 'text' && known.shape.secret)) return true;
    // Nothing says what an unknown option holds, so only a value too plain to be a secret is shown.
    return !known && !/^(true|false|\d{1,3}|\W{1,2})$/i.test(String(value));
  }
}

type Hide = (secret: string) => string;

function hiderOf(markFor: Hide, onSecret?: (secret: string) => void): Hide {
  return (secret) => {
    onSecret?.(secret);
    if (isOnlyPlaceholder(secret) || /^["']?<hidden-\d+>["']?$/.test(secret)) return secret;
    // The marks that are in it already stay as they are.
    return secret
      .split(/(<hidden-\d+>)/)
      .map((part, at) => (at % 2 === 1 || part === '' ? part : markFor(part)))
      .join('');
  };
}

function hideEmbedded(text: string, hide: Hide): string {
  const withoutKeys = text.replace(AES_CALL, (call) => call.replace(LITERAL, hide));
  let [shown, position] = ['', 0];
  for (const { start, end } of embeddedSecrets(withoutKeys)) {
    shown += withoutKeys.slice(position, start) + hide(withoutKeys.slice(start, end));
    position = end;
  }
  shown += withoutKeys.slice(position);
  return shown.replace(URL_QUERY, (_, address: string, query: string) => address + hide(query));
}

/** Whether the value is the expression of a column, or of a struct's field, that is named like a secret. */
function makesSecretColumn(path: JsonPath, job: JsonObject): boolean {
  const key = String(path.at(-1));
  return isSecretName(key === 'expression' ? asText(valueAt(job, [...path.slice(0, -1), 'column'])) : key);
}

/** A node goes by its id, and an item of a list by the list, since both may move. */
function placeOf(job: JsonObject, path: JsonPath): string {
  const node = path[0] === 'nodes' ? asObject(asList(job.nodes)[Number(path[1])]).id : undefined;
  return JSON.stringify([node, path.filter((key) => typeof key === 'string')]);
}

function mapValues(value: Json, path: JsonPath, change: (value: Json, path: JsonPath) => Json): Json {
  if (Array.isArray(value)) return value.map((item, index) => mapValues(item, [...path, index], change));
  if (!isObject(value)) return change(value, path);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) =>
      item === undefined ? [] : [[key, mapValues(item, [...path, key], change)]],
    ),
  );
}
