/** The page's side of the `jobgraph.canvas.*` commands. */
import { PALETTE } from '../../core/catalog/catalog';
import { COMMAND_PREFIX, commandNotice, historyRequest, openAsTextRequest } from '../../core/protocol/canvas';
import { contributes } from '../../package.json';
import { togglePanel } from '../editor/bottom-panel';
import { actsOnCanvas, keyLabel } from '../editor/keys';
import { pick, type Choice } from '../editor/picker';
import { reveal, type Store } from '../editor/store';
import { fitView } from '../job-state/viewport';
import { selectionActions } from './editing/actions';
import { FEATURES, type JobEditorState } from './editing/features';
import { deleteSelection, duplicateSelection, tidy, toggleMute } from './editing/graph-edits';
import { startOrFinishLink } from './editing/linking';
import { selectAll } from './editing/navigation';
import { choicesToGoTo, choiceToAdd, pickNodeToAdd } from './editing/pickers';
import { searchPalette } from './palette';

/** In the order of the canvas's command palette, which lists those that have an icon. */
const COMMANDS = {
  addNode: { icon: 'add', run: (store) => pickNodeToAdd(store) },
  layOut: { icon: 'type-hierarchy', edits: true, run: tidy },
  fitView: { icon: 'screen-full', run: fitView },
  settings: { icon: 'settings-gear', run: (store) => reveal(store, undefined, []) },
  toggleIssues: { icon: 'warning', run: (store) => togglePanel(store, 'issues') },
  toggleJson: { icon: 'json', run: (store) => togglePanel(store, 'json') },
  togglePySpark: { icon: 'code', run: (store) => togglePanel(store, 'pyspark') },
  toggleAssistant: { run: (store) => togglePanel(store, 'assistant') },
  searchPalette: { icon: 'search', run: searchPalette },
  undo: { icon: 'discard', run: (store) => void store.host.ask(historyRequest, { action: 'undo' }) },
  redo: { icon: 'redo', run: (store) => void store.host.ask(historyRequest, { action: 'redo' }) },
  commands: { run: showCommands },
  connect: { onSelection: true, run: startOrFinishLink },
  duplicate: { onSelection: true, run: duplicateSelection },
  delete: { onSelection: true, run: (store) => deleteSelection(store) },
  mute: { onSelection: true, run: toggleMute },
} satisfies Record<string, Command>;

interface Command {
  icon?: string;
  /** Its key does nothing while the focus is in a field or a panel. */
  onSelection?: boolean;
  /** Its key does nothing in a field. */
  edits?: boolean;
  run(store: Store<JobEditorState>): void;
}

export type CommandName = keyof typeof COMMANDS;

export function followCommands(store: Store<JobEditorState>): void {
  store.host.listen(commandNotice, ({ command }) => {
    const { onSelection, edits, run }: Command = COMMANDS[command as CommandName];
    if (edits && store.state.keyInField) return;
    if (!onSelection || actsOnCanvas(document.activeElement)) run(store);
  });
}

export function commandItem(store: Store<JobEditorState>, name: CommandName): Choice {
  const { icon, run }: Command = COMMANDS[name];
  const title = contributes.commands.find(({ command }) => command === COMMAND_PREFIX + name)?.title ?? name;
  return { title, icon, detail: keyLabel(name), run: () => run(store) };
}

function showCommands(store: Store<JobEditorState>): void {
  const panels = FEATURES.flatMap((feature) => feature.panels ?? []);
  const additions = store.state.readOnly ? [] : PALETTE.map((item) => choiceToAdd(store, item));
  const choices: Choice[] = [
    ...selectionActions(store),
    ...(Object.keys(COMMANDS) as CommandName[]).map((name) => commandItem(store, name)).filter(({ icon }) => icon),
    ...panels.map(({ id, title }) => ({
      title: `Toggle ${title} Panel`,
      icon: 'layout-panel',
      run: () => togglePanel(store, id),
    })),
    { title: 'Select All', icon: 'list-selection', run: () => selectAll(store) },
    { title: 'Open as Text', icon: 'go-to-file', run: () => void store.host.ask(openAsTextRequest, {}) },
    ...additions.map((choice) => ({ ...choice, title: `Add ${choice.title}` })),
    ...choicesToGoTo(store),
  ];
  pick(store, { label: 'Run a command, add a node or go to one', choices });
}
