import { isObject, type JsonObject } from '../syntax/json';
import { lineAt, parseJson } from '../syntax/json-document';

/** The model's reply cannot be used. The message tells the model what to do about it. */
export class BadReply extends Error {}

export interface Reply {
  prose: string;
  /** The JSON that it gives as its change, if any. Of several blocks the last counts. */
  block: string | undefined;
}

// A block that is not closed runs to the end, as while the reply is arriving or when it was cut off.
const FENCED = /```([\w-]*)[ \t]*\r?\n?([^]*?)(?:```|$)/g;

export function splitReply(reply: string): Reply {
  let block: string | undefined;
  const prose = reply.replace(FENCED, (whole, language: string, body: string) => {
    // JSON that only shows a node or a value is part of the explanation.
    const isChange = /^(json[c5]?|)$/i.test(language) && (!whole.endsWith('```') || isChangeText(body));
    if (isChange && body.trim() !== '') block = body;
    return isChange ? '' : whole;
  });
  const bare = block === undefined ? /^\{[^]*/m.exec(prose) : null;
  if (bare && !prose.includes('```') && isChangeText(bare[0])) {
    const end = bare[0].lastIndexOf('}') + 1 || undefined;
    return { prose: prose.slice(0, bare.index).trim(), block: bare[0].slice(0, end) };
  }
  return { prose: prose.replace(/\n{3,}/g, '\n\n').trim(), block };
}

const isChangeText = (text: string): boolean =>
  /^\s*([[{]|\/[/*])/.test(text) &&
  (/\b(nodes|remove|params|on_failure|description|spark)["']?\s*:/.test(text) || /^\s*\{\s*"name"/.test(text));

export function parseBlock(block: string): JsonObject {
  const { value, syntaxErrors } = parseJson(block);
  const [error] = syntaxErrors;
  if (error)
    throw new BadReply(
      `The JSON is not valid, or was cut off, at its line ${lineAt(block, error.offset)}: ${error.message}`,
    );
  if (!isObject(value)) throw new BadReply('The JSON must be one object, such as { "nodes": […] }.');
  return value;
}
