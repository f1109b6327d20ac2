import type { Field, Shape } from '../../../core/metamodel/field';
import type { ValueIntent } from '../../../core/model/intent';
import { asList, isObject, valueAt, type Json, type JsonPath } from '../../../core/syntax/json';
import type { Problem } from '../../../core/diagnostics/framework/problem';
import type { FormHost } from './host';

/** The place of one value in a form, whether or not the file has the value yet. */
export interface Slot {
  path: JsonPath;
  value: Json | undefined;
  shape: Shape;
  /** The nearest field at or above it. */
  field: Field;
  /** Its name for screen readers. */
  label: string;
  /** The id of the element that holds its field's help. */
  helpId?: string;
  write(value: Json): ValueIntent;
  /** Takes the value out of the file. */
  remove: ValueIntent;
  /** Whether an emptied control removes the value. A row in the middle of a list or map stays. */
  removeIfEmpty: boolean;
  /** It is an option or a setting, which Spark takes as text whatever its type. */
  isSetting?: boolean;
  hasKeyBox?: boolean;
}

type Traits = Pick<Slot, 'shape' | 'field' | 'label' | 'helpId' | 'removeIfEmpty' | 'isSetting' | 'hasKeyBox'>;

/** A new key is written after the key `after`. */
export function childSlot(host: FormHost, parent: Slot, key: string | number, traits: Traits, after?: string): Slot {
  const path = [...parent.path, key];
  const exists = typeof key === 'string' ? isObject(parent.value) : Array.isArray(parent.value);
  const isOnlyChild = exists && Object.keys(parent.value ?? {}).join() === String(key);
  const emptiesParent = isOnlyChild && parent.removeIfEmpty && !host.outlineAt(parent.path).hasComments;
  return {
    ...traits,
    path,
    value: valueAt(parent.value, [key]),
    write: (value) =>
      exists ? { kind: 'set', path, value, after } : parent.write(typeof key === 'string' ? { [key]: value } : [value]),
    remove: emptiesParent ? parent.remove : { kind: 'remove', path },
  };
}

export function itemSlot(host: FormHost, list: Slot, index: number, shape: Shape): Slot {
  const count = asList(list.value).length;
  const label = index < count ? `${list.label} ${index + 1}` : `Add to ${list.label}`;
  const removeIfEmpty = index >= count - 1 && shape.kind !== 'record';
  return childSlot(host, list, index, { shape, field: list.field, label, helpId: list.helpId, removeIfEmpty });
}

export function startsWith(path: JsonPath | undefined, start: JsonPath): boolean {
  return path !== undefined && start.every((key, depth) => path[depth] === key);
}

/** The problems at or below `path`, but for those below `shownKeys`, whose own controls show them. */
export function problemsAt(host: FormHost, path: JsonPath, shownKeys: readonly (string | number)[] = []): Problem[] {
  return host.problems.filter(
    (problem) => startsWith(problem.path, path) && !shownKeys.some((key) => key === problem.path[path.length]),
  );
}

export const isInKeyOf = (problem: Problem, path: JsonPath): boolean =>
  problem.inKey === true && problem.path.length === path.length;

/** As `problemsAt`, but a key that has a box shows its own. */
export function problemsOf(host: FormHost, slot: Slot, shownKeys?: readonly (string | number)[]): Problem[] {
  return problemsAt(host, slot.path, shownKeys)
    .filter((problem) => !(slot.hasKeyBox && isInKeyOf(problem, slot.path)))
    .map((problem) => (problem.path.length === slot.path.length ? besideItsField(problem, slot.field) : problem));
}

/** The field's label, help and empty control already say what the message and the fix that adds its key do. */
function besideItsField(problem: Problem, { help }: Field): Problem {
  const repeatsHelp = problem.code === 'required-field' && help !== '' && problem.message.includes(help);
  const fixes = problem.fixes.filter(
    ({ goTo }) => problem.path.length === 0 || goTo?.path.join() !== problem.path.join(),
  );
  return { ...problem, message: repeatsHelp ? 'This is required.' : problem.message, fixes };
}

export const hasError = (problems: readonly Problem[]): boolean =>
  problems.some(({ severity }) => severity === 'error');

/** The attribute by which `Form` finds the control for a path. */
export const pathAttribute = (path: JsonPath): { 'data-path': string } => ({ 'data-path': JSON.stringify(path) });
