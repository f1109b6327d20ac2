import type { ReactElement } from 'react';
import { namesPassed } from '../../core/analysis/python-calls';
import type { JobNode } from '../../core/model/job';
import { openFunctionRequest } from '../../core/protocol/fields';
import { asText } from '../../core/syntax/json';
import { Button } from '../controls/button';
import { useStore } from '../editor/store';
import { useForm } from './form/host';
import type { Slot } from './form/slot';
import { ValueControl } from './form/value-control';

const USUAL_FILE = 'steps.py';

/** A `python` node's function, with the button that opens it or writes its first lines. */
export function FunctionControl({ slot, node }: { slot: Slot; node: JobNode }): ReactElement {
  const store = useStore();
  const { host } = useForm();
  const { values } = host;
  const file = asText(values.file) || USUAL_FILE;
  const name = asText(values.function) || node.id.replace(/[^\p{L}\p{N}_]+/gu, '_').replace(/^(?=\d)/, '_');
  const faults = host.problems.filter(({ path }) => path[0] === 'file' || path[0] === 'function');
  const isMissing = !values.file || !values.function || faults.some(({ code }) => code === 'missing-python');
  const open = (): void => {
    if (!values.file || !values.function)
      host.send({ kind: 'set', path: ['file'], value: file }, { kind: 'set', path: ['function'], value: name });
    const parameters = namesPassed({ values }).map(([, passed]) => passed);
    void store.host.ask(openFunctionRequest, { file, name, hasInput: node.input !== undefined, parameters });
  };
  return (
    <>
      <ValueControl slot={slot} />
      <div>
        <Button
          icon={isMissing ? 'add' : 'go-to-file'}
          disabled={(isMissing && host.readOnly) || faults.some(({ code }) => code === 'invalid-value')}
          onClick={open}
        >
          {isMissing ? 'Create function' : 'Open function'}
        </Button>
      </div>
    </>
  );
}
