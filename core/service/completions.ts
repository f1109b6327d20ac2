import { createScanner } from 'jsonc-parser';
import { fieldsOf } from '../catalog/catalog';
import type { Fields, Shape } from '../catalog/field';
import { shapeFor } from '../catalog/walk';
import type { JobFiles } from '../job/files';
import { JOB_VERSION, PARAM_TYPES } from '../job/job';
import { asObject, valueAt } from '../job/json';
import { parseJson, type Span } from '../job/json-document';
import { findPlaceholders } from '../job/placeholders';
import { checkJob, type CheckedJob } from '../lint/check-job';
import { FILE_FIELDS } from '../lint/file-fields';
import { endOf, spanOfWord } from '../lint/locate';
import type { FieldCompletion } from '../protocol/language';
import { caretAt, inNode, type Caret } from './caret';
import type { Completion } from './document-service';
import { nodeSnippets } from './node-snippets';
import { inQuotes, valueSnippet } from './snippets';
import { declaredAt, valueCompletions } from './value-completions';

type Member = Omit<Completion, 'span'>;

/** What each trigger character may open. Typed for another purpose, as in `qty <` or `1.5`, it opens nothing. */
const OPENED_BY: Record<string, readonly Completion['kind'][]> = {
  '{': ['param', 'variable', 'env'],
  '<': ['param', 'variable'],
  '/': ['file', 'folder'],
  '.': ['column'],
};

export const TRIGGER_CHARACTERS = [...Object.keys(OPENED_BY), '"'];

const NEW_JOB: Member = {
  label: 'job',
  kind: 'snippet',
  detail: 'A source and a destination',
  snippet: `{
\t"version": ${JOB_VERSION},
\t"name": "\${1:job}",
\t"nodes": [
\t\t{ "id": "source", "type": "source", "format": "\${2:csv}", "path": "$3" },
\t\t{ "id": "output", "type": "destination", "input": "source", "format": "\${4:parquet}", "path": "out/\${1:job}" }
\t]
}`,
};

export async function completionsAt(
  checked: CheckedJob,
  files: JobFiles,
  offset: number,
  trigger?: string,
): Promise<Completion[]> {
  const { text, tree, syntaxErrors } = checked.document;
  if (checked.problems[0]?.code === 'too-large' || checked.document.tooNew) return [];
  if (!tree)
    return syntaxErrors.length > 2 || trigger ? [] : [{ ...NEW_JOB, span: caretAt(checked.document, offset).token }];
  const caret = caretAt(checked.document, offset);
  const repaired = caret.string && !caret.string.isClosed ? withStringClosed(text, offset) : undefined;
  if (repaired !== undefined) {
    const found = await completionsAt(await checkJob(repaired, files), files, offset, trigger);
    return found.map((item) => ({
      ...item,
      span: { offset: item.span.offset, length: Math.min(item.span.length, offset - item.span.offset) },
    }));
  }
  const around = neighboursOf(text, caret.token);
  if (!around || (trigger && !caret.string)) return [];
  const found = caret.inKey ? await keys(checked, files, caret, around) : await values(checked, files, caret, around);
  const opened = trigger && OPENED_BY[trigger];
  if (trigger === '.' && /\d\.$/.test(text.slice(offset - 2, offset))) return [];
  return opened ? found.filter(({ kind }) => opened.includes(kind)) : found;
}

/** An open string swallows the rest of its line, and with it the node's end. This is the text as it is likely to become. */
function withStringClosed(text: string, offset: number): string | undefined {
  // After a lone backslash a quote would close nothing.
  if (text[offset - 1] === '\\') return undefined;
  const candidates = ['"', '",', '" },', '"] },', '" } },', '": 0 },'].map(
    (ending) => text.slice(0, offset) + ending + text.slice(offset),
  );
  const errors = candidates.map((candidate) => parseJson(candidate).syntaxErrors.length);
  return candidates[errors.indexOf(Math.min(...errors))];
}

/** The first characters of the tokens before and after a span. */
interface Neighbours {
  before: string;
  after: string;
}

/** Undefined inside a comment. */
function neighboursOf(text: string, span: Span): Neighbours | undefined {
  const scanner = createScanner(text, false);
  let before = '';
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    const first = text.charAt(start);
    const runsOn = text[start + 1] === '/' ? span.offset <= scanner.getPosition() : span.offset < scanner.getPosition();
    if (first === '/' && start < span.offset && runsOn) return undefined;
    if (first === '/' || first.trim() === '') continue;
    if (start >= endOf(span)) return { before, after: first };
    if (start < span.offset) before = first;
  }
  return { before, after: '' };
}

const commaBefore = ({ after }: Neighbours): string => (',]}'.includes(after) ? '' : ',');

async function keys(checked: CheckedJob, files: JobFiles, caret: Caret, around: Neighbours): Promise<Completion[]> {
  if (!'{,'.includes(around.before) && !caret.string) return [];
  const { node, path } = inNode(checked, caret.path.slice(0, -1));
  const text = caret.string?.text ?? '';
  const object = asObject(valueAt(checked.document.value, caret.path.slice(0, -1)));
  const declared = path.length > 0 ? declaredAt(checked, node, path) : undefined;
  const container = declared && shapeFor(declared.shape, {});
  const member = (label: string, value: string, rest: Partial<Member>): Member[] => {
    if (label !== text && Object.hasOwn(object, label)) return [];
    const snippet = `"${inQuotes(label)}"${around.after === ':' ? '' : `: ${value}${commaBefore(around)}`}`;
    return [{ label, kind: 'field', snippet, continues: around.after !== ':' && /"\$1"|\{ \$1/.test(value), ...rest }];
  };
  const ofFields = (fields: Fields): Member[] =>
    Object.entries(fields)
      .filter(([, field]) => !field.inactive)
      .sort(([, first], [, second]) => Number(second.required ?? false) - Number(first.required ?? false))
      .flatMap(([key, field]) =>
        member(key, key === 'nodes' ? '[\n\t$1\n]' : valueSnippet(field.shape, 1, field), {
          detail: field.label,
          help: field.help,
        }),
      );

  let members: Member[] = [];
  if (path.length === 0) members = ofFields(node ? fieldsOf(node.values) : FILE_FIELDS);
  else if (container?.kind === 'record') members = ofFields(container.fields(object));
  else if (!node && path.join() === 'params') {
    const declaration = `{ "type": "\${1|${PARAM_TYPES.join()}|}" }`;
    members = undeclaredParams(checked).flatMap((name) =>
      member(name, declaration, { kind: 'param', detail: 'used, and not declared' }),
    );
    members.push(
      ...(around.after === ':'
        ? []
        : [
            {
              label: 'new parameter',
              kind: 'snippet' as const,
              snippet: `"\${1:name}": ${declaration.replace('1|', '2|')}${commaBefore(around)}`,
            },
          ]),
    );
  } else if (!node && path.join() === 'layout') {
    members = checked.document.job.nodes.flatMap(({ id }) => member(id, '[${1:0}, ${2:0}]', { kind: 'node' }));
  } else if (container?.kind === 'map' && container.known) members = ofFields(container.known);
  else if (container?.kind === 'map') {
    const names = await valueCompletions(checked, files, {
      node,
      path,
      inKey: true,
      text,
      caret: caret.string?.index ?? 0,
    });
    members = names.flatMap(({ text: name, kind, detail }) =>
      member(name, valueSnippet(container.value, 1), { kind, detail }),
    );
  }

  return members.map((found) => ({ ...found, span: caret.token, filterText: caret.string && `"${found.label}` }));
}

function undeclaredParams({ job }: CheckedJob): string[] {
  const used = findPlaceholders(JSON.stringify([job.configs, job.nodes.map(({ values }) => values)]));
  return [...new Set(used.filter(({ kind }) => kind === 'param').map(({ name }) => name))];
}

async function values(checked: CheckedJob, files: JobFiles, caret: Caret, around: Neighbours): Promise<Completion[]> {
  const { string, token: span } = caret;
  if (!string && !':[,'.includes(around.before)) return [];
  const [first, index] = caret.path;
  if (first === 'nodes' && typeof index === 'number' && caret.path.length === 2) {
    const snippets = string ? [] : nodeSnippets(checked.document.job, index);
    return snippets.map((found) => ({ ...found, span, snippet: found.snippet + commaBefore(around) }));
  }
  const { node, path } = inNode(checked, caret.path);
  const found = await valueCompletions(checked, files, {
    node,
    path,
    text: string?.text ?? '',
    caret: string?.index ?? 0,
  });
  if (string) return found.map((item) => inText(item, spanOfWord(checked.document.text, string.tree, item), ''));
  const shape = declaredAt(checked, node, path)?.shape;
  const quoted = found
    .filter(({ kind }) => kind !== 'function' && kind !== 'keyword')
    .map((item) => inText(item, span, '"'));
  return [
    ...(shape ? literals(shape) : []).map((label): Completion => ({ label, kind: 'value', snippet: label, span })),
    ...quoted,
  ];
}

function literals(shape: Shape): string[] {
  return shapeFor(shape, true) ? ['true', 'false'] : [];
}

function inText({ text, caret, start, end, ...item }: FieldCompletion, span: Span, quote: string): Completion {
  const body =
    caret === undefined ? inQuotes(text) : `${inQuotes(text.slice(0, caret))}$0${inQuotes(text.slice(caret))}`;
  return { ...item, span, snippet: quote + body + quote };
}
