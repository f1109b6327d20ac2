import { createStore as createVanillaStore } from 'zustand/vanilla';
import type { Intent } from '../../core/model/intent';
import type { Bridge } from './bridge';
import { DocumentSync, type DocumentLanguage } from './document-sync';
import type { EditorState, PageStore, Store } from './store';

export function createPageStore<State extends object>(host: Bridge, initial: State): PageStore<State> {
  const { getState, setState, subscribe } = createVanillaStore<State>(() => initial);
  return {
    get state() {
      return getState();
    },
    host,
    set: setState,
    subscribe,
  };
}

/** A store that keeps its document in step with the host's. */
export function createStore<State extends EditorState>(
  host: Bridge,
  initial: State,
  language: DocumentLanguage<State>,
): Store<State> {
  const store: Store<State> = Object.assign(createPageStore(host, initial), {
    edit: (...intents: Intent[]) => sync.edit(intents),
    typeInto: (field: string, text: string, ...intents: Intent[]) => sync.type(intents, field, text),
  });
  const sync = new DocumentSync(store, language);
  sync.start();
  return store;
}
