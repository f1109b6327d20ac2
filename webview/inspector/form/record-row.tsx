import type { ReactElement, ReactNode } from 'react';
import type { Field, Shape } from '../../../core/metamodel/field';
import { asObject, type Json } from '../../../core/syntax/json';
import { IconButton } from '../../controls/button';
import { FieldList } from './field-list';
import { useOpen } from './fold';
import { useForm } from './host';
import { useModes } from './modes';
import { Row, type RowActions } from './rows';
import { isContainer } from './scalar-text';
import { childSlot, pathAttribute, problemsOf, startsWith, type Slot } from './slot';
import { ValueControl } from './value-control';

interface RecordRowProps {
  slot: Slot;
  shape: Extract<Shape, { kind: 'record' }>;
  actions: RowActions | undefined;
  /** In a map, the box of its key. */
  nameBox?: ReactNode;
}

/** A row of a table, such as one rule: its first fields in a line, and the rest under a twisty. */
export function RecordRow({ slot, shape, actions, nameBox }: RecordRowProps): ReactElement {
  const { host, wanted } = useForm();
  const values = asObject(slot.value);
  const fields = shape.fields(values);
  const leading = actions ? leadingFields(Object.entries(fields), nameBox !== undefined) : [];
  const leadingKeys = leading.map(([key]) => key);
  const wantedKey = startsWith(wanted, slot.path) ? wanted?.[slot.path.length] : undefined;
  const [open, toggle] = useOpen(
    Object.keys(values).length === 0 || actions?.count === 1,
    problemsOf(host, slot, leadingKeys).length > 0,
    wantedKey !== undefined && !leadingKeys.includes(String(wantedKey)),
  );
  const summary = Object.entries(values)
    .filter(([key]) => !leadingKeys.includes(key))
    .map(([key, value]) => summaryOf(key, value))
    .join(' · ');

  return (
    <Row path={slot.path} label={slot.label} className={actions ? 'row-record' : ''} actions={actions}>
      {actions && (
        <IconButton
          className="row-twisty"
          icon={open ? 'chevron-down' : 'chevron-right'}
          label={`Details of ${slot.label}`}
          aria-expanded={open}
          onClick={toggle}
        />
      )}
      {nameBox}
      {leading.map(([key, field]) => (
        <Cell
          key={key}
          hasLabel={leading.length > 1}
          slot={childSlot(host, slot, key, {
            shape: field.shape,
            field,
            label: `${slot.label}: ${field.label}`,
            removeIfEmpty: true,
          })}
        />
      ))}
      {actions && leading.length === 0 && !nameBox && <span className="row-title">{slot.label}</span>}
      {actions && open && (
        <div className="row-body record">
          <FieldList slot={slot} fields={fields} keysShownElsewhere={leadingKeys} />
        </div>
      )}
      {!open && summary && <div className="row-body row-summary">{summary}</div>}
    </Row>
  );
}

function Cell({ slot: declared, hasLabel }: { slot: Slot; hasLabel: boolean }): ReactElement {
  const { slot } = useModes(declared);
  return (
    <div className={hasLabel ? 'row-labelled' : 'row-cell'} {...pathAttribute(slot.path)}>
      {hasLabel && (
        <span className="field-label" title={slot.field.help}>
          {slot.field.label}
        </span>
      )}
      <ValueControl slot={slot} onEnter={() => undefined} />
    </div>
  );
}

/** What tells a row from the others: its name or its kind, and then its type if it has one. */
function leadingFields(fields: [string, Field][], hasName: boolean): [string, Field][] {
  const [first, second] = fields;
  if (!first || isContainer(first[1].shape) || !(first[1].required || hasName)) return [];
  return second?.[0] === 'type' && !hasName ? [first, second] : [first];
}

function summaryOf(key: string, value: Json | undefined): string {
  if (value === true) return key;
  const items = Array.isArray(value) ? value : [value];
  return `${key}: ${items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))).join(', ')}`;
}
