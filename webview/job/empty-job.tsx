import type { ReactElement } from 'react';
import { PALETTE } from '../../core/catalog/catalog';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { keyLabel } from '../editor/keys';
import { useStore } from '../editor/store';
import type { JobState } from '../job-state/store';
import { addNode } from './editing/graph-edits';

const SOURCES = PALETTE.filter(({ section }) => section === 'sources');

export function EmptyJob(): ReactElement {
  const store = useStore<JobState>();
  return (
    <section className="empty-job" aria-label="How to start">
      <div className="empty-job-picture">
        <Icon name="database" className="tone-sources tone-icon" />
        <Icon name="filter" className="tone-transformations tone-icon" />
        <Icon name="save" className="tone-destinations tone-icon" />
      </div>
      <h1>Start with a source</h1>
      <p className="dim">A job reads rows, changes and checks them step by step, and writes them to a destination.</p>
      <div className="empty-job-sources">
        {SOURCES.map((item, index) => (
          <Button key={item.key} look={index === 0 ? 'primary' : 'secondary'} onClick={() => addNode(store, item)}>
            {item.title}
          </Button>
        ))}
      </div>
      <dl className="dim">
        <dt>Add a node anywhere</dt>
        <dd>
          <kbd>Double-click</kbd>
        </dd>
        <dt>Search the palette</dt>
        <dd>
          <kbd>{keyLabel('searchPalette')}</kbd>
        </dd>
        <dt>Show all commands</dt>
        <dd>
          <kbd>{keyLabel('commands')}</kbd>
        </dd>
      </dl>
    </section>
  );
}
