import { useState } from 'react';
import type { Shape } from '../../../core/metamodel/field';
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

/** What a value becomes in another mode, where it can say the same there. */
function carriedOver(value: Json | undefined, from: Shape, to: Shape): Json | undefined {
  if (value === undefined || value === '') return undefined;
  if (to.kind === 'sql' && Array.isArray(value)) {
    const names = asTexts(value).map((name) => (NAME.test(name) ? name : `\`${name.replaceAll('`', '``')}\``));
    return names.map((name) => `l.${name} = r.${name}`).join(' AND ') || undefined;
  }
  if (to.kind === 'list') return from.kind !== 'sql' || NAME.test(String(value)) ? [value] : undefined;
  if (to.kind === 'record' && from.kind === 'column') return { column: value };
  if (from.kind === 'record') return asObject(value).column;
  return from.kind === 'list' ? asList(value)[0] : undefined;
}

export interface Modes {
  /** The slot with the shape of its current mode. */
  slot: Slot;
  choices: { title: string; isCurrent: boolean; choose(): void }[];
}

/** The value decides the mode. Without one, the last mode stays, so that emptying a box does not replace it. */
export function useModes(slot: Slot): Modes {
  const { host } = useForm();
  const modes = modesOf(slot.shape);
  const [last, setLast] = useState(0);
  const [parked, setParked] = useState<{ index: number; value: Json | undefined; became: string }>();
  const matching = modes.findIndex((mode) => takes(mode, slot.value));
  if (matching >= 0 && matching !== last) setLast(matching);
  const current = matching >= 0 ? matching : Math.min(last, modes.length - 1);
  const misfits = matching < 0 && slot.value !== undefined && slot.value !== null;
  const shape = (!misfits && modes[current]) || shapeOfValue(slot.value);

  const choose = (mode: Shape, index: number): void => {
    if (index === matching) return;
    // Going back without having changed anything restores what was there.
    const untouched = parked?.index === index && parked.became === JSON.stringify([slot.value]);
    const carried = untouched ? parked.value : carriedOver(slot.value, shape, mode);
    const value = carried ?? (slot.removeIfEmpty ? undefined : blankOf(mode));
    setParked({ index: current, value: slot.value, became: JSON.stringify([value]) });
    setLast(index);
    host.send(value === undefined ? slot.remove : slot.write(value));
  };

  // A list can hold one item, so the bare item is offered only to a file that has one.
  const [first, second] = modes;
  const hasOneUse = first?.kind === 'list' && first.item.kind === second?.kind && current === 0;
  const choices = (modes.length < 2 || hasOneUse ? [] : modes).map((mode, index) => ({
    title: titleOf(mode),
    isCurrent: index === current,
    choose: () => choose(mode, index),
  }));
  return { slot: { ...slot, shape }, choices };
}
