import type { TextStyle } from '../syntax/print-json';
import { commentsIn, startsLine } from './comments';
import { indentAfter, NOTHING, type Container, type Member } from './syntax';

/** The indentation of a new member at `index` if it should have a line of its own, as its neighbour has. */
export function lineIndentAt(container: Container, index: number, inner: string): string | undefined {
  const { members, head, tail } = container;
  const previous = members[index - 1];
  const neighbour = previous ?? members[index];
  if (!neighbour) return head.text !== '' || tail.text.includes('\n') ? inner : undefined;
  return indentAfter(neighbour.lead.text) ?? (previous?.trail.text ? inner : undefined);
}

export function insertOnOwnLine(
  container: Container,
  index: number,
  member: Member,
  outer: string,
  { eol }: TextStyle,
): void {
  member.lead = { text: eol + member.value.indent };
  if (container.members.length === 0 && !startsLine(container.tail.text)) {
    container.tail = { text: eol + outer + container.tail.text.trimStart() };
  }
  container.members.splice(index, 0, member);
}

export function insertInline(container: Container, index: number, member: Member): void {
  const { members } = container;
  const [first, second] = members;
  const space = { text: second?.lead.text === '' ? '' : ' ' };
  if (!first) {
    member.lead = member.name === undefined ? NOTHING : space;
    if (container.tail.text === '') container.tail = member.lead;
  } else if (index === 0) {
    const padding = /^\s*/.exec(first.lead.text)?.[0] ?? '';
    member.lead = { text: padding };
    first.lead = { text: space.text + first.lead.text.trimStart() };
  } else {
    member.lead = space;
  }
  members.splice(index, 0, member);
}

/** The comments around the member stay; only those inside its value go with it. */
export function removeMember(container: Container, index: number, { eol }: TextStyle): void {
  const [member] = container.members.splice(index, 1);
  if (!member) return;
  const newLine = eol + member.value.indent;
  const comments = [member.colon, member.gap, member.trail].flatMap(({ text }) => commentsIn(text));
  const left = member.lead.text + comments.map((comment) => comment + newLine).join('');
  const next = container.members[index];
  const following = next?.lead ?? container.tail;

  let kept = following.text;
  if (startsLine(following.text)) kept = left.trimEnd() + following.text;
  else if (next || /\S|\n/.test(left)) kept = left + following.text.trimStart();
  if (container.members.length === 0 && container.head.text === '' && kept.trim() === '') kept = '';

  if (kept === following.text) return;
  if (next) next.lead = { text: kept };
  else container.tail = { text: kept };
}

/** Members that have their own lines take their comments along. In any other layout the comments stay put. */
export function moveMember(container: Container, from: number, to: number): void {
  const { members } = container;
  const places = members.map(({ lead, gap, trail }) => ({ lead, gap, trail }));
  const haveOwnLines = members.every(({ lead }) => startsLine(lead.text)) && startsLine(container.tail.text);
  members.splice(to, 0, ...members.splice(from, 1));
  if (!haveOwnLines) members.forEach((member, index) => Object.assign(member, places[index]));
}
