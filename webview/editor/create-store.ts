import { createStore as createVanillaStore } from 'zustand/vanilla';
import type { Bridge } from './bridge';
import { DocumentSync, type DocumentLanguage } from './document-sync';
import type { EditorState, Store } from './store';

/** A store that keeps its document in step with the host's. */
export function createStore<State extends EditorState>(
  host: Bridge,
  initial: State,
  language: DocumentLanguage<State>,
): Store<State> {
  const { getState, setState, subscribe } = createVanillaStore<State>(() => initial);
  const store: Store<State> = {
    get state() {
      return getState();
    },
    host,
    set: setState,
    subscribe,
    edit: (...intents) => sync.edit(intents),
    typeInto: (field, text, ...intents) => sync.type(intents, field, text),
  };
  const sync = new DocumentSync(store, language);
  sync.start();
  return store;
}
