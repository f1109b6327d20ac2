/** What a rename changes in one job or step. It refuses wherever it cannot be sure of the same rows. */
import type { Column } from '../../analysis/columns/model';
import { fieldsOf } from '../../catalog/catalog';
import { ruleColumns } from '../../catalog/rules/rule-columns';
import { joinKeys } from '../../catalog/transforms/join';
import { isPositional } from '../../catalog/transforms/union';
import { Refusal } from '../../edit/refusal';
import { isBlank } from '../../metamodel/shapes';
import { shapedValues } from '../../metamodel/walk';
import type { JobNode } from '../../model/job';
import { pathOfHandle, type Handle } from '../../model/links';
import { asObject, valueAt } from '../../syntax/json';
import { baseName, nodeInWords } from '../units';
import { spells, unitsBelow } from './kept-names';
import { bracketAround, codeTokens, hasWord, holdsWord, mentionsOf } from './mentions';
import { stepsOf } from './places-in-files';
import { tableOfColumn, type Site } from './strands';
import type { Piece, Thread } from './thread';

export interface Names {
  from: string;
  to: string;
}

export interface PiecePlan {
  piece: Piece;
  /** The words that get the new name. */
  sites: Site[];
  /** The nodes that give the old name, as a file's source does. A `rename` follows each. */
  givers: Set<JobNode>;
  /** The inputs whose columns are unknown, and are matched by name with the renamed one. */
  matched: { node: JobNode; handle: Handle }[];
  /** The nodes that must still get the old name. */
  keepers: Set<JobNode>;
  /** Their output may have the column, though it is not known to. */
  unsure: Set<JobNode>;
}

/** These make values or other names of a column's name. */
const USES_NAMES = ['unpivot', 'flatten', 'clean_names'];
const SQL_THAT_USES_NAMES = /\bNATURAL\b|\bUNPIVOT\b|\bIDENTIFIER \(|\bSTRUCT \([^()]*(?<=[(,.] )\*/;

export function planPiece(thread: Thread, piece: Piece, names: Names): PiecePlan {
  const { strands, unit } = piece;
  const refuse = (node: JobNode, why: string): never => {
    throw new Refusal(
      `"${names.from}" cannot be renamed safely: ${nodeInWords(unit, node.includedBy ?? node.id)} ${why}`,
    );
  };
  const givers = giversIn(thread, piece, refuse);
  // Nothing can be put after a step's query, so it has the new name inside, and the old one at its end.
  const isQueryOfStep = ({ type }: JobNode): boolean => unit.step !== undefined && type === 'sql';
  const keepers = new Set<JobNode>();
  const matched: PiecePlan['matched'] = [];
  const unsure = new Set<JobNode>();
  const naming = new Set(piece.sites.map(({ node }) => node));

  for (const node of [...strands.graph.order].sort((first, second) => +isUnlinked(first) - +isUnlinked(second))) {
    const isFedUnseen = strands.graph.inputsOf(node).some((input) => unsure.has(input));
    const isReached = piece.enters(node) || piece.readers.has(node.id) || isFedUnseen;
    // A filter may still name a column that was dropped.
    if (!isReached && !piece.leaves(node) && !naming.has(node)) continue;
    if (keepsName(thread, piece, node, isFedUnseen)) {
      if (node.includedBy || isUnlinked(node)) refuse(node, 'needs the old name, and no rename fits before it.');
      keepers.add(node);
      if (!isQueryOfStep(node)) continue;
    }
    const fault = faultAt(thread, piece, node, names);
    if (fault) refuse(node, fault);
    matched.push(...unknownSides(piece, node));
    if (!isReached || piece.leaves(node) || strands.outputOf(node)?.complete) continue;
    unsure.add(node);
    const writes = thread.index.links.writesOf(unit.id).filter((use) => use.node === node.id);
    const below = unitsBelow(thread.index, writes).find((other) => spells(thread.index, other, names.from));
    if (below) refuse(node, `writes columns that are not known, and ${baseName(below.file)} has this name too.`);
  }

  const sites = piece.sites.filter(({ node }) => !givers.has(node) && (isQueryOfStep(node) || !keepers.has(node)));
  for (const site of sites) {
    if (site.node.includedBy) refuse(site.node, 'names it in an included file, which other jobs may share.');
    if (site.isSql && bracketAround(site.text, site.start).word === 'USING' && strands.referentsAt(site) < 2)
      refuse(site.node, 'joins on it with USING, and the other side is not known. Write the join with ON.');
  }
  return { piece, sites, givers, matched, keepers, unsure };
}

const isUnlinked = ({ type }: JobNode): boolean => type.startsWith('quarantine_');

/** The nodes where the column starts with a name that no word of theirs can change. */
function giversIn(thread: Thread, piece: Piece, refuse: (node: JobNode, why: string) => never): Set<JobNode> {
  const { strands, sites } = piece;
  const isNamedByAWord = (column: Column): boolean => {
    const { node, word } = column.origin;
    const table = tableOfColumn(column);
    if (table !== undefined) return thread.tables.has(table);
    if (node.type === 'python' || (node.type === 'source' && column.origin.path[0] !== 'file_column')) return false;
    return (
      word !== undefined ||
      column.parents.some(({ key }) => key === column.key) ||
      sites.some((site) => site.node === node && site.declares && !site.isSql)
    );
  };
  const givers = new Set<JobNode>();
  for (const column of [...strands.columns].filter((own) => piece.has(own) && !isNamedByAWord(own))) {
    const { node, table } = column.origin;
    if (table && node.type !== 'source')
      refuse(node, `reads it from ${table.name}, where it keeps its name: ${thread.stops.get(table.key)}.`);
    if (node.includedBy || ['sql', 'destination'].includes(node.type) || !piece.leaves(node))
      refuse(node, 'gives it a name that is not written there. Give it an alias, or add a rename after it.');
    givers.add(node);
  }
  return givers;
}

function keepsName(thread: Thread, piece: Piece, node: JobNode, isFedUnseen: boolean): boolean {
  const writes = thread.index.links.writesOf(piece.unit.id).filter((use) => use.node === node.id);
  if (writes.some(({ place }) => thread.stops.has(place.key))) return piece.leaves(node);
  if (node.muted || !(piece.enters(node) || isFedUnseen)) return false;
  const passes = piece.strands.named([piece.strands.outputOf(node)]).some(({ origin }) => origin.node !== node);
  return node.type === 'python' || (USES_NAMES.includes(node.type) && piece.enters(node) && !passes);
}

function faultAt(
  thread: Thread,
  { strands, unit, readers }: Piece,
  node: JobNode,
  { from, to }: Names,
): string | undefined {
  const { links } = thread.index;
  const fields = fieldsOf(node.values);
  const key = to.toLowerCase();
  const sets = [
    ...strands.inputsOf(node),
    strands.outputOf(node),
    ...(strands.analysis.nodes.get(node)?.ports.values() ?? []),
  ];
  const read = strands.analysis.tableReads.flatMap((each) => (each.node === node ? each.table.fields : []));
  const isTaken =
    [...sets.flatMap((set) => set?.columns ?? []), ...read].some(({ name }) => name.toLowerCase() === key) ||
    mentionsOf(key, fields, node.values).length > 0;
  if (isTaken && key !== strands.key) return `already has a column "${to}". Choose another name.`;
  if (strands.loose.has(node)) return 'has this name where its columns are not known, so it may be another column.';
  if (strands.analysis.findings.some((finding) => finding.node === node && finding.code === 'sql-syntax'))
    return 'has a syntax error. Mend that first.';

  const places = (node.type === 'source' ? links.readsOf : links.writesOf)(unit.id).filter(
    (use) => use.node === node.id,
  );
  const isRenamed = places.map(({ place }) => thread.tables.has(place.key));
  if (isRenamed.includes(true) && isRenamed.includes(false)) return 'serves other tables too, in other steps.';
  if (
    readers.has(node.id) &&
    !strands.analysis.tableReads.some((each) => each.node === node) &&
    holdsWord(node.values.schema, from)
  )
    return 'declares it, and does not read the table as it is written.';
  if (node.type === 'flatten' && !strands.outputOf(node)?.complete) return 'may make other names of it.';

  const params = [unit.job.params, stepsOf(thread.index, unit).flatMap(({ homes }) => homes)];
  for (const { shape, value, path } of shapedValues(fields, node.values)) {
    if (typeof value !== 'string' || path[0] === 'path') continue;
    const sql = shape.kind === 'sql' ? codeTokens(value).map((token) => token.key || '?') : [];
    if (SQL_THAT_USES_NAMES.test(`${sql.join(' ')} `))
      return 'depends on the names of its columns, as NATURAL, UNPIVOT, IDENTIFIER and struct(*) do.';
    if (shape.kind !== 'sql' && value.includes('{') && holdsWord(params, from) && !hasWord(value, 'env'))
      return 'may get this name from a parameter.';
  }
  return undefined;
}

function unknownSides({ strands, enters }: Piece, node: JobNode): PiecePlan['matched'] {
  const { type, values } = node;
  const hasIt = (names: string[] = []): boolean => names.some((name) => name.toLowerCase() === strands.key);
  const isMatched = (handle: Handle): boolean => {
    if (type === 'join') return hasIt(joinKeys(values));
    if (type === 'union' || type === 'concat') return !isPositional(values);
    // A `references` rule with no `keys` looks for its own columns' names.
    const path = pathOfHandle(handle);
    const rule = asObject(valueAt(values, path.slice(0, -1)));
    return path.at(-1) === 'in' && isBlank(rule.keys) && hasIt(ruleColumns(rule));
  };
  return [...(enters(node) ? (strands.analysis.nodes.get(node)?.linked ?? []) : [])]
    .filter(([handle, set]) => isMatched(handle) && !set.complete && strands.named([set]).length === 0)
    .map(([handle]) => ({ node, handle }));
}
