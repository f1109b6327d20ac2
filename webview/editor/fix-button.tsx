import type { ReactElement } from 'react';
import { Button } from '../controls/button';
import { useEditor } from './store';

/** It waits while the problems trail the text, as a fix of an earlier text would undo what was typed since. */
export function FixButton({ title, onFix }: { title: string; onFix(): void }): ReactElement {
  const isCurrent = useEditor(({ version, lintedVersion }) => version === lintedVersion);
  return (
    <Button look="link" icon="lightbulb" aria-disabled={!isCurrent} onClick={() => isCurrent && onFix()}>
      {title}
    </Button>
  );
}
