import type { ReactElement } from 'react';
import type { Fix, Problem, Severity } from '../../core/diagnostics/framework/problem';
import { Icon } from '../controls/icon';
import type { Panel } from './feature';
import { FixButton } from './fix-button';
import { applyFix, showProblem } from './fixes';
import './issues-panel.css';
import { roveFocus } from './roving-focus';
import { SEVERITIES, worstFirst } from './severity';
import { useEditor, useStore } from './store';

export function SeverityIcon({ severity }: { severity: Severity }): ReactElement {
  return <Icon name={severity} className={`severity-${severity}`} />;
}

export const ISSUES_PANEL: Panel = { id: 'issues', title: 'Issues', Badge: IssuesBadge, View: IssuesPanel };

function IssuesBadge(): ReactElement {
  const problems = useEditor((state) => state.problems);
  return (
    <>
      {SEVERITIES.map((severity) => {
        const count = problems.filter((problem) => problem.severity === severity).length;
        return (
          count > 0 && (
            <span key={severity} className="issue-count">
              <SeverityIcon severity={severity} />
              {count}
              <span className="sr-only"> {severity}</span>
            </span>
          )
        );
      })}
    </>
  );
}

function IssuesPanel(): ReactElement {
  const store = useStore();
  const problems = useEditor((state) => state.problems);
  const readOnly = useEditor((state) => state.readOnly);
  const lintFailure = useEditor((state) => state.lintFailure);
  const fixIssue = (fix: Fix): void => {
    // The button goes with its issue, and would take the focus out of the page's order.
    document.getElementById('panel-view')?.focus();
    applyFix(store, fix);
  };
  if (problems.length === 0) return <p className="empty-note">{lintFailure ?? 'No issues.'}</p>;
  return (
    <ul className="issues" aria-label="Issues" onKeyDown={(event) => roveFocus(event, '.issue', 'vertical')}>
      {worstFirst(problems).map((problem, index) => (
        <li key={index}>
          <button type="button" className="issue" data-first-focus onClick={() => showProblem(store, problem)}>
            <SeverityIcon severity={problem.severity} />
            <span>
              <span className="sr-only">{problem.severity}: </span>
              {problem.message} <span className="issue-place">{placeOf(problem)}</span>
            </span>
          </button>
          <span className="issue-fixes">
            {problem.fixes
              .filter((fix) => !readOnly || fix.replacements)
              .map((fix) => (
                <FixButton key={fix.title} title={fix.title} onFix={() => fixIssue(fix)} />
              ))}
          </span>
        </li>
      ))}
    </ul>
  );
}

function placeOf({ node, path, code }: Problem): string {
  const place = [node, path[0]].filter((part) => part !== undefined).join(' › ');
  return place === '' ? code : `${place} · ${code}`;
}
