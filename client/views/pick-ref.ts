import * as vscode from 'vscode';
import type { GitRef } from '../../core/diff/comparison';
import type { Spark } from '../spark/spark';
import { folderOf, jobName } from '../workbench/active-files';

const GROUPS: Record<GitRef['kind'], { title: string; icon: string }> = {
  branch: { title: 'branches', icon: 'git-branch' },
  commit: { title: 'commits of this job', icon: 'git-commit' },
  remote: { title: 'remote branches', icon: 'cloud' },
  tag: { title: 'tags', icon: 'tag' },
};

/** Offers the repository's refs, and takes any other that the user types. */
export async function pickRef(spark: Pick<Spark, 'start'>, job: vscode.Uri): Promise<string | undefined> {
  const refs = await spark.start('jobgraph/gitRefs', folderOf(job), { uri: job.toString() });
  const listed: vscode.QuickPickItem[] = [
    { label: 'HEAD', description: 'The last commit', iconPath: new vscode.ThemeIcon('target') },
    ...Object.entries(GROUPS).flatMap(([kind, { title, icon }]) => [
      { label: title, kind: vscode.QuickPickItemKind.Separator },
      ...refs
        .filter((ref) => ref.kind === kind)
        .map(({ name, subject, date }) => ({
          label: name,
          description: `${date.slice(0, 10)}  ${subject}`,
          iconPath: new vscode.ThemeIcon(icon),
        })),
    ]),
  ];
  const picker = vscode.window.createQuickPick();
  picker.title = `Compare ${jobName(job)} with…`;
  picker.placeholder = 'Pick a ref, or type one such as HEAD~2';
  picker.matchOnDescription = true;
  picker.items = listed;
  picker.onDidChangeValue((value) => {
    const typed = value.trim();
    const isNew = typed !== '' && !listed.some(({ label }) => label === typed);
    // With `alwaysShow` it stays last, so that Enter takes a listed ref of which only the start was typed.
    const other = { label: 'Use what I typed', description: typed, alwaysShow: true };
    picker.items = isNew ? [...listed, other] : listed;
  });
  return new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      resolve(item && listed.includes(item) ? item.label : picker.value.trim() || undefined);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
