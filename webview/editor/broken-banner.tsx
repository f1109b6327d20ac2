import type { ReactElement } from 'react';
import { openAsTextRequest } from '../../core/protocol/canvas';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { useStore } from './store';

export function BrokenBanner({
  line,
  offset,
  message,
}: {
  line: number;
  offset: number;
  message: string;
}): ReactElement {
  const store = useStore();
  return (
    <div className="banner" role="alert">
      <Icon name="error" className="severity-error" />
      <span>
        <strong>Line {line}:</strong> {message} The canvas is read-only until then.
      </span>
      <Button onClick={() => void store.host.ask(openAsTextRequest, { offset })}>Go to line {line}</Button>
    </div>
  );
}
