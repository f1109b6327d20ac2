import { useRef, useState, type ReactElement } from 'react';
import type { Fields, Shape } from '../../../core/metamodel/field';
import { isBlank } from '../../../core/metamodel/shapes';
import { asObject } from '../../../core/syntax/json';
import { IconButton } from '../../controls/button';
import { FieldList } from './field-list';
import { useForm, type KeyUses } from './host';
import { blankOf, useModes } from './modes';
import { NameBox } from './name-box';
import { ModeNote, ProblemList } from './problem-list';
import { RecordRow } from './record-row';
import { Row, Rows, type RowActions } from './rows';
import { isContainer } from './scalar-text';
import { childSlot, isInKeyOf, problemsAt, problemsOf, type Slot } from './slot';
import { isPicker } from './text-control';
import { ValueControl } from './value-control';

type MapShape = Extract<Shape, { kind: 'map' }>;

/** Known keys are fields with a label and help. The others are rows of a key and a value. */
export function MapControl({ slot, shape }: { slot: Slot; shape: MapShape }): ReactElement {
  const { host } = useForm();
  const [keyInFocus, setKeyInFocus] = useState<string>();
  const written = host.outlineAt(slot.path).keys;
  // As in Spark, an option's name may be in any letter case.
  const known: Fields = Object.fromEntries(
    Object.entries(shape.known ?? {})
      .map(([name, field]) => [written.find((key) => key.toLowerCase() === name.toLowerCase()) ?? name, field] as const)
      .filter(([key]) => key !== keyInFocus),
  );
  const others = written.filter((key) => !Object.hasOwn(known, key));
  const rows = (
    <Rows slot={slot} keys={others}>
      {(index) => (
        <EntryRow key={index} map={slot} shape={shape} keys={others} index={index} onTyping={setKeyInFocus} />
      )}
    </Rows>
  );
  if (Object.keys(shape.known ?? {}).length === 0) {
    return (
      <>
        {rows}
        <ProblemList problems={problemsOf(host, slot, others)} />
      </>
    );
  }
  return (
    <div className="record">
      <FieldList slot={slot} fields={known} keysShownElsewhere={others}>
        <div
          className="field"
          onBlur={(event) => !event.currentTarget.contains(event.relatedTarget) && setKeyInFocus(undefined)}
        >
          <div className="field-head">
            <span className="field-label">Other {slot.field.label.toLowerCase()}</span>
          </div>
          {rows}
        </div>
      </FieldList>
    </div>
  );
}

interface EntryRowProps {
  map: Slot;
  shape: MapShape;
  keys: readonly string[];
  index: number;
  /** A key that is being typed stays a row, even while it spells a known one. */
  onTyping(key: string): void;
}

function EntryRow({ map, shape, keys, index, onTyping }: EntryRowProps): ReactElement {
  const { host, focus } = useForm();
  const key = keys[index];
  const slotOf = (name: string): Slot =>
    childSlot(host, map, name, {
      shape: shape.value,
      field: { ...map.field, required: false, default: undefined, example: undefined },
      label: `${map.label}: ${name}`,
      helpId: map.helpId,
      removeIfEmpty: false,
      hasKeyBox: true,
      isSetting: shape.key.kind === 'text',
    });
  const { slot, choices, note } = useModes(key === undefined ? { ...slotOf(''), value: undefined } : slotOf(key));
  const nextPath = [...map.path, keys[index + 1] ?? keys.length];

  // Found once, as a name that is passed on the way may have uses of its own.
  const uses = useRef<KeyUses>(undefined);

  const rename = (name: string): void => {
    const box = JSON.stringify([...map.path, index]);
    const isUnused = name === '' && index === keys.length - 1 && isBlank(asObject(map.value)[key ?? '']);
    onTyping(name);
    if (key === undefined) host.type(box, name, slotOf(name).write(blankOf(shape.value)));
    else if (isUnused) host.type(box, name, slot.remove);
    else
      host.type(box, name, ...(uses.current?.renamingTo(name) ?? []), { kind: 'renameKey', path: slot.path, to: name });
  };

  const actions: RowActions | undefined =
    key === undefined
      ? undefined
      : {
          index,
          count: keys.length,
          move(to) {
            host.send({ kind: 'reorder', path: slot.path, to: host.outlineAt(map.path).keys.indexOf(keys[to] ?? key) });
            focus(slot.path);
          },
          remove() {
            host.send(slot.remove);
            focus(nextPath);
          },
        };

  const nameBox = (
    <div
      className={
        shape.key.kind === 'text' && shape.value.kind === 'either' && !choices.length
          ? 'row-key row-key-wide'
          : 'row-key'
      }
    >
      <NameBox
        name={key ?? ''}
        label={key === undefined ? `Add to ${map.label}` : `${map.label}: name ${index + 1}`}
        placeholder={key !== undefined ? '' : shape.key.kind === 'column' ? 'Add a column' : 'Add a name'}
        problems={
          key === undefined ? [] : problemsAt(host, slot.path).filter((problem) => isInKeyOf(problem, slot.path))
        }
        refusalOf={(name) =>
          Object.hasOwn(asObject(map.value), name) ? `"${name}" is here already.` : uses.current?.refusalOf(name)
        }
        completions={async (text, caret) => {
          const offered = (await host.completions?.(map.path, text, caret, true)) ?? [];
          return offered.filter((item) => item.text === key || !Object.hasOwn(asObject(map.value), item.text));
        }}
        isPicker={isPicker(shape.key)}
        onStart={() => (uses.current = key === undefined ? undefined : host.usesOf?.(slot.path))}
        onRename={rename}
        onEnter={(box) =>
          box.closest('.row')?.querySelector<HTMLElement>('.row-key ~ * :is(.cm-content, select)')?.focus()
        }
      />
    </div>
  );

  const path = key === undefined ? nextPath : slot.path;
  if (slot.shape.kind === 'record') {
    return <RecordRow slot={{ ...slot, path }} shape={slot.shape} actions={actions} nameBox={nameBox} />;
  }
  const other = choices.find(({ isCurrent }) => !isCurrent);
  const isNested = isContainer(slot.shape);
  return (
    <Row path={path} label={slot.label} actions={actions}>
      {nameBox}
      {actions && (
        <div className={isNested ? 'row-body row-nested' : 'row-cell'}>
          <ValueControl slot={slot} onEnter={() => focus(nextPath)} />
        </div>
      )}
      {actions && other && (
        <IconButton
          icon="json"
          label={`Nest fields in ${key}`}
          aria-pressed={isNested}
          disabled={host.readOnly}
          onClick={other.choose}
        />
      )}
      <ModeNote note={note} />
    </Row>
  );
}
