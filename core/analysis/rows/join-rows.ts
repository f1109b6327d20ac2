import { joinKeys, joinKind, rightSuffixOf } from '../../catalog/transforms/join';
import type { JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import { columnsIn, conjunctsOf, equalSides, type ColumnName } from '../../syntax/sql/conditions';
import { parseSqlExpression } from '../../syntax/sql/parse';
import type { ColumnSet, NodeColumns } from '../columns/model';
import { columnsNamed } from '../columns/table';
import {
  bounded,
  closureOf,
  computedFrom,
  dependency,
  IN_DOUBT,
  memoized,
  sideOf,
  unseenBy,
  valueNamed,
  type FanOut,
  type Padding,
  type Rows,
  type Side,
  type Value,
} from './model';

type BySide<T> = Record<Side, T>;

const SIDES = ['left', 'right'] as const;
const PADDED_SIDES: Record<string, readonly Side[]> = { left: ['right'], right: ['left'], full: SIDES };

export const otherSide = (side: Side): Side => (side === 'left' ? 'right' : 'left');

export function joinRows(join: JobNode, inputs: BySide<Rows>, columns: NodeColumns): Rows {
  const kind = joinKind(join.values);
  const ownerOf = (name: string): Side | undefined => sideWith(name, columns.input, columns.second);
  const suffix = rightSuffixOf(join.values).toLowerCase();
  const equated = equatedNames(join, ownerOf);
  const pairs = equated ?? [];
  const doubts = equated ? [] : [IN_DOUBT];
  const keysOf = (side: Side): Value[] => pairs.map((pair) => valueNamed(inputs[side], pair[side]));
  // A join drops rows as a filter does, but for the input that it keeps whole.
  const isWhole = (side: Side): boolean => kind === side || kind === 'full';
  const surviving = (side: Side): readonly FanOut[] =>
    !equated ? [] : isWhole(side) ? inputs[side].fanOuts : unseenBy(inputs[side], keysOf(side));
  if (kind === 'semi' || kind === 'anti') {
    const dependencies = bounded([...inputs.left.dependencies, dependency([], ...keysOf('left')), ...doubts]);
    return { ...inputs.left, grains: [], dependencies, fanOuts: surviving('left'), paddings: [] };
  }

  const fanOuts = SIDES.flatMap((side) => fanOutOf(join, side, inputs[side], keysOf(side)) ?? []);
  const paddings = (PADDED_SIDES[kind] ?? []).map((side): Padding => ({ join, side }));
  const copier = (side: Side): ((value: Value) => Value) => {
    const own = fanOuts.filter((fanOut) => fanOut.side === side);
    const other = fanOuts.filter((fanOut) => fanOut.side !== side);
    const keys = keysOf(side);
    const { variesIn: throughKeys } = computedFrom(keysOf(otherSide(side)));
    return memoized((value: Value) => ({
      repeatedBy: [...value.repeatedBy, ...other],
      variesIn: [...new Set([...value.variesIn, ...throughKeys, ...(keys.includes(value) ? [] : own)])],
      padding: paddings.find((padding) => padding.side === side) ?? value.padding,
      before: { value, join, side },
    }));
  };
  const copy: BySide<(value: Value) => Value> = { left: copier('left'), right: copier('right') };
  const fromSide = (side: Side, name: string): Value => copy[side](valueNamed(inputs[side], name));
  const fromEither = memoized((name: string) => computedFrom(SIDES.map((side) => fromSide(side, name))));
  const folded = joinKeys(join.values)?.map((name) => name.toLowerCase()) ?? [];
  const keptSide = kind === 'full' ? undefined : kind === 'right' ? 'right' : 'left';

  const carried = SIDES.flatMap((side) =>
    inputs[side].dependencies.map(({ from, determines }) => ({
      from: from.map(copy[side]),
      determines: ({ before }: Value) => before?.join === join && before.side === side && determines(before.value),
    })),
  );
  const equalities = pairs.flatMap((pair) =>
    SIDES.map((side) => dependency([fromSide(side, pair[side])], fromSide(otherSide(side), pair[otherSide(side)]))),
  );
  const whole = SIDES.filter((side) => kind === side);
  return {
    named: new Map(),
    inherited(name, qualifier) {
      // It may be another column's new name.
      if (suffix && name.includes(suffix)) return fromEither(name);
      const side = qualifier ?? (folded.includes(name) ? keptSide : ownerOf(name));
      return side ? fromSide(side, name) : fromEither(name);
    },
    grains: whole.flatMap((side) =>
      inputs[side].grains.map((grain) => ({
        ...grain,
        columns: grain.columns.map(({ name, value }) => ({ name, value: copy[side](value) })),
      })),
    ),
    dependencies: bounded([...carried, ...equalities, ...doubts]),
    fanOuts: [...new Set([...SIDES.flatMap(surviving), ...fanOuts])],
    paddings: [...whole.flatMap((side) => inputs[side].paddings), ...paddings],
  };
}

/** The input that a name with no qualifier must come from. */
function sideWith(name: string, left: ColumnSet, right: ColumnSet | undefined): Side | undefined {
  const mayHave = (set: ColumnSet | undefined): boolean => !set?.complete || has(set);
  const has = (set: ColumnSet | undefined): boolean => columnsNamed(set?.columns ?? [], name).length > 0;
  if (has(left) !== has(right)) return has(left) ? 'left' : 'right';
  return mayHave(left) === mayHave(right) ? undefined : mayHave(left) ? 'left' : 'right';
}

/** The columns that must be equal. Undefined where the join asks anything else, which may pick one row of many. */
function equatedNames({ values }: JobNode, ownerOf: (name: string) => Side | undefined): BySide<string>[] | undefined {
  const keys = joinKeys(values);
  if (keys || !asText(values.on).trim()) return (keys ?? []).map((name) => ({ left: name, right: name }));
  const { tree, whole } = parseSqlExpression(asText(values.on));
  const place = (column: ColumnName): Partial<BySide<string>> => {
    const name = column.parts.at(-1)?.text ?? '';
    const side = column.parts.length === 1 ? ownerOf(name) : column.parts.length === 2 && sideOf(column);
    return side ? { [side]: name } : {};
  };
  const pairs = conjunctsOf(tree).map((term): Partial<BySide<string>> => {
    const isPlain = equalSides(term)?.every(({ kind }) => kind === 'column');
    return Object.assign({}, ...(isPlain ? columnsIn(term).map(place) : []));
  });
  return whole && pairs.every((pair): pair is BySide<string> => !!pair.left && !!pair.right) ? pairs : undefined;
}

/** A key that lies outside the grain may be unique too, so only a part of the grain counts. */
function fanOutOf(join: JobNode, side: Side, rows: Rows, keys: Value[]): FanOut | undefined {
  const grain = rows.grains.findLast(({ columns }) => keys.every((key) => columns.some(({ value }) => value === key)));
  if (!grain || keys.length === 0) return undefined;
  const isFixed = closureOf(rows, keys);
  const unmatched = grain.columns.filter(({ value }) => !isFixed(value)).map(({ name }) => name);
  return unmatched.length > 0 ? { join, side, grain, unmatched } : undefined;
}
