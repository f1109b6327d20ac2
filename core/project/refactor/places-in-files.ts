/** Between the words of the files and the columns of the index. */
import type { Origin } from '../../analysis/columns/model';
import type { JsonPath } from '../../syntax/json';
import type { Word } from '../../syntax/json-document';
import { fileKey } from '../places';
import type { ProjectIndex } from '../project-index';
import type { StepFacts, Unit } from '../units';
import { codeTokens, nameOf } from './mentions';
import { Strands } from './strands';

/** A value in a file, its key, or a word in either. The path starts at the top of the file. */
export interface FilePlace {
  file: string;
  path: JsonPath;
  inKey?: boolean;
  word?: Word;
}

/** A caret in a text of the node or step with that index. With `onKey`, `path` ends in that text. */
export interface TextCaret {
  file: string;
  index: number;
  path: JsonPath;
  onKey: boolean;
  text: string;
  offset: number;
}

/** A transform from an included file is shown at the path of that file. */
export function placeInFile({ file, step }: Unit, { node, path, onKey }: Origin, word?: Word): FilePlace {
  const item = [step ? 'steps' : 'nodes', node.index];
  if (node.includedBy) return { file, path: [...item, 'path'] };
  return { file, path: [...item, ...path], inKey: onKey, word: word && { start: word.start, end: word.end } };
}

/** A step's `period_column`, if it has this name. */
export function periodPlace(
  { file, index, periodColumn = '' }: StepFacts,
  key: string,
): (FilePlace & { word: Word }) | undefined {
  const word = { start: 0, end: periodColumn.length };
  return periodColumn.toLowerCase() === key ? { file, path: ['steps', index, 'period_column'], word } : undefined;
}

/** A column's name where the user points at it. */
export interface NamedColumn {
  name: string;
  place: FilePlace;
  strands: Strands;
  strand: string;
}

export function columnAt(index: ProjectIndex, caret: TextCaret): NamedColumn | undefined {
  const { text, offset } = caret;
  const isAtCaret = ({ file, step }: { file: string; step?: StepFacts }): boolean =>
    fileKey(file) === fileKey(caret.file) && (!step || step.index === caret.index);
  if (caret.path.join() === 'period_column')
    return periodColumnAt(index, text, (step) => isAtCaret({ file: step.file, step }));
  const unit = index.unitsOf(caret.file).find(isAtCaret);
  if (!unit) return undefined;
  const analysis = index.analyse(unit);
  const touches = ({ start, end }: Word): boolean => start <= offset && offset <= end;
  const words = codeTokens(text).flatMap((token) => (touches(token) && nameOf(token)) || []);
  for (const name of new Set([...words, text])) {
    const strands = new Strands(unit, analysis, name.toLowerCase());
    const site = strands.sites.find(
      (other) =>
        other.node.index === caret.index &&
        !other.node.includedBy &&
        other.onKey === caret.onKey &&
        JSON.stringify(other.path) === JSON.stringify(caret.path) &&
        touches(other),
    );
    if (site) return { name, place: placeInFile(unit, site, site), strands, strand: site.strand };
  }
  return undefined;
}

/** It is a column of what the step writes, which for a job step lies in another file. */
function periodColumnAt(
  index: ProjectIndex,
  name: string,
  isAtCaret: (step: StepFacts) => boolean,
): NamedColumn | undefined {
  for (const unit of index.links.order.flatMap((id) => index.unit(id) ?? [])) {
    const step = stepsOf(index, unit).find(isAtCaret);
    const place = step && periodPlace(step, name.toLowerCase());
    if (!place) continue;
    const strands = new Strands(unit, index.analyse(unit), name.toLowerCase());
    const [column] = unit.writes.flatMap(({ node }) => strands.writtenBy(node));
    return column && { name, place, strands, strand: strands.strandOf(column) };
  }
  return undefined;
}

export const stepsOf = (index: ProjectIndex, { id, step }: Unit): readonly StepFacts[] =>
  step ? [step] : index.links.stepsRunning(id);
