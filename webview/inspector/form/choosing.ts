import { useRef } from 'react';
import { leftBehind } from '../../../core/metamodel/left-behind';
import type { ValueIntent } from '../../../core/model/intent';
import { asList, asObject, valueAt, type Json, type JsonPath } from '../../../core/syntax/json';
import { useForm } from './host';
import type { Slot } from './slot';

/** The default is written by leaving the value out. */
export function choosing(slot: Slot, value: Json | undefined): ValueIntent {
  const isDefault = slot.removeIfEmpty && JSON.stringify(value) === JSON.stringify(slot.field.default);
  return value === undefined || isDefault ? slot.remove : slot.write(value);
}

/**
 * Makes a choice, and takes out the values that it leaves with no effect. The arrow keys make every choice on the way
 * to the wanted one, so a later choice that has a use for those values brings them back.
 */
export function useChoosing(slot: Slot): (value: Json | undefined) => void {
  const { host, fieldsOf } = useForm();
  const parked = useRef<{ path: JsonPath; value: Json; choice: Json | undefined }[]>([]);

  return (choice) => {
    const whenChosen = (values: Json, made: Json | undefined) => asObject(withValue(values, slot.path, made));
    const usable = parked.current.filter(({ path, value, choice: then }) => {
      const whole = withValue(host.values, path, value);
      const unusable = leftBehind(fieldsOf, whenChosen(whole, then), whenChosen(whole, choice));
      return valueAt(host.values, path) === undefined && !unusable.some((other) => other.join() === path.join());
    });
    const stale = leftBehind(fieldsOf, host.values, whenChosen(host.values, choice));
    parked.current = [
      ...stale.map((path) => ({ path, value: valueAt(host.values, path) ?? null, choice: slot.value })),
      ...parked.current.filter((entry) => !usable.includes(entry)),
    ];
    // A choice that is unset may leave nothing of the object around it.
    const parent = slot.path.slice(0, -1);
    const isGone = (key: string): boolean =>
      [slot.path, ...stale].some((path) => path.join() === [...parent, key].join());
    const keys = Object.keys(asObject(valueAt(host.values, parent)));
    const isEmptied = choice === undefined && stale.length > 0 && keys.every(isGone);
    if (isEmptied && !host.outlineAt(parent).hasComments) return host.send({ kind: 'remove', path: parent });
    host.send(
      choosing(slot, choice),
      ...stale.map((path): ValueIntent => ({ kind: 'remove', path })),
      ...usable.map(({ path, value }): ValueIntent => ({ kind: 'set', path, value })),
    );
  };
}

function withValue(root: Json | undefined, [key, ...rest]: JsonPath, value: Json | undefined): Json {
  if (key === undefined) return value ?? null;
  const inner = withValue(valueAt(root, [key]), rest, value);
  return typeof key === 'number' ? asList(root).toSpliced(key, 1, inner) : { ...asObject(root), [key]: inner };
}
