/** Databricks' two ways to save a notebook, as the `.ipynb` that Jupyter would write. */
import { asObject, asText, type JsonObject } from '../../syntax/json';

const HEADER = /^(#|--|\/\/) Databricks notebook source[ \t]*(?:\r?\n|$)/;
const LANGUAGES: Record<string, string> = { '#': 'python', '--': 'sql', '//': 'scala' };

export const isSourceNotebook = (text: string): boolean => HEADER.test(text);

/** A `.py` or `.sql` file, whose cells are parted by comments. */
export function fromSource(text: string): JsonObject {
  const [header = '', comment = ''] = HEADER.exec(text) ?? [];
  const sources = text.slice(header.length).split(new RegExp(`^${comment} COMMAND -{10}[ \\t]*$`, 'm'));
  return {
    cells: sources.map((source) => ({ cell_type: 'code', source: source.replace(/^\s*\n/, '').trimEnd() })),
    metadata: { language_info: { name: LANGUAGES[comment] } },
  };
}

/** An exported `.ipynb` may name its language only under a key of Databricks' own, which a version does not keep. */
export function withOwnLanguage(notebook: JsonObject): JsonObject {
  const metadata = asObject(notebook.metadata);
  const name = asText(asObject(metadata['application/vnd.databricks.v1+notebook']).language);
  return name ? { ...notebook, metadata: { ...metadata, language_info: { name } } } : notebook;
}
