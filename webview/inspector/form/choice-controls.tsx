import { useId, type ReactElement } from 'react';
import type { Shape } from '../../../core/metamodel/field';
import { choiceOf } from '../../../core/metamodel/shapes';
import { asList, type Json } from '../../../core/syntax/json';
import { Checkbox, Select } from '../../controls/inputs';
import { choosing, useChoosing } from './choosing';
import { useForm } from './host';
import { ProblemList } from './problem-list';
import { alternativesOf } from './scalar-text';
import { hasError, problemsOf, type Slot } from './slot';

/** The values that a shape lists, each with its help. */
export function listedValues(shape: Shape): [value: string | boolean, help: string][] {
  return alternativesOf(shape).flatMap((alternative): [string | boolean, string][] => {
    if (alternative.kind === 'choice') return Object.entries(alternative.values);
    return alternative.kind === 'boolean' ? [true, false].map((value) => [value, '']) : [];
  });
}

export function BooleanControl({ slot }: { slot: Slot }): ReactElement {
  const { host } = useForm();
  const problems = problemsOf(host, slot);
  const problemsId = useId();
  return (
    <>
      <Checkbox
        checked={(slot.value ?? slot.field.default) === true}
        disabled={host.readOnly}
        aria-label={slot.label}
        aria-describedby={`${problemsId} ${slot.helpId ?? ''}`}
        onChange={(event) => host.send(choosing(slot, event.target.checked))}
      >
        {slot.field.label}
      </Checkbox>
      <ProblemList id={problemsId} problems={problems} />
    </>
  );
}

export function ChoiceControl({ slot }: { slot: Slot }): ReactElement {
  const { host } = useForm();
  const problems = problemsOf(host, slot);
  const problemsId = useId();
  const choose = useChoosing(slot);
  const titles = (slot.shape.kind === 'choice' && slot.shape.titles) || {};
  const titleOf = (value: string): string => (Object.hasOwn(titles, value) && titles[value]) || value;
  const options: [value: Json | undefined, help: string][] = listedValues(slot.shape);
  const written = slot.value ?? slot.field.default;
  const current = alternativesOf(slot.shape).reduce((value, shape) => choiceOf(shape, value) ?? value, written);
  const mayBeUnset = slot.field.default === undefined && !slot.field.required;
  if (current !== undefined && !options.some(([value]) => value === current)) options.unshift([current, '']);
  if (current === undefined || mayBeUnset) options.unshift([undefined, '']);
  const nameOf = (value: Json | undefined): string => JSON.stringify(value) ?? '';
  return (
    <>
      <Select
        value={nameOf(current)}
        disabled={host.readOnly}
        aria-label={slot.label}
        aria-required={slot.field.required}
        aria-invalid={hasError(problems)}
        aria-describedby={`${problemsId} ${slot.helpId ?? ''}`}
        onChange={(event) => choose(options[event.target.selectedIndex]?.[0])}
      >
        {options.map(([value, help]) => (
          <option key={nameOf(value)} value={nameOf(value)} title={help}>
            {value === undefined ? (mayBeUnset ? 'not set' : 'Choose…') : titleOf(String(value))}
          </option>
        ))}
      </Select>
      <ProblemList id={problemsId} problems={problems} />
    </>
  );
}

/** A list of choices, in the order in which they were ticked. */
export function ChoicesControl({ slot, choice }: { slot: Slot; choice: Shape }): ReactElement {
  const { host } = useForm();
  const chosen = asList(slot.value ?? slot.field.default);
  const toggle = (value: Json, index: number): void => {
    if (slot.value === undefined) host.send(slot.write(index < 0 ? [...chosen, value] : chosen.toSpliced(index, 1)));
    else if (index < 0) host.send({ kind: 'insert', path: [...slot.path, chosen.length], value });
    else host.send({ kind: 'remove', path: [...slot.path, index] });
  };
  return (
    <div className="choices" role="group" aria-label={slot.label} aria-describedby={slot.helpId}>
      {listedValues(choice).map(([value, help]) => {
        const index = chosen.findIndex((item) => choiceOf(choice, item) === value);
        return (
          <Checkbox
            key={String(value)}
            title={help}
            checked={index >= 0}
            disabled={host.readOnly}
            onChange={() => toggle(value, index)}
          >
            {value}
          </Checkbox>
        );
      })}
      <ProblemList problems={problemsOf(host, slot)} />
    </div>
  );
}
