import type { ReactElement } from 'react';
import { Icon } from '../controls/icon';
import { roveFocus } from '../editor/roving-focus';
import { lookOf } from './cards';
import type { Vertex } from './network';
import { show, type LineageStore } from './store';

const MOST_LISTED = 100;

export interface Choice {
  icon: string;
  tone?: string;
  title: string;
  detail: string;
  choose(): void;
}

export function vertexChoice(store: LineageStore, vertex: Vertex): Choice {
  const { icon, tone, title } = lookOf(vertex);
  return { icon, tone, title: vertex.name, detail: title, choose: () => show(store, vertex.id) };
}

/** A list that is one stop for Tab, with the arrows inside it. */
export function Choices({ title, choices, none }: { title: string; choices: Choice[]; none: string }): ReactElement {
  const left = choices.length - MOST_LISTED;
  return (
    <div role="group" aria-label={title} onKeyDown={(event) => roveFocus(event, '.lineage-choice', 'vertical')}>
      <h3>{title}</h3>
      {choices.slice(0, MOST_LISTED).map(({ icon, tone = 'unknown', title: name, detail, choose }, at) => (
        <button
          key={at}
          type="button"
          className={`lineage-choice tone-${tone}`}
          tabIndex={at === 0 ? 0 : -1}
          onClick={choose}
        >
          <Icon name={icon} className="tone-icon" /> <span>{name}</span> <span className="dim">{detail}</span>
        </button>
      ))}
      {choices.length === 0 && <p className="dim">{none}</p>}
      {left > 0 && <p className="dim">And {left.toLocaleString('en')} more. Search for one by its name.</p>}
    </div>
  );
}
