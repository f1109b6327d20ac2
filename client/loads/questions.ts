/** What is asked before a load's state or its destinations are changed. Each question says what would be replaced. */
import * as vscode from 'vscode';
import { markText, type Load, type StateEdit, type StepMark } from '../../core/run/load-state';

const TYPED_VALUES: Partial<Record<Load['by'], { name: string; example: string }>> = {
  column: { name: 'a mark', example: '2026-01-31 23:59:00' },
  version: { name: 'a version', example: '42' },
  offset: { name: 'offsets', example: '{"orders": {"0": 120, "1": 98}}' },
};

const sourceText = ({ step, source }: Pick<Load, 'step' | 'source'>): string => (step ? `${step} › ${source}` : source);

export const routeText = (load: Pick<Load, 'step' | 'source' | 'destination'>): string =>
  `${sourceText(load)} → ${load.destination}`;

/** Gives one of the source's loads. */
export async function pickSource(loads: Load[]): Promise<Load | undefined> {
  const items = [...new Map(loads.map((load) => [sourceText(load), load]))].map(([label, load]) => ({ label, load }));
  return (items.length > 1 ? await vscode.window.showQuickPick(items, { placeHolder: 'Which source?' }) : items[0])
    ?.load;
}

export async function askForValue({ source, by }: Load): Promise<string | undefined> {
  const typed = TYPED_VALUES[by];
  const items = [
    { label: 'All that is there now', description: 'Runs load only what comes later', value: 'now' },
    { label: 'Nothing', description: 'The next run loads it all, beside the rows that are there', value: 'start' },
    ...(typed ? [{ label: `All up to ${typed.name}…`, value: undefined }] : []),
  ];
  const choice = await vscode.window.showQuickPick(items, { placeHolder: `How much of ${source} has been loaded?` });
  if (!choice || choice.value || !typed) return choice?.value;
  const prompt = `All of ${source} up to this counts as loaded.`;
  return (await vscode.window.showInputBox({ prompt, placeHolder: typed.example }))?.trim();
}

export function confirmEdit(subject: string, edit: StateEdit, marks: StepMark[], loads: Load[]): Promise<boolean> {
  const verb = edit.clear ? 'Reset' : edit.resolve ? 'Resolve' : 'Set';
  const replaced = marks.map((mark) => `${routeText({ ...mark, source: mark.node })}: ${markText(mark)}`);
  const appended = loads.filter(({ mode }) => mode === 'append').map(({ path }) => path);
  const detail = ['This replaces:', ...replaced, '', `No row changes now. ${effectOf(edit, appended.join(', '))}`];
  return confirm(`${verb} the load state of ${subject}?`, detail, verb);
}

function effectOf({ set, resolve }: StateEdit, appended: string): string {
  if (resolve === 'written') return 'The batch counts as loaded. If it is not there, its rows are lost.';
  if (resolve) return 'The next run loads the batch again. If it is there already, its rows are doubled.';
  if (set === 'now') return 'All that is there counts as loaded, so no run will load it.';
  if (set !== undefined && set !== 'start')
    return `The next run loads all after ${set}${appended && `, and appends it to ${appended} whether or not it is there`}.`;
  const whole = 'The next run reads the source from the start.';
  if (!appended) return whole;
  return set
    ? `${whole} Rows that are already in ${appended} will be doubled.`
    : `${whole} It is refused while ${appended} has rows, until you set the state or make a full refresh.`;
}

export function confirmRefresh(subject: string, loads: Load[]): Promise<boolean> {
  const places = new Set(loads.map(({ path, mode }) => (mode === 'history' ? `${path}, with its history` : path)));
  const sources = [...new Set(loads.map(sourceText))].join(', ');
  const detail = [
    'This replaces all the rows of:',
    ...places,
    '',
    `They are made anew from what is in ${sources} now.`,
  ];
  return confirm(`Make a full refresh of ${subject}?`, detail, 'Full Refresh');
}

async function confirm(question: string, detail: string[], action: string): Promise<boolean> {
  return (
    (await vscode.window.showWarningMessage(question, { modal: true, detail: detail.join('\n') }, action)) === action
  );
}
