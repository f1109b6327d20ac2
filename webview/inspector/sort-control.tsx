import { useRef, type ReactElement } from 'react';
import { COLUMN } from '../../core/metamodel/shapes';
import type { ValueIntent } from '../../core/model/intent';
import { asList, type JsonObject } from '../../core/syntax/json';
import { IconButton } from '../controls/button';
import { FormContext, useForm, type FormHost } from './form/host';
import { ListControl } from './form/list-control';
import type { Slot } from './form/slot';
import { ValueControl } from './form/value-control';

/** A sort's columns, each with its direction, which the file keeps in a list of its own. */
export function SortControl({ slot }: { slot: Slot }): ReactElement {
  const form = useForm();
  const { values } = form.host;
  const directions = directionsOf(values);
  // Emptying the last row removes it, and what is typed there next is still that row.
  const emptiedRow = useRef<boolean>(undefined);
  const withDirections = (intents: ValueIntent[], empties = false): ValueIntent[] => {
    const isList = Array.isArray(values.ascending);
    const usual = values.ascending !== false;
    const next = intents.reduce((all, intent) => follow(all, intent, emptiedRow.current ?? usual), directions);
    emptiedRow.current = empties ? directions.at(-1) : undefined;
    return isList || next.includes(!usual) ? [...intents, writing(next)] : intents;
  };
  const host: FormHost = {
    ...form.host,
    send: (...intents) => form.host.send(...withDirections(intents)),
    type: (box, text, ...intents) => form.host.type(box, text, ...withDirections(intents, text === '')),
  };
  const direction = (index: number): ReactElement => (
    <IconButton
      icon={directions[index] ? 'arrow-up' : 'arrow-down'}
      label={`${String(asList(values.columns)[index])}: ${directions[index] ? 'ascending' : 'descending'}`}
      disabled={host.readOnly}
      onClick={() => form.host.send(writing(directions.with(index, !directions[index])))}
    />
  );
  return (
    <FormContext value={{ ...form, host }}>
      {Array.isArray(slot.value) || slot.value === undefined ? (
        <ListControl slot={slot} item={COLUMN} rowEnd={direction} />
      ) : (
        <ValueControl slot={slot} />
      )}
    </FormContext>
  );
}

function directionsOf({ columns, ascending }: JsonObject): boolean[] {
  return asList(columns).map((_, index) => (Array.isArray(ascending) ? ascending[index] : ascending) !== false);
}

/** The directions after a change to the columns. */
function follow(directions: boolean[], intent: ValueIntent, ofNewRow: boolean): boolean[] {
  const index = intent.path[1];
  if (typeof index !== 'number') return [];
  if (intent.kind === 'set') return index < directions.length ? directions : [...directions, ofNewRow];
  const others = directions.toSpliced(index, 1);
  return intent.kind === 'reorder' ? others.toSpliced(intent.to, 0, directions[index] ?? true) : others;
}

function writing(directions: boolean[]): ValueIntent {
  const path = ['ascending'];
  if (directions.every(Boolean)) return { kind: 'remove', path };
  return { kind: 'set', path, value: directions.some(Boolean) ? directions : false, after: 'columns' };
}
