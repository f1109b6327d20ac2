import { json } from '@codemirror/lang-json';
import { python } from '@codemirror/lang-python';
import { useEffect, useState, type ReactElement } from 'react';
import { compiledRequest } from '../../core/protocol/job-canvas';
import type { CompiledJob } from '../../core/protocol/language';
import { Button, IconButton } from '../controls/button';
import { focusPanel } from '../editor/bottom-panel';
import { CodeView } from '../editor/code-view';
import { SeverityIcon } from '../editor/issues-panel';
import { announce, useStore } from '../editor/store';
import { useJob, type JobState } from '../job-state/store';

const TARGETS = {
  json: { label: 'Compiled JSON', language: json(), startAt: undefined },
  pyspark: { label: 'PySpark script', language: python(), startAt: 'def build(' },
};

/** While errors block compiling, the last output stays, marked as old, so that typing does not make it flicker. */
export function CompiledPanel({ to }: { to: keyof typeof TARGETS }): ReactElement {
  const store = useStore<JobState>();
  const analysis = useJob((state) => state.analysis);
  const [{ text, blockedBy, notes }, setCompiled] = useState<Omit<CompiledJob, 'version'>>({
    blockedBy: [],
    notes: [],
  });
  const { label } = TARGETS[to];

  useEffect(() => {
    let wanted = true;
    store.host.ask(compiledRequest, { to }).then(
      (compiled) => wanted && setCompiled((last) => ({ ...compiled, text: compiled.text ?? last.text })),
      (error: Error) => wanted && setCompiled({ blockedBy: [], notes: [error.message] }),
    );
    return () => void (wanted = false);
  }, [store, to, analysis]);

  const copy = (): void =>
    void navigator.clipboard.writeText(text ?? '').then(() => announce(store, `${label} copied.`));
  return (
    <div className="compiled">
      {blockedBy[0] && (
        <p className="compiled-note">
          <SeverityIcon severity="error" />
          <span>
            {text === undefined ? 'The job does not compile yet.' : 'This is out of date.'} {blockedBy[0].message}
          </span>
          <Button look="link" onClick={() => focusPanel(store, 'issues')}>
            Show {blockedBy.length === 1 ? 'the issue' : `${blockedBy.length} issues`}
          </Button>
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="compiled-note">
          <SeverityIcon severity="info" />
          <span>{note}</span>
        </p>
      ))}
      {text !== undefined && (
        <div className="compiled-code">
          <CodeView text={text} {...TARGETS[to]} />
          <IconButton icon="copy" label={`Copy the ${label}`} onClick={copy} />
        </div>
      )}
    </div>
  );
}
