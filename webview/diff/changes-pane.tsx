import { diffWordsWithSpace } from 'diff';
import { memo, useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { titleOf } from '../../core/catalog/catalog';
import { changeLines, type ChangeLine } from '../../core/diff/change-lines';
import type { JobComparison } from '../../core/diff/comparison';
import { summaryOf, type Change, type FieldDiff, type FileDiff } from '../../core/diff/job-diff';
import { openComparedRequest } from '../../core/protocol/views';
import { IconButton } from '../controls/button';
import { roveFocus } from '../editor/roving-focus';
import { useSash } from '../editor/sash';
import { usePageStore } from '../editor/store';
import { DifferenceTag } from './picture';
import { useCompare, type CompareState } from './store';

/** Lines that differ in more words than this are not alike, and show whole. */
const MOST_CHANGED_WORDS = 40;

/** Every change, with each field's old and new value. */
export function ChangesPane({ comparison: { diff, ref, missing } }: { comparison: JobComparison }): ReactElement {
  const [width, sash] = useSash({ label: 'Width of the changes', edge: 'left', initial: 380, least: 260 });
  const summary = summaryOf(diff);
  return (
    <aside className="inspector-pane" aria-label="Changes" style={{ width }}>
      <header>
        <h2 role="status">{summary || 'No change'}</h2>
      </header>
      <div className="inspector-scroll" onKeyDown={(event) => roveFocus(event, '.change-name', 'vertical')}>
        {missing && (
          <p className="empty-note">{missing === 'before' ? `${ref} has no such file.` : 'The file is deleted.'}</p>
        )}
        {!summary && (
          <p className="empty-note">The job is as {ref} has it. Moves, comments and the order of keys do not count.</p>
        )}
        {diff.settings.length > 0 && <Entry kind="" difference="changed" fields={diff.settings} files={NO_FILES} />}
        {diff.nodes.map(
          ({ node, difference, fields, files }) =>
            difference !== 'same' && (
              <Entry key={node.id} id={node.id} kind={titleOf(node.values)} {...{ difference, fields, files }} />
            ),
        )}
      </div>
      {sash}
    </aside>
  );
}

const NO_FILES: FileDiff[] = [];

interface EntryProps {
  /** Without one, it is of the job's settings. */
  id?: string;
  kind: string;
  difference: Change;
  fields: FieldDiff[];
  files: FileDiff[];
}

const Entry = memo(function Entry({ id, kind, difference, fields, files }: EntryProps): ReactElement {
  const store = usePageStore<CompareState>();
  const isSelected = useCompare(({ selected }) => id !== undefined && selected === id);
  const element = useRef<HTMLElement>(null);
  useEffect(() => void (isSelected && element.current?.scrollIntoView({ block: 'nearest' })), [isSelected]);
  const name = id ?? 'Settings';
  const select = (): void => store.set({ selected: id });
  const own = difference === 'changed' ? fields : fields.filter(({ path }) => path[0] !== 'type');
  return (
    <section ref={element} className="change" aria-label={name} aria-current={isSelected} data-difference={difference}>
      <header>
        <button type="button" className="change-name" onClick={select} onFocus={select}>
          <DifferenceTag difference={difference} /> <strong>{name}</strong> <span className="dim">{kind}</span>
        </button>
        {difference !== 'removed' && (
          <IconButton
            icon="go-to-file"
            label={`Open ${name} in the job`}
            onClick={() => void store.host.ask(openComparedRequest, { node: id })}
          />
        )}
      </header>
      <dl>
        {own.map((field) => (
          <Patch key={JSON.stringify(field.path)} label={field.path.join(' › ')} lines={changeLines(field)} />
        ))}
        {files.map((file) => (
          <Patch key={file.file} label={file.file} lines={changeLines(file)} />
        ))}
      </dl>
    </section>
  );
});

function Patch({ label, lines }: { label: string; lines: ChangeLine[] }): ReactElement {
  return (
    <div className="patch">
      <dt>{label}</dt>
      <dd>
        {lines.map(({ sign, text }, at) => {
          const Line = sign === '+' ? 'ins' : sign === '-' ? 'del' : 'span';
          return (
            <Line key={at} className="patch-line" data-sign={sign === '-' ? '−' : sign}>
              {markedWords(lines, at) ?? text}
            </Line>
          );
        })}
      </dd>
    </div>
  );
}

/** Where one line took the place of another, that line with the words that differ marked. */
function markedWords(lines: ChangeLine[], at: number): ReactNode {
  const isOld = lines[at]?.sign === '-';
  const first = isOld ? at : at - 1;
  const [above, old, fresh, below] = [-1, 0, 1, 2].map((offset) => lines[first + offset]);
  if (old?.sign !== '-' || fresh?.sign !== '+' || above?.sign === '-' || below?.sign === '+') return undefined;
  const parts = diffWordsWithSpace(old.text, fresh.text, { maxEditLength: MOST_CHANGED_WORDS });
  if (!parts?.some(({ added, removed }) => !added && !removed)) return undefined;
  return parts
    .filter(({ added, removed }) => (isOld ? !added : !removed))
    .map(({ added, removed, value }, index) => (added || removed ? <mark key={index}>{value}</mark> : value));
}
