import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { FieldsOf } from '../../../core/metamodel/field';
import type { JsonPath } from '../../../core/syntax/json';
import { FieldList } from './field-list';
import './form.css';
import { FormContext, type FormHost } from './host';
import { pathAttribute, type Slot } from './slot';

interface FormProps {
  host: FormHost;
  fieldsOf: FieldsOf;
  /** Keys that get no control. Their problems are shown at the top. */
  hiddenKeys?: readonly string[];
  /** Controls that take the place of those derived from the fields of these keys. */
  customControls?: Record<string, (slot: Slot) => ReactNode>;
  /** A field to focus; the first one if the path is empty. */
  focusPath?: JsonPath;
  onFocused?(): void;
}

const CONTROL = '.cm-content, select, input';

/** A form for any object that `Fields` describe. Keys that they do not describe are shown too. */
export function Form({ host, fieldsOf, hiddenKeys, customControls, focusPath, onFocused }: FormProps): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [ownRequest, focus] = useState<JsonPath>();
  const wanted = focusPath ?? ownRequest;

  useEffect(() => {
    if (!wanted || !element.current) return;
    const control = controlFor(element.current, wanted);
    control?.focus();
    control?.scrollIntoView({ block: 'nearest' });
    focus(undefined);
    if (wanted === focusPath) onFocused?.();
  }, [wanted, focusPath, onFocused]);

  const shape = { kind: 'record', fields: fieldsOf } as const;
  const root: Slot = {
    path: [],
    value: host.values,
    shape,
    field: { label: '', help: '', shape },
    label: '',
    write: (value) => ({ kind: 'set', path: [], value }),
    remove: { kind: 'remove', path: [] },
    removeIfEmpty: false,
  };
  return (
    <FormContext value={{ host, fieldsOf, wanted, focus }}>
      <div ref={element} className="form">
        <FieldList slot={root} fields={fieldsOf(host.values)} hiddenKeys={hiddenKeys} customControls={customControls} />
      </div>
    </FormContext>
  );
}

/** The control of the path, or of the nearest value above it that has one. */
function controlFor(form: HTMLElement, path: JsonPath): HTMLElement | null {
  for (let length = path.length; length > 0; length--) {
    const name = pathAttribute(path.slice(0, length))['data-path'];
    const holder = form.querySelector(`[data-path="${CSS.escape(name)}"]`);
    const control = holder?.querySelector<HTMLElement>(CONTROL) ?? holder?.querySelector('button');
    if (control) return control;
  }
  // The first empty field that must be filled is the likeliest to be wanted. Typing would change a choice that is made.
  const likeliest = [
    `[data-needed] :is(${CONTROL}, .row-add)`,
    '.field:not(.field-id) .cm-content',
    '.field:not(.field-id) :is(input, .row-add)',
    CONTROL,
  ];
  return likeliest.map((selector) => form.querySelector<HTMLElement>(selector)).find(Boolean) ?? null;
}
