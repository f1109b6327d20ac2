/** The comments that describe an item of a list: those on the lines right above it, and at the end of its own. */
import type { TextStyle } from '../syntax/print-json';
import { NOTHING, type Container } from './syntax';

export interface OwnComments {
  above: string[];
  beside: string[];
}

const COMMENT = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;

export const startsLine = (trivia: string): boolean => /^[ \t]*\r?\n/.test(trivia);
export const commentsIn = (trivia: string): string[] => trivia.match(COMMENT) ?? [];

export function ownComments(container: Container, index: number): OwnComments {
  const member = container.members[index];
  if (!member || !hasOwnLines(container, index)) return { above: [], beside: [] };
  const { lead, gap, trail } = member;
  return { above: commentsIn(lead.text.slice(headingLength(lead.text))), beside: commentsIn(gap.text + trail.text) };
}

/** Before the item is removed. A heading above it stays apart from the next item. */
export function dropOwnComments(container: Container, index: number, { eol }: TextStyle): void {
  const [member, next] = container.members.slice(index, index + 2);
  if (!member || !hasOwnLines(container, index)) return;
  const heading = member.lead.text.slice(0, headingLength(member.lead.text));
  Object.assign(member, { lead: { text: heading + eol + member.value.indent }, gap: NOTHING, trail: NOTHING });
  if (next && heading.trim() !== '' && headingLength(next.lead.text) === 0) next.lead = { text: eol + next.lead.text };
}

/** Gives the item lines of its own, if it has none. */
export function addOwnComments(container: Container, index: number, own: OwnComments, { eol }: TextStyle): void {
  const member = container.members[index];
  if (!member || own.above.length + own.beside.length === 0) return;
  const newLine = eol + member.value.indent;
  const spelled = (comment: string): string => comment.replace(/\r?\n/g, eol);
  member.lead = { text: newLine + own.above.map((comment) => spelled(comment) + newLine).join('') };
  member.trail = { text: own.beside.map((comment) => ` ${spelled(comment)}`).join('') };
  const next = container.members[index + 1];
  const following = (next?.lead ?? container.tail).text;
  if (startsLine(following)) return;
  if (next) next.lead = { text: newLine + following.trimStart() };
  else container.tail = { text: newLine + following.trimStart() };
}

/** Where items share a line, it is not clear whose its comments are. */
function hasOwnLines({ members }: Container, index: number): boolean {
  return [members[index], members[index + 1]].every((member) => !member || startsLine(member.lead.text));
}

/** What an empty line sets apart heads a part of the list, and is no item's. */
function headingLength(lead: string): number {
  const masked = lead.replace(COMMENT, (comment) => '/'.repeat(comment.length));
  return /^[^]*\n[ \t]*?(?=\r?\n)/.exec(masked)?.[0].length ?? 0;
}
