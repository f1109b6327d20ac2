import { useId, type ReactElement } from 'react';
import { enteredFor, PARAM_EXAMPLES, whyRefused, type ParamField } from '../../core/params/param-fields';
import { IconButton } from '../controls/button';
import { Select, TextInput } from '../controls/inputs';
import { useStore } from '../editor/store';
import { enterParam, type RunPanelState } from './run-store';

interface ParamInputProps {
  field: ParamField;
  entered: Record<string, string>;
  /** A value that is missing is no fault until the user has tried to run without it. */
  tried: boolean;
}

export function ParamInput({ field, entered, tried }: ParamInputProps): ReactElement {
  const store = useStore<RunPanelState>();
  const { name, type, description, fallback, used, secret } = field;
  const id = useId();
  const typed = Object.hasOwn(entered, name) ? entered[name] : undefined;
  const value = enteredFor(field, entered);
  const refusal = tried || value !== undefined ? whyRefused(field, value) : undefined;
  const note = refusal ?? (used ? description : 'No node uses it.');
  const control = {
    id,
    name,
    value: typed ?? fallback ?? '',
    'aria-required': used && fallback === undefined,
    'aria-invalid': refusal !== undefined,
    'aria-describedby': note ? `${id}note` : undefined,
    onChange: ({ target }: { target: { value: string } }) =>
      enterParam(store, name, target.value === fallback ? undefined : target.value),
  };
  return (
    <div className="param">
      <div className="param-head">
        <label htmlFor={id}>{name}</label>
        <span className="dim">{[type, used && fallback === undefined && 'required'].filter(Boolean).join(', ')}</span>
        {typed !== undefined && (
          <IconButton
            icon="discard"
            label={fallback === undefined ? `Clear ${name}` : `Reset ${name} to its default`}
            onClick={() => {
              enterParam(store, name, undefined);
              document.getElementById(id)?.focus();
            }}
          />
        )}
      </div>
      {type === 'boolean' ? (
        <Select {...control}>
          {[...new Set([control.value, 'true', 'false'])].sort().map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </Select>
      ) : (
        <TextInput {...control} type={secret ? 'password' : 'text'} placeholder={placeholderOf(field, value)} />
      )}
      {note && (
        <p id={`${id}note`} className={refusal ? 'param-refusal' : 'dim'}>
          {note}
        </p>
      )}
    </div>
  );
}

/** What an empty box stands for. */
function placeholderOf({ type, fallback, secret }: ParamField, value: string | undefined): string | undefined {
  if ((value ?? fallback) === '') return type === 'list' ? 'An empty list' : 'Empty text';
  return (secret ? undefined : fallback) ?? (type && PARAM_EXAMPLES[type]);
}
