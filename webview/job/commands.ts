/** The page's side of the `jobgraph.canvas.*` commands. */
import { PALETTE } from '../../core/catalog/catalog';
import { COMMAND_PREFIX, commandNotice, historyRequest, openAsTextRequest } from '../../core/protocol/canvas';
import { contributes } from '../../package.json';
import { togglePanel } from '../editor/bottom-panel';
import { ask, listen } from '../editor/bridge';
import { actsOnCanvas, keyLabel, wasTypedInField } from '../editor/keys';
import { pick, type Choice } from '../editor/picker';
import { reveal, useEditor } from '../editor/store';
import { selectionActions } from './editing/actions';
import { FEATURES } from './editing/features';
import { startOrFinishLink } from './editing/linking';
import { selectAll } from './editing/navigation';
import { fitView } from '../job-state/viewport';
import { deleteSelection, duplicateSelection, tidy, toggleMute } from './editing/graph-edits';
import { searchPalette } from './palette';
import { choicesToGoTo, choiceToAdd, pickNodeToAdd } from './editing/pickers';

/** In the order of the canvas's command palette, which lists those that have an icon. */
const COMMANDS = {
  addNode: { icon: 'add', run: () => pickNodeToAdd() },
  layOut: { icon: 'type-hierarchy', edits: true, run: tidy },
  fitView: { icon: 'screen-full', run: fitView },
  settings: { icon: 'settings-gear', run: () => reveal(undefined, []) },
  toggleIssues: { icon: 'warning', run: () => togglePanel('issues') },
  toggleJson: { icon: 'json', run: () => togglePanel('json') },
  togglePySpark: { icon: 'code', run: () => togglePanel('pyspark') },
  toggleAssistant: { run: () => togglePanel('assistant') },
  searchPalette: { icon: 'search', run: searchPalette },
  undo: { icon: 'discard', run: () => void ask(historyRequest, { action: 'undo' }) },
  redo: { icon: 'redo', run: () => void ask(historyRequest, { action: 'redo' }) },
  commands: { run: showCommands },
  connect: { onSelection: true, run: startOrFinishLink },
  duplicate: { onSelection: true, run: duplicateSelection },
  delete: { onSelection: true, run: () => deleteSelection() },
  mute: { onSelection: true, run: toggleMute },
} satisfies Record<string, Command>;

interface Command {
  icon?: string;
  /** Its key does nothing while the focus is in a field or a panel. */
  onSelection?: boolean;
  /** Its key does nothing in a field. */
  edits?: boolean;
  run(): void;
}

export type CommandName = keyof typeof COMMANDS;

export function followCommands(): void {
  listen(commandNotice, ({ command }) => {
    const { onSelection, edits, run }: Command = COMMANDS[command as CommandName];
    if (edits && wasTypedInField()) return;
    if (!onSelection || actsOnCanvas(document.activeElement)) run();
  });
}

export function commandItem(name: CommandName): Choice {
  const { icon, run }: Command = COMMANDS[name];
  const title = contributes.commands.find(({ command }) => command === COMMAND_PREFIX + name)?.title ?? name;
  return { title, icon, detail: keyLabel(name), run };
}

function showCommands(): void {
  const panels = FEATURES.flatMap((feature) => feature.panels ?? []);
  const additions = useEditor.getState().readOnly ? [] : PALETTE.map((item) => choiceToAdd(item));
  const choices: Choice[] = [
    ...selectionActions(),
    ...(Object.keys(COMMANDS) as CommandName[]).map(commandItem).filter(({ icon }) => icon),
    ...panels.map(({ id, title }) => ({
      title: `Toggle ${title} Panel`,
      icon: 'layout-panel',
      run: () => togglePanel(id),
    })),
    { title: 'Select All', icon: 'list-selection', run: selectAll },
    { title: 'Open as Text', icon: 'go-to-file', run: () => void ask(openAsTextRequest, {}) },
    ...additions.map((choice) => ({ ...choice, title: `Add ${choice.title}` })),
    ...choicesToGoTo(),
  ];
  pick({ label: 'Run a command, add a node or go to one', choices });
}
