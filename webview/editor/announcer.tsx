import { useEffect, type ReactElement } from 'react';
import { Icon } from '../controls/icon';
import { useEditor, useStore } from './store';

const SHOWN_FOR_MS = 6_000;

/** Tells screen readers what an action did, and everyone why one was refused. */
export function Announcer(): ReactElement {
  const store = useStore();
  const announcement = useEditor((state) => state.announcement);
  useEffect(() => {
    const timer = setTimeout(() => announcement && store.set({ announcement: undefined }), SHOWN_FOR_MS);
    return () => clearTimeout(timer);
  }, [store, announcement]);
  return (
    <div role="status" className={announcement?.visible ? 'announcer hint' : 'announcer sr-only'}>
      {announcement?.visible && <Icon name="warning" className="severity-warning" />}
      {announcement?.text}
    </div>
  );
}
