import type { ReactElement } from 'react';
import type { Problem } from '../../../core/diagnostics/framework/problem';
import { Icon } from '../../controls/icon';
import { FixButton } from '../../editor/fix-button';
import { useForm } from './host';

const MOST_FIXES = 3;

type Shown = Pick<Problem, 'severity' | 'message' | 'fixes'> & Partial<Pick<Problem, 'path'>>;

export function ProblemList({ problems, id }: { problems: readonly Shown[]; id?: string }): ReactElement | null {
  const { host, focus } = useForm();
  if (problems.length === 0) return null;
  return (
    <div id={id} className="field-problems">
      {problems.map(({ severity, message, fixes, path }, index) => (
        <div key={index} className={`field-problem field-problem-${severity}`}>
          <Icon name={severity} />
          <div>
            <span className="sr-only">{severity}: </span>
            {message}
            {fixes
              .filter(({ ignores }) => !ignores)
              .slice(0, host.readOnly ? 0 : MOST_FIXES)
              .map((fix, place) => (
                <FixButton
                  key={place}
                  title={fix.title}
                  onFix={() => {
                    host.applyFix(fix);
                    // The button goes with its problem, and the focus must not go with it.
                    if (path && !fix.goTo) focus(path);
                  }}
                />
              ))}
          </div>
        </div>
      ))}
    </div>
  );
}

export function ModeNote({ note }: { note: string | undefined }): ReactElement {
  return <ProblemList problems={note === undefined ? [] : [{ severity: 'info', message: note, fixes: [] }]} />;
}
