import type { ReactElement } from 'react';
import { isBlank } from '../../core/metamodel/shapes';
import { Button } from '../controls/button';
import { useForm } from './form/host';
import type { Slot } from './form/slot';
import { ValueControl } from './form/value-control';

/** It is often quicker to start from every column and remove some. */
export function SelectControl({ slot }: { slot: Slot }): ReactElement {
  const { host, focus } = useForm();
  const addAll = async (): Promise<void> => {
    const offered = (await host.completions?.([...slot.path, 0], '', 0, false)) ?? [];
    const columns = offered.filter(({ kind }) => kind === 'column').map(({ text }) => text);
    host.send(slot.write(columns.length > 0 ? columns : ['*']));
    focus(slot.path);
  };
  return (
    <>
      <ValueControl slot={slot} />
      {isBlank(slot.value) && !host.readOnly && (
        <Button look="link" icon="add" className="row-add" onClick={() => void addAll()}>
          Add all columns
        </Button>
      )}
    </>
  );
}
