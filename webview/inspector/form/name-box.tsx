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
  /** Called before the first of a series of renames. */
  onStart?(): void;
  onRename(text: string): void;
}

/**
 * Renames with each keystroke. A name that is refused may be on the way to a good one, so it waits in the box, and
 * meanwhile the file has the name from before the typing, not the last part of the refused one.
 */
export function NameBox({ name, problems, refusalOf, onStart, onRename, ...box }: NameBoxProps): ReactElement {
  const { host } = useForm();
  const problemsId = useId();
  const [typing, setTyping] = useState<{ original: string; applied: string; refusal: string | undefined }>();
  // An undo, or a change to the text, ends the series.
  if (typing && typing.applied !== name) setTyping(undefined);
  const held = typing?.refusal;
  const shown = held ? [{ severity: 'error' as const, message: held, fixes: [] }] : problems;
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
          if (!typing) onStart?.();
          const original = typing?.original ?? name;
          const refusal = text === name || text === original ? undefined : refusalOf(text);
          const applied = refusal === undefined ? text : original;
          setTyping({ original, applied, refusal });
          if (applied !== name) onRename(applied);
        }}
        onBlur={() => setTyping(undefined)}
      />
      <ProblemList id={problemsId} problems={shown} />
    </>
  );
}
