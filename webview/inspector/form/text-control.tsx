import { useId, type ReactElement } from 'react';
import type { Shape } from '../../../core/metamodel/field';
import { asList, valueAt } from '../../../core/syntax/json';
import type { PathKind } from '../../../core/protocol/fields';
import type { FieldCompletion } from '../../../core/protocol/language';
import { IconButton } from '../../controls/button';
import { MenuButton } from '../../controls/menu';
import { TextBox, type TextKind } from '../text/text-box';
import { listedValues } from './choice-controls';
import { useForm } from './host';
import { ProblemList } from './problem-list';
import { alternativesOf, ScalarText } from './scalar-text';
import { hasError, problemsOf, type Slot } from './slot';

export function textKindOf(shape: Shape): TextKind {
  const text = alternativesOf(shape).find(({ kind }) => kind === 'sql' || kind === 'column' || kind === 'text');
  if (text?.kind === 'sql') return text.grammar === 'query' ? 'query' : 'sql';
  if (text?.kind === 'text') return text.role === 'prose' ? 'prose' : text.fills ? 'filled' : 'plain';
  return 'plain';
}

/** Whether a list of what may be written is worth opening before anything is typed. */
export function isPicker(shape: Shape): boolean {
  const [first] = alternativesOf(shape);
  if (first?.kind === 'sql') return first.grammar === 'type';
  return (
    first?.kind === 'column' ||
    first?.kind === 'boolean' ||
    (first?.kind === 'text' && ['rule-code', 'diagnostic-code', 'function', 'argument'].includes(first.role ?? ''))
  );
}

export function TextControl({ slot, onEnter }: { slot: Slot; onEnter?(): void }): ReactElement {
  const { host } = useForm();
  const problemsId = useId();
  const { path, shape, field, value } = slot;
  const scalar = new ScalarText(shape, {
    keepsZeros: slot.isSetting,
    mayBeEmpty: slot.removeIfEmpty && mayBeEmptyText(slot),
  });
  const problems = problemsOf(host, slot);
  const kind = textKindOf(shape);
  const isAbsent = value === undefined || value === null;

  const onType = (text: string): void => {
    const removes = text === '' && slot.removeIfEmpty;
    host.type(JSON.stringify(path), text, removes ? slot.remove : slot.write(scalar.valueOf(text)));
  };

  const completions = async (text: string, caret: number): Promise<FieldCompletion[]> => {
    // A list seldom wants a column twice.
    const siblings = asList(valueAt(host.values, path.slice(0, -1))).filter((_, index) => index !== path.at(-1));
    const offered = (await host.completions?.(path, text, caret, false)) ?? [];
    const served = shape.kind === 'column' ? offered.filter((item) => !siblings.includes(item.text)) : offered;
    const listed = (isPicker(shape) ? listedValues(shape) : [])
      .map(([item]) => String(item))
      .filter((label) => !served.some((other) => other.label === label));
    return [
      ...listed.map((label) => ({ label, text: label, kind: 'value' as const, start: 0, end: text.length })),
      ...served,
    ];
  };

  return (
    <>
      <TextBox
        key={kind}
        kind={kind}
        text={scalar.textOf(value)}
        stillHolds={(text) => text !== '' && scalar.valueOf(text) === value}
        label={slot.label}
        describedBy={`${problemsId} ${slot.helpId ?? ''}`}
        placeholder={placeholderOf(slot)}
        required={field.required && isAbsent}
        invalid={hasError(problems)}
        readOnly={host.readOnly}
        problems={problems.filter(({ inKey }) => !inKey)}
        draftProblems={kind === 'sql' || kind === 'query' ? (text) => host.draftProblems?.(path, text) : undefined}
        completions={kind === 'prose' ? undefined : completions}
        isPicker={isPicker(shape)}
        onType={onType}
        onEnter={onEnter}
      >
        {showsType(slot, scalar) && (
          <span className="box-note" title={'Put a value in double quotes to make it text: "5".'}>
            {typeof value === 'string' ? 'text' : typeof value}
          </span>
        )}
        {shape.kind === 'text' && shape.role === 'path' && <PathButton slot={slot} fills={shape.fills === true} />}
      </TextBox>
      <ProblemList id={problemsId} problems={problems} />
    </>
  );
}

/** Where any plain value will do, so will empty text. */
function mayBeEmptyText({ shape, field }: Slot): boolean {
  return field.mayBeEmpty === true || (shape.kind === 'either' && shape.shapes[0]?.kind === 'text');
}

/** Only where text comes first does the type change the meaning, as in the value that fills NULLs. */
function showsType({ shape, value, isSetting }: Slot, scalar: ScalarText): boolean {
  return scalar.isMixed && !isSetting && alternativesOf(shape)[0]?.kind === 'text' && (value ?? '') !== '';
}

function placeholderOf({ path, shape, field, value }: Slot): string {
  const example = field.example === undefined || shape.kind === 'column' ? '' : `e.g. ${field.example}`;
  if (typeof path.at(-1) !== 'number') {
    return field.default === undefined || typeof field.default === 'object' ? example : String(field.default);
  }
  if (value !== undefined) return '';
  return (path.at(-1) === 0 && example) || (shape.kind === 'column' ? 'Add a column' : 'Add another');
}

function PathButton({ slot, fills }: { slot: Slot; fills: boolean }): ReactElement | null {
  const { host } = useForm();
  if (!host.pickPath || host.readOnly) return null;
  const pick = async (kind: PathKind): Promise<void> => {
    const path = await host.pickPath?.(kind);
    // Braces in a file's name are no placeholder.
    if (path) host.send(slot.write(fills ? path.replace(/\{(?=!*[A-Za-z_]\w*\})/g, '{!') : path));
  };
  const kinds = host.pathKinds ?? (['file', 'folder'] as const);
  const [only] = kinds;
  if (only && kinds.length === 1) {
    return <IconButton icon="folder-opened" label={`Choose a ${only}…`} onClick={() => void pick(only)} />;
  }
  const items = kinds.map((kind) => ({ title: `Choose a ${kind}…`, icon: kind, run: () => void pick(kind) }));
  return <MenuButton icon="folder-opened" label="Browse" items={items} />;
}
