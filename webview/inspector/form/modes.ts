import { useState } from 'react';
import type { Shape } from '../../../core/metamodel/field';
import { isBlank } from '../../../core/metamodel/shapes';
import { shapeFor } from '../../../core/metamodel/walk';
import { asList, asObject, asTexts, isObject, type Json } from '../../../core/syntax/json';
import { useForm } from './host';
import { alternativesOf, isContainer } from './scalar-text';
import type { Slot } from './slot';

const PLAIN: Shape = { kind: 'either', shapes: [{ kind: 'text' }, { kind: 'number' }, { kind: 'boolean' }] };

/** A shape for a value that no field describes, or that does not fit its field. */
export function shapeOfValue(value: Json | undefined): Shape {
  if (Array.isArray(value)) return { kind: 'list', item: PLAIN };
  return isObject(value) ? { kind: 'map', key: { kind: 'text' }, value: PLAIN } : PLAIN;
}

/** The ways to fill in a field that each need a control of their own. All plain values share one. */
function modesOf(shape: Shape): Shape[] {
  const alternatives = alternativesOf(shape);
  const plain = alternatives.filter((alternative) => !isContainer(alternative));
  return alternatives.flatMap((alternative) => {
    if (isContainer(alternative)) return [alternative];
    if (alternative !== plain[0]) return [];
    return [plain.length > 1 ? { kind: 'either', shapes: plain } : alternative];
  });
}

function takes(mode: Shape, value: Json | undefined): boolean {
  if (value === undefined || value === null) return false;
  return isContainer(mode) ? shapeFor(mode, value) !== undefined : typeof value !== 'object';
}

function titleOf(mode: Shape): string {
  if (mode.kind === 'list') return mode.item.kind === 'column' ? 'Columns' : 'List';
  if (mode.kind === 'map') return mode.key.kind === 'column' ? 'Per column' : 'Nested';
  if (mode.kind === 'sql') return mode.grammar === 'condition' ? 'Condition' : 'Expression';
  if (mode.kind === 'record') return 'Detailed';
  return mode.kind === 'column' ? 'One column' : 'One value';
}

export function blankOf(shape: Shape): Json {
  const [first = shape] = alternativesOf(shape);
  if (first.kind === 'list') return [];
  if (first.kind === 'boolean') return false;
  return isContainer(first) ? {} : '';
}

const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const SAME_KEY = /^l\.([\p{L}\p{N}_]+|`(?:[^`]|``)+`) *= *r\.\1$/u;

/** The columns of a join's condition, if all it says is that they are equal on both sides. */
function keysIn(condition: string): string[] | undefined {
  const names = condition
    .trim()
    .split(/\s+AND\s+/i)
    .map((part) => SAME_KEY.exec(part)?.[1]?.replace(/^`|`$/g, '').replaceAll('``', '`'));
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** What a value becomes in another mode, where it can say all the same there. */
function carriedOver(value: Json, from: Shape, to: Shape): Json | undefined {
  if (to.kind === 'sql' && Array.isArray(value)) {
    const names = asTexts(value).map((name) => (NAME.test(name) ? name : `\`${name.replaceAll('`', '``')}\``));
    return names.map((name) => `l.${name} = r.${name}`).join(' AND ') || undefined;
  }
  if (to.kind === 'list') return from.kind !== 'sql' || NAME.test(String(value)) ? [value] : keysIn(String(value));
  if (to.kind === 'record' && from.kind === 'column') return { column: value };
  if (typeof value !== 'object' || Object.keys(value ?? {}).length > 1) return undefined;
  return from.kind === 'record' ? asObject(value).column : asList(value)[0];
}

export interface Modes {
  /** The slot with the shape of its current mode. */
  slot: Slot;
  choices: { title: string; isCurrent: boolean; choose(): void }[];
  /** Says that the file still has the value of another mode. */
  note: string | undefined;
}

/**
 * The value decides the mode. Without one, the last mode stays, so that emptying a box does not replace it.
 * A switch loses nothing: a value that the new mode cannot say stays in the file until that mode is filled in.
 */
export function useModes(slot: Slot): Modes {
  const { host } = useForm();
  const modes = modesOf(slot.shape);
  const [last, setLast] = useState(0);
  const [kept, setKept] = useState<string>();
  const written = JSON.stringify(slot.value);
  const isWaiting = kept !== undefined && kept === written;
  if (kept !== undefined && !isWaiting) setKept(undefined);
  const matching = modes.findIndex((mode) => takes(mode, slot.value));
  if (matching >= 0 && matching !== last && !isWaiting) setLast(matching);
  const current = matching >= 0 && !isWaiting ? matching : Math.min(last, modes.length - 1);
  const value = isWaiting ? undefined : slot.value;
  const misfits = matching < 0 && value !== undefined && value !== null;
  const shape = (!misfits && modes[current]) || shapeOfValue(value);

  const choose = (mode: Shape, index: number): void => {
    setLast(index);
    setKept(undefined);
    if (index === matching) return;
    if (host.outlineAt(slot.path).hasComments) return setKept(written);
    if (slot.value === undefined || isBlank(slot.value)) {
      return host.send(slot.removeIfEmpty ? slot.remove : slot.write(blankOf(mode)));
    }
    const carried = carriedOver(slot.value, modes[matching] ?? shapeOfValue(slot.value), mode);
    if (carried === undefined) setKept(written);
    else host.send(slot.write(carried));
  };

  // A list can hold one item, so the bare item is offered only to a file that has one.
  const [first, second] = modes;
  const hasOneUse = first?.kind === 'list' && first.item.kind === second?.kind && current === 0;
  const choices = (modes.length < 2 || hasOneUse ? [] : modes).map((mode, index) => ({
    title: titleOf(mode),
    isCurrent: index === current,
    choose: () => choose(mode, index),
  }));
  const shown = typeof slot.value === 'string' ? slot.value : written;
  const note = isWaiting ? `Until you fill this in, the file keeps: ${shown}` : undefined;
  return { slot: { ...slot, shape, value }, choices, note };
}
