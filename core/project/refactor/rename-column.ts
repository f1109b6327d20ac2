/** Renames a column in every file that it reaches, so that the project gives the same rows. */
import { expandRule } from '../../catalog/rules/rules';
import { applyTextEdits, type TextEdit } from '../../edit/pieces';
import { Refusal } from '../../edit/refusal';
import { testFileOf } from '../../job-tests/test-file';
import type { Intent } from '../../model/intent';
import { asList, asObject } from '../../syntax/json';
import { quoteName } from '../../syntax/sql/quote';
import { listed } from '../../text/spelling';
import type { ProjectIndex } from '../project-index';
import { baseName, type ProjectFile, type Unit } from '../units';
import { keepsRows } from '../written-table';
import { keepInQuery, renameNodes } from './adapters';
import { FileChanges } from './file-changes';
import { spells, unitsBelow, whyKept } from './kept-names';
import { bracketAround, holdsWord } from './mentions';
import { columnAt, periodPlace, placeInFile, stepsOf, type TextCaret } from './places-in-files';
import { planPiece, type Names, type PiecePlan } from './plan-piece';
import { renameInTests } from './rename-in-tests';
import type { Site } from './strands';
import { Thread } from './thread';
import { verifyRename } from './verify-rename';

export interface ProjectTexts {
  /** As the editor has it. Undefined where there is no such file. */
  textOf(file: string): Promise<string | undefined>;
  /** A job or pipeline as it would be with that text. */
  load(file: string, text: string): Promise<ProjectFile>;
}

export interface ColumnRename {
  /** `text` is what the edits apply to. */
  files: { file: string; text: string; edits: TextEdit[] }[];
  /** What the edits do not show, as sentences. */
  notes: string[];
}

/** Undefined where the caret is on no column. Throws a `Refusal` where the rows could change. */
export async function renameColumn(
  index: ProjectIndex,
  caret: TextCaret,
  to: string,
  texts: ProjectTexts,
): Promise<ColumnRename | undefined> {
  const start = columnAt(index, caret);
  if (!start) return undefined;
  const names = { from: start.name, to };
  if (to === '' || to !== to.trim() || /[{}`\p{Cc}]/u.test(to))
    throw new Refusal('Type the name alone: with no backticks, braces or spaces around it.');
  const thread = new Thread(index, start.strands, start.strand, (table) => whyKept(index, table, names.from));
  if (index.partialNotice && thread.tables.size > 0) throw new Refusal(index.partialNotice);

  const changes = new Map<string, FileChanges>();
  const open = async (file: string): Promise<FileChanges | undefined> => {
    const text = changes.has(file) ? undefined : await texts.textOf(file);
    if (text !== undefined) changes.set(file, new FileChanges(file, text));
    return changes.get(file);
  };
  for (const piece of thread.pieces.values()) await carryOut(thread, planPiece(thread, piece, names), names, open);

  const files = [...changes.values()]
    .map((own) => ({ file: own.file, text: own.json.text, edits: own.edits() }))
    .filter(({ edits }) => edits.length > 0);
  const renamed = index.copy();
  for (const { file, text, edits } of files.filter((own) => index.has(own.file)))
    renamed.set(file, await texts.load(file, applyTextEdits(text, edits)));
  verifyRename(thread, renamed.settled(), names);
  return { files, notes: notesOn(thread, names) };
}

async function carryOut(
  thread: Thread,
  plan: PiecePlan,
  names: Names,
  open: (file: string) => Promise<FileChanges | undefined>,
): Promise<void> {
  const { index } = thread;
  const { unit, strands } = plan.piece;
  const opened = async (file: string): Promise<FileChanges> => {
    const changes = await open(file);
    if (!changes) throw new Refusal(`${baseName(file)} cannot be read.`);
    return changes;
  };
  const own = await opened(unit.file);
  for (const site of plan.sites) own.replace(placeInFile(unit, site), site.text, site, spelled(site, names.to));
  if (unit.step) {
    for (const node of plan.keepers) if (node.type === 'sql') keepInQuery(plan, node, names, own);
  } else {
    const tests = await open(testFileOf(unit.file));
    if (tests) renameInTests(plan, names.to, tests);
    own.intents.push(...pinnedCodes(index, plan, tests), ...renameNodes(plan, names, own.json.text));
  }

  const isRenamed = index.links
    .writesOf(unit.id)
    .filter(({ node }) => strands.writtenBy(node).length > 0)
    .map(({ place }) => thread.tables.has(place.key));
  for (const step of isRenamed.includes(true) ? stepsOf(index, unit) : []) {
    const place = periodPlace(step, strands.key);
    if (place && isRenamed.includes(false))
      throw new Refusal(
        `"${names.from}" is the period column of step "${step.id}", and only some of its tables would get the new name.`,
      );
    if (place) (await opened(step.file)).replace(place, step.periodColumn ?? '', place.word, names.to);
  }
}

/** A field of `struct(a, b)` is named after its column, and must stay as it is. */
function spelled({ isSql, text, start, end }: Site, to: string): string {
  if (!isSql) return to;
  const { word, isAlone } = bracketAround(text, start);
  return word === 'STRUCT' && isAlone ? `${quoteName(to)} AS ${text.slice(start, end)}` : quoteName(to);
}

/** A rule's code is made from its columns' names. One that something spells out is kept, by writing it in the rule. */
function pinnedCodes(index: ProjectIndex, { piece, sites }: PiecePlan, tests: FileChanges | undefined): Intent[] {
  const { unit, strands } = piece;
  const users = (): Unit[] => [unit, ...unitsBelow(index, index.links.writesOf(unit.id))];
  const isSpelled = (code: string): boolean =>
    holdsWord(tests?.json.value, code) || users().some((user) => spells(index, user, code));
  return [...new Set(sites.map(({ node }) => node))].flatMap(({ id, type, values }) => {
    const rules =
      type === 'rule'
        ? [{ rule: values, at: [] }]
        : asList(values.rules).map((rule, at) => ({ rule, at: ['rules', at] }));
    return rules.flatMap(({ rule, at }) =>
      expandRule(asObject(rule))
        .filter(({ code, values: own }) => !own.code && holdsWord(code, strands.key) && isSpelled(code))
        .map(({ code, path }): Intent => ({ kind: 'set', node: id, path: [...at, ...path, 'code'], value: code })),
    );
  });
}

function notesOn({ index, tables, stops }: Thread, { from }: Names): string[] {
  const nameOf = (table: string): string => index.links.tables.get(table)?.place.name ?? '';
  const stored = [...tables].filter((table) => index.links.writersOf(table).some(({ values }) => keepsRows(values)));
  return [
    ...[...stops].map(([table, why]) => `In ${nameOf(table)} it is still "${from}": ${why}.`),
    ...(stored.length > 0
      ? [
          `The rows already in ${listed(stored.map(nameOf), 'and')} keep the old name, and a run refuses to add others. ` +
            'Rename the stored column, or rebuild the table: an incremental load does so with a full refresh.',
        ]
      : []),
  ];
}
