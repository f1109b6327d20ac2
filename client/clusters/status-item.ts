import * as vscode from 'vscode';
import type { ClusterSummary } from '../../core/protocol/run';
import type { SessionInfo } from '../../core/run/sessions';
import { activeFolder } from '../workbench/active-files';
import type { Spark } from '../spark/spark';
import type { Choice, ClusterChoice } from '../spark/cluster-choice';

const SESSION_LOOKS: Record<SessionInfo['state'], { icon: string; words: string }> = {
  starting: { icon: 'loading~spin', words: 'Spark is starting.' },
  busy: { icon: 'loading~spin', words: 'Spark is working.' },
  idle: { icon: 'flame', words: 'Spark is warm.' },
};

/** `Spark: NAME`, for the folder of the active file. */
export function showClusterStatus(context: vscode.ExtensionContext, spark: Spark, choice: ClusterChoice): void {
  const item = vscode.window.createStatusBarItem('jobgraph.cluster', vscode.StatusBarAlignment.Left);
  item.name = 'Spark Cluster';
  item.command = 'jobgraph.selectCluster';
  item.text = 'Spark: …';
  item.show();
  let latest = 0;
  let shownFolder: string | undefined;

  const refresh = async (): Promise<void> => {
    const [turn, folder] = [++latest, activeFolder()];
    shownFolder = folder?.toString();
    if (!folder) return item.hide();
    const chosen = await choice.in(folder);
    if (turn !== latest) return;
    const { icon, words } = lookOf(chosen, spark.sessions);
    item.text = `Spark: ${chosen.name}${icon && ` $(${icon})`}`;
    item.tooltip = [chosen.cluster && clusterText(chosen.cluster), words, 'Click to select a cluster.']
      .filter(Boolean)
      .join('\n');
    item.accessibilityInformation = { label: `Spark: ${chosen.name}. ${words}`, role: 'button' };
    item.backgroundColor = chosen.cluster ? undefined : new vscode.ThemeColor('statusBarItem.warningBackground');
    item.show();
  };
  const followFolder = (): unknown => activeFolder()?.toString() !== shownFolder && refresh();

  context.subscriptions.push(
    item,
    choice.onDidChange(refresh),
    spark.onDidChangeSessions(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    vscode.workspace.onDidChangeWorkspaceFolders(followFolder),
    vscode.window.tabGroups.onDidChangeTabs(followFolder),
    vscode.window.tabGroups.onDidChangeTabGroups(followFolder),
  );
  void refresh();
}

function lookOf(
  { clusters, name, cluster }: Choice,
  sessions: readonly SessionInfo[],
): { icon: string; words: string } {
  if (!cluster)
    return { icon: 'warning', words: clusters.error?.message ?? `jobgraph.json has no cluster named ${name}.` };
  if (!vscode.workspace.isTrusted) return { icon: 'workspace-untrusted', words: 'Nothing runs in Restricted Mode.' };
  const session = sessions.find((session) => session.cluster === name);
  return session ? SESSION_LOOKS[session.state] : { icon: '', words: 'It starts with the next run or preview.' };
}

export function clusterText({ type, address }: ClusterSummary): string {
  return {
    local: 'Spark on this machine',
    connect: `Spark Connect at ${address}`,
    submit: `spark-submit to ${address}`,
  }[type];
}
