import type { ReactElement } from 'react';
import { asTexts } from '../../core/syntax/json';
import type { Table } from '../../core/run/events';
import type { RunRecord } from '../../core/run/record';
import type { EventOf } from '../../core/run/result';
import { counted } from '../../core/run/wording';
import { Icon } from '../controls/icon';
import { DataGrid, HEADER_HEIGHT, ROW_HEIGHT } from './data-grid';
import { useIsEditedSinceRun } from './edited-since';
import { NodeLink } from './notices';

export const RULE_LOOKS = {
  fail: { word: 'Failed', icon: 'error', className: 'severity-error' },
  warn: { word: 'Warned', icon: 'warning', className: 'severity-warning' },
  pass: { word: 'Passed', icon: 'pass', className: 'severity-pass' },
};

const EDITED = { word: 'Edited', icon: 'edit', className: 'dim' };
const WORST_FIRST = Object.keys(RULE_LOOKS);
const ROWS_IN_SIGHT = 6;
const SCROLLBAR_HEIGHT = 12;

/** Each rule's outcome, the worst first, and then the samples of the rows that broke them. */
export function RuleResults({ record: { rules, offenders, failingRows } }: { record: RunRecord }): ReactElement {
  const sorted = rules.toSorted((a, b) => WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity));
  return (
    <>
      {rules.length + offenders.length > 0 && (
        <table className="run-table" aria-label="Rules">
          <tbody>
            {sorted.map(({ node, code, severity, message }, index) => (
              <Outcome
                key={index}
                severity={severity}
                node={node}
                message={severity === 'pass' ? '' : message}
                code={code}
              />
            ))}
            {offenders.map((event) => (
              <Outcome
                key={event.node}
                severity={event.rows > 0 ? 'warn' : 'pass'}
                node={event.node}
                message={offendersText(event)}
              />
            ))}
          </tbody>
        </table>
      )}
      {failingRows.map(({ node, sample }, index) => (
        <details key={`${index} ${node}`} open={index < 3}>
          <summary>
            Rows that broke {node} <span className="dim">a sample of {sample.rows.length}</span>
          </summary>
          <div
            className="run-sample"
            style={{
              height: HEADER_HEIGHT + Math.min(sample.rows.length, ROWS_IN_SIGHT) * ROW_HEIGHT + SCROLLBAR_HEIGHT,
            }}
          >
            <DataGrid label={`Rows that broke ${node}`} table={reasonsFirst(sample)} />
          </div>
        </details>
      ))}
    </>
  );
}

interface OutcomeProps {
  severity: keyof typeof RULE_LOOKS;
  node: string;
  message: string;
  code?: string;
}

function Outcome({ severity, node, message, code }: OutcomeProps): ReactElement {
  // An included rule's id starts with that of its include node.
  const isEdited = useIsEditedSinceRun(node.split('/')[0] ?? node);
  const { word, icon, className } = isEdited ? EDITED : RULE_LOOKS[severity];
  return (
    <tr>
      <th scope="row">
        <Icon name={icon} className={className} /> {word}
      </th>
      <td>
        <NodeLink node={node} />
      </td>
      <td>
        {message && <span>{message}</span>} <span className="run-detail dim">{code}</span>
      </td>
    </tr>
  );
}

function offendersText({ rows, fields }: EventOf<'offenders'>): string {
  const byField = Object.entries(fields).flatMap(([field, count]) =>
    count > 0 ? [`${field} ${count.toLocaleString('en')}`] : [],
  );
  return rows > 0 ? `${counted(rows, 'row')} did not fit: ${byField.join(', ')}` : 'Every row fits.';
}

/** The codes come as a list in the last column, which a wide table would push out of sight. */
function reasonsFirst({ columns, rows }: Table): Table {
  return {
    columns: [{ name: 'Broken rules', type: '' }, ...columns.slice(0, -1)],
    rows: rows.map((row) => [asTexts(row.at(-1)).join(', '), ...row.slice(0, -1)]),
  };
}
