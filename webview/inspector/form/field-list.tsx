import { useId, useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { Field, Fields, Shape } from '../../../core/metamodel/field';
import { choiceOf } from '../../../core/metamodel/shapes';
import { fieldNamed } from '../../../core/metamodel/walk';
import { asObject, valueAt } from '../../../core/syntax/json';
import { IconButton } from '../../controls/button';
import { Fold, useOpen } from './fold';
import { useForm } from './host';
import { shapeOfValue, useModes } from './modes';
import { ModeNote, ProblemList } from './problem-list';
import { childSlot, pathAttribute, problemsAt, problemsOf, startsWith, type Slot } from './slot';
import { ValueControl } from './value-control';

interface FieldListProps {
  /** The object that the fields belong to. */
  slot: Slot;
  fields: Fields;
  /** Keys that get no control. Their problems are shown at the top. */
  hiddenKeys?: readonly string[];
  /** Keys whose controls and problems the caller shows. */
  keysShownElsewhere?: readonly string[];
  customControls?: Record<string, (slot: Slot) => ReactNode>;
  /** Shown between the plain fields and the folded ones. */
  children?: ReactNode;
}

/** A field with fields of its own is a section, where it is advanced. */
const isSection = ({ shape, advanced }: Field): boolean =>
  advanced === true && (shape.kind === 'record' || (shape.kind === 'map' && 'known' in shape));

export function FieldList(props: FieldListProps): ReactElement {
  const { slot, fields, hiddenKeys = [], keysShownElsewhere = [], customControls, children } = props;
  const { host } = useForm();
  const unknown = Object.entries(asObject(slot.value))
    .filter(([key]) => !fieldNamed(fields, key))
    .map(([key, value]): [string, Field] => [key, { label: key, help: '', shape: shapeOfValue(value) }]);
  const shown = [...Object.entries(fields), ...unknown].filter(
    ([key]) => !hiddenKeys.includes(key) && !keysShownElsewhere.includes(key),
  );
  const row = ([key, field]: [string, Field]): ReactElement => (
    <FieldRow key={key} parent={slot} fields={fields} name={key} field={field} custom={customControls?.[key]} />
  );
  const folded = shown.filter(([, field]) => field.advanced && !isSection(field));
  return (
    <>
      <ProblemList problems={problemsOf(host, slot, [...shown.map(([key]) => key), ...keysShownElsewhere])} />
      {shown.filter(([, field]) => !field.advanced).map(row)}
      {children}
      {shown
        .filter(([, field]) => isSection(field))
        .map((entry) => (
          <FieldFold
            key={entry[0]}
            title={entry[1].label}
            slot={slot}
            keys={[entry[0]]}
            count={Object.keys(asObject(valueAt(slot.value, [entry[0]]))).length}
          >
            {row(entry)}
          </FieldFold>
        ))}
      {folded.length > 0 && (
        <FieldFold
          title={slot.shape.kind === 'map' ? `More ${slot.field.label.toLowerCase()}` : 'More'}
          slot={slot}
          keys={folded.map(([key]) => key)}
          count={folded.filter(([key]) => valueAt(slot.value, [key]) !== undefined).length}
        >
          {folded.map(row)}
        </FieldFold>
      )}
    </>
  );
}

interface FieldFoldProps {
  title: string;
  slot: Slot;
  keys: string[];
  /** How many values it holds. */
  count: number;
  children: ReactNode;
}

function FieldFold({ title, slot, keys, count, children }: FieldFoldProps): ReactElement {
  const { host, wanted } = useForm();
  const paths = keys.map((key) => [...slot.path, key]);
  const hasProblems = paths.some((path) => problemsAt(host, path).length > 0);
  const isWanted = paths.some((path) => startsWith(wanted, path));
  const [open, toggle] = useOpen(count > 0, hasProblems, isWanted);
  return (
    <Fold title={title} count={count} open={open} onToggle={toggle}>
      {children}
    </Fold>
  );
}

interface FieldRowProps {
  parent: Slot;
  fields: Fields;
  name: string;
  field: Field;
  custom?: (slot: Slot) => ReactNode;
}

function FieldRow({ parent, fields, name, field, custom }: FieldRowProps): ReactElement | null {
  const { host, wanted, focus } = useForm();
  const [hasFocus, setHasFocus] = useState(false);
  const id = useId();

  // A key that is emptied and typed again goes back to its place. A new one follows the order of the fields.
  const written = host.outlineAt(parent.path).keys;
  const writtenAfter = useRef<string>(undefined);
  if (written.includes(name)) writtenAfter.current = written[written.indexOf(name) - 1];
  const names = Object.keys(fields);
  const after = writtenAfter.current ?? names.slice(0, names.indexOf(name)).findLast((key) => written.includes(key));

  const label = parent.shape.kind === 'record' && parent.label ? `${parent.label}: ${field.label}` : field.label;
  const traits = { shape: field.shape, field, label, helpId: field.help ? id : undefined, removeIfEmpty: true };
  const { slot, choices, note } = useModes(childSlot(host, parent, name, traits, after));
  const isNeeded = hasFocus || startsWith(wanted, slot.path) || problemsAt(host, slot.path).length > 0;
  if ((field.inactive || field.isAlternative) && slot.value === undefined && !note && !isNeeded) return null;

  const isUnknown = !fieldNamed(fields, name);
  const help = field.help && (
    <div id={id} className="field-help">
      {helpFor(slot)}
    </div>
  );
  const hasOwnLabel = isSection(field) || (slot.shape.kind === 'boolean' && !custom);
  return (
    <div
      className={`field field-${name === 'id' && custom ? 'id' : slot.shape.kind}`}
      {...pathAttribute(slot.path)}
      data-needed={field.required && slot.value === undefined ? '' : undefined}
      onFocus={() => setHasFocus(true)}
      onBlur={(event) => setHasFocus(event.currentTarget.contains(event.relatedTarget))}
    >
      {(!hasOwnLabel || choices.length > 0) && (
        <div className="field-head">
          {!hasOwnLabel && (
            <span className="field-label" title={name} onClick={() => focus(slot.path)}>
              {field.label}
            </span>
          )}
          {choices.length > 0 && (
            <span className="segments" role="group" aria-label={`Form of ${label}`}>
              {choices.map(({ title, isCurrent, choose }) => (
                <button key={title} type="button" aria-pressed={isCurrent} disabled={host.readOnly} onClick={choose}>
                  {title}
                </button>
              ))}
            </span>
          )}
          {isUnknown && (
            <IconButton
              icon="trash"
              label={`Remove ${name}`}
              disabled={host.readOnly}
              onClick={() => {
                host.send(slot.remove);
                focus(parent.path);
              }}
            />
          )}
        </div>
      )}
      {isTall(slot.shape) && help}
      {custom ? custom(slot) : <ValueControl slot={slot} />}
      <ModeNote note={note} />
      {!isTall(slot.shape) && help}
    </div>
  );
}

/** Under such a control, its help would be far from its label. */
function isTall(shape: Shape): boolean {
  if (shape.kind === 'list') return isTall(shape.item);
  return shape.kind === 'record' || (shape.kind === 'map' && ('known' in shape || isTall(shape.value)));
}

/** What the chosen value does says more than what the field is for. */
function helpFor({ shape, value, field }: Slot): string {
  const chosen = choiceOf(shape, value ?? field.default);
  return (shape.kind === 'choice' && chosen !== undefined && shape.values[chosen]) || field.help;
}
