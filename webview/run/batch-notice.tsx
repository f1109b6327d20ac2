import type { ReactElement } from 'react';
import type { Preview } from '../../core/run/preview';
import { Button } from '../controls/button';
import { Notice } from './notices';

interface BatchNoticeProps extends Pick<Preview, 'increments'> {
  /** Whether the user asked for whole sources. */
  whole: boolean;
  onChoose(whole: boolean): void;
}

/** Says how much of its incremental sources a preview has read. */
export function BatchNotice({ increments, whole, onChoose }: BatchNoticeProps): ReactElement | null {
  if (increments.length === 0) return null;
  const batches = increments.flatMap(({ node, batch }) => (batch ? [{ node, ...batch }] : []));
  const toggle = (whole || batches.length > 0) && (
    <Button look="link" onClick={() => onChoose(!whole)}>
      {whole ? 'Show the Next Batch' : 'Show the Whole Source'}
    </Button>
  );
  const sources = increments.map(({ node }) => node).join(' and ');
  return (
    <Notice severity="info" actions={toggle}>
      {batches.length === 0 ? (
        <>
          <strong>All of {sources}</strong>, loaded or not. A run reads only what is new
          {whole ? '.' : ', which is known once it feeds a destination with a format and a path.'}
        </>
      ) : batches.every(({ isEmpty }) => isEmpty) ? (
        <>
          <strong>Nothing is new</strong> in {sources}, so the next batch is empty.
        </>
      ) : (
        <>
          <strong>The next batch</strong> of {batches.map(({ node, text }) => `${node}: ${text}`).join('; of ')}. A
          preview marks nothing as loaded.
        </>
      )}
    </Notice>
  );
}
