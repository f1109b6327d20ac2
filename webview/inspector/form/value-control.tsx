import type { ReactElement } from 'react';
import { asObject } from '../../../core/syntax/json';
import { BooleanControl, ChoiceControl, ChoicesControl } from './choice-controls';
import { FieldList } from './field-list';
import { ListControl } from './list-control';
import { MapControl } from './map-control';
import { alternativesOf } from './scalar-text';
import type { Slot } from './slot';
import { TextControl } from './text-control';

interface ValueControlProps {
  /** With the shape of one mode: see `useModes`. */
  slot: Slot;
  /** Set in a row, where Enter goes on to the next. */
  onEnter?(): void;
}

/** The control for a value, and under it the value's problems. */
export function ValueControl({ slot, onEnter }: ValueControlProps): ReactElement {
  const { shape } = slot;
  switch (shape.kind) {
    case 'record':
      return (
        <div className="record">
          <FieldList slot={slot} fields={shape.fields(asObject(slot.value))} />
        </div>
      );
    case 'map':
      return <MapControl slot={slot} shape={shape} />;
    case 'list':
      if (shape.item.kind === 'choice') return <ChoicesControl slot={slot} choice={shape.item} />;
      return <ListControl slot={slot} item={shape.item} />;
    case 'boolean':
      return <BooleanControl slot={slot} />;
    default:
      if (alternativesOf(shape).every(({ kind }) => kind === 'choice' || kind === 'boolean')) {
        return <ChoiceControl slot={slot} />;
      }
      return <TextControl slot={slot} onEnter={onEnter} />;
  }
}
