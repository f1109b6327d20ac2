import { parseTree } from 'jsonc-parser';
import { isObject, type Json, type JsonPath } from '../syntax/json';
import type { JsonDocument } from '../syntax/json-document';
import { addOwnComments, dropOwnComments, ownComments, type OwnComments } from './comments';
import type { Excerpt } from './excerpt';
import { insertInline, insertOnOwnLine, lineIndentAt, moveMember, removeMember } from './members';
import { applyTextEdits, editsFromPieces, type Piece, type TextEdit } from './pieces';
import { isSection, printInline, printJson, styleOf, type TextStyle } from '../syntax/print-json';
import { Refusal } from './refusal';
import { COMMA, containerOf, NOTHING, piecesOf, valueOf, type Member, type Syntax } from './syntax';

/** A JSON file with comments while it is being changed. Whatever a change does not name keeps its exact text. */
export class JsonDraft {
  private readonly original: string;
  private readonly style: TextStyle;
  private readonly root: Syntax;
  private readonly before: Piece;
  private readonly after: Piece;

  /** A file with no value in it yet starts as `blank`. */
  constructor({ text, tree, syntaxErrors }: JsonDocument, blank: Json) {
    if (syntaxErrors[0]) throw new Refusal(`Fix the file's text first. ${syntaxErrors[0].message}`);
    if (tree && tree.type !== 'object') throw new Refusal('The file must hold one JSON object. Fix its text first.');
    this.original = text;
    this.style = styleOf(text);
    if (tree) {
      const end = tree.offset + tree.length;
      this.root = { tree, source: { text, isOriginal: true }, indent: '' };
      this.before = { text: text.slice(0, tree.offset), offset: 0 };
      this.after = { text: text.slice(end), offset: end };
    } else {
      this.root = this.written(blank, '', 0);
      this.before = { text: text.trim() === '' || text.endsWith('\n') ? text : text + this.style.eol };
      this.after = { text: this.style.eol };
    }
  }

  edits(): TextEdit[] {
    return editsFromPieces(this.original, [this.before, ...piecesOf(this.root), this.after]);
  }

  text(): string {
    return applyTextEdits(this.original, this.edits());
  }

  get(path: JsonPath): Json | undefined {
    const syntax = this.find(path);
    return syntax && valueOf(syntax);
  }

  /** Makes missing parents. A new key goes after the key `after` if that exists, and else last. */
  set(path: JsonPath, value: Json, after?: string): void {
    const key = path.at(-1);
    const parentPath = path.slice(0, -1);
    const current = this.find(path);
    if (current?.tree.type === 'object' && isObject(value))
      return this.setEntries(path, current, Object.entries(value));
    if (current?.tree.type === 'array' && Array.isArray(value)) return this.setItems(path, current, value);
    if (current && valueOf(current) === value) return;
    if (key === undefined) throw new Refusal('The file must hold one JSON object.');

    const parent = this.find(parentPath);
    if (!parent || !holds(parent, key)) {
      if (parent && valueOf(parent) !== null) throw wrongKind(parentPath, key);
      return this.set(parentPath, typeof key === 'string' ? { [key]: value } : [value]);
    }
    const member = memberOf(parent, key);
    if (member) {
      member.value = this.written(value, member.value.indent, path.length);
    } else {
      const index = after === undefined ? 0 : indexOf(parent, after) + 1;
      this.add(parent, path, index || containerOf(parent).members.length, value);
    }
  }

  /** The path ends in the index that the new item will have. An index past the end appends. */
  insert(path: JsonPath, value: Json): void {
    const index = path.at(-1);
    const list = this.find(path.slice(0, -1));
    if (typeof index !== 'number' || list?.tree.type !== 'array') return this.set(path, value);
    this.add(list, path, Math.min(index, containerOf(list).members.length), value);
  }

  /** Writes the value at `path` as the excerpt has it. */
  spell(path: JsonPath, excerpt: Excerpt): void {
    const parent = this.find(path.slice(0, -1));
    const member = parent && memberOf(parent, path.at(-1) ?? '');
    if (member) member.value = parsed(excerpt(this.style, member.value.indent), member.value.indent);
  }

  commentsOf(list: JsonPath, index: number): OwnComments {
    return ownComments(containerOf(this.existing([...list, index]).parent), index);
  }

  comment(list: JsonPath, index: number, comments: OwnComments): void {
    addOwnComments(containerOf(this.existing([...list, index]).parent), index, comments, this.style);
  }

  /** An object in a list, such as a node, takes its own comments along: they would seem to describe the next one. */
  remove(path: JsonPath): void {
    const key = path.at(-1);
    const parent = this.find(path.slice(0, -1));
    if (key === undefined || !parent || !memberOf(parent, key)) return;
    const container = containerOf(parent);
    if (typeof key === 'number') {
      if (memberOf(parent, key)?.value.tree.type === 'object') dropOwnComments(container, key, this.style);
      return removeMember(container, key, this.style);
    }
    // A key that was written twice would otherwise come back with its earlier value.
    for (const member of container.members.filter(({ name }) => name === key)) {
      removeMember(container, container.members.indexOf(member), this.style);
    }
    container.byName.delete(key);
  }

  /** Gives an item of a list, or a key of an object, the place `to` among its siblings. */
  reorder(path: JsonPath, to: number): void {
    const { parent, index } = this.existing(path);
    moveMember(containerOf(parent), index, to);
  }

  renameKey(path: JsonPath, to: string): void {
    const { parent } = this.existing(path);
    const from = path.at(-1);
    if (from === to) return;
    if (memberOf(parent, to)) throw new Refusal(`There is already an entry named "${to}". Choose another name.`);
    const { members, byName } = containerOf(parent);
    for (const member of members.filter(({ name }) => name === from)) {
      byName.delete(member.name);
      byName.set(to, Object.assign(member, { name: to, key: { text: JSON.stringify(to) } }));
    }
  }

  private setEntries(path: JsonPath, object: Syntax, entries: [string, Json | undefined][]): void {
    const wanted = new Map(entries);
    for (const [key, item] of entries) if (item !== undefined) this.set([...path, key], item);
    for (const { name = '' } of [...containerOf(object).members]) {
      if (wanted.get(name) === undefined) this.remove([...path, name]);
    }
  }

  private setItems(path: JsonPath, list: Syntax, items: Json[]): void {
    items.forEach((item, index) => this.set([...path, index], item));
    const { members } = containerOf(list);
    while (members.length > items.length) this.remove([...path, members.length - 1]);
  }

  private add(parent: Syntax, path: JsonPath, index: number, value: Json): void {
    const container = containerOf(parent);
    const key = path.at(-1);
    const name = typeof key === 'string' ? key : undefined;
    const inner = parent.indent + this.style.unit;
    const opensSection = container.members.length === 0 && isSection(path.length - 1);
    const indent = opensSection ? inner : lineIndentAt(container, index, inner);
    const siblingColon = container.members[0]?.colon.text;
    const member: Member = {
      lead: NOTHING,
      name,
      key: name === undefined ? NOTHING : { text: JSON.stringify(name) },
      colon: name === undefined ? NOTHING : { text: siblingColon === ':' ? ':' : ': ' },
      value:
        indent === undefined ? parsed(printInline(value), parent.indent) : this.written(value, indent, path.length),
      gap: NOTHING,
      comma: COMMA,
      trail: NOTHING,
    };
    container.byName.set(name, member);
    if (indent === undefined) insertInline(container, index, member);
    else insertOnOwnLine(container, index, member, parent.indent, this.style);
  }

  private written(value: Json, indent: string, depth: number): Syntax {
    return parsed(printJson(value, this.style, indent, depth), indent);
  }

  private find(path: JsonPath): Syntax | undefined {
    let syntax: Syntax | undefined = this.root;
    for (const key of path) syntax = syntax && memberOf(syntax, key)?.value;
    return syntax;
  }

  private existing(path: JsonPath): { parent: Syntax; index: number } {
    const key = path.at(-1);
    const parent = this.find(path.slice(0, -1));
    const index = parent && key !== undefined ? indexOf(parent, key) : -1;
    if (!parent || index < 0) throw new Refusal(`"${path.join('.')}" is no longer in the file.`);
    return { parent, index };
  }
}

function parsed(text: string, indent: string): Syntax {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  if (!tree) throw new Error(`Printed no JSON: ${text}`);
  return { tree, source: { text, isOriginal: false }, indent };
}

function holds(syntax: Syntax, key: string | number): boolean {
  return syntax.tree.type === (typeof key === 'string' ? 'object' : 'array');
}

function memberOf(parent: Syntax, key: string | number): Member | undefined {
  if (!holds(parent, key)) return undefined;
  return typeof key === 'number' ? containerOf(parent).members[key] : containerOf(parent).byName.get(key);
}

function indexOf(parent: Syntax, key: string | number): number {
  const member = memberOf(parent, key);
  return member ? containerOf(parent).members.indexOf(member) : -1;
}

function wrongKind(path: JsonPath, key: string | number): Refusal {
  const kind = typeof key === 'string' ? 'an object' : 'a list';
  return new Refusal(`"${path.join('.')}" should be ${kind}. Fix or remove it in the file's text first.`);
}
