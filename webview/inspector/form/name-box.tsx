import { useId, useState, type ComponentProps, type ReactElement } from 'react';
import type { Problem } from '../../../core/diagnostics/framework/problem';
import { TextBox } from '../text/text-box';
import { useForm } from './host';
import { ProblemList } from './problem-list';
import { hasError } from './slot';

type Passed = 'label' | 'placeholder' | 'completions' | 'isPicker' | 'onEnter' | 'children';

interface NameBoxProps extends Pick<ComponentProps<typeof TextBox>, Passed> {
  name: string;
  problems: readonly Problem[];
  /** Why the name cannot become this, if it cannot. */
  refusalOf(text: string): string | undefined;
  onRename(text: string): void;
}

/** Renames with each keystroke. A name that is taken may be on the way to a free one, so it waits in the box. */
export function NameBox({ name, problems, refusalOf, onRename, ...box }: NameBoxProps): ReactElement {
  const { host } = useForm();
  const problemsId = useId();
  const [held, setHeld] = useState<{ name: string; message: string }>();
  if (held && held.name !== name) setHeld(undefined);
  const shown = held ? [{ severity: 'error' as const, message: held.message, fixes: [] }] : problems;
  return (
    <>
      <TextBox
        {...box}
        kind="plain"
        text={name}
        stillHolds={() => held !== undefined}
        describedBy={problemsId}
        invalid={held !== undefined || hasError(problems)}
        readOnly={host.readOnly}
        problems={[]}
        onType={(text) => {
          const message = text === name ? undefined : refusalOf(text);
          setHeld(message === undefined ? undefined : { name, message });
          if (message === undefined) onRename(text);
        }}
        onBlur={() => setHeld(undefined)}
      />
      <ProblemList id={problemsId} problems={shown} />
    </>
  );
}
