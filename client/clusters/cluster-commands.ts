import * as vscode from 'vscode';
import { JOB_SUFFIX } from '../../core/model/job';
import { PLACEHOLDER_NAME, placeholderNames } from '../../core/syntax/placeholders';
import { asPlainText } from '../../core/run/wording';
import { activeFile, requireFolder } from '../workbench/active-files';
import { withProgress } from '../spark/progress';
import { showFailure, showOutcome } from '../spark/remedies';
import { openSparkUi } from '../run/run-panel';
import { isTrusted, type Spark } from '../spark/spark';
import { askForCluster, askToken, configDocument, writeCluster } from './add-cluster';
import type { ClusterChoice } from '../spark/cluster-choice';
import { clusterText } from './status-item';
import type { StoredSecrets } from '../spark/stored-secrets';

type Command = (folder?: vscode.Uri, name?: string) => Promise<void>;
type MenuItem = vscode.QuickPickItem & { run?: () => unknown };

/** The commands about clusters. Each is for the active file's folder, unless it is given one. */
export function clusterCommands(spark: Spark, choice: ClusterChoice, secrets: StoredSecrets): Record<string, Command> {
  const selectCluster: Command = async (folder = requireFolder()) => {
    const { clusters, name } = await choice.in(folder);
    const sparkUi = spark.sessions.find(({ cluster }) => cluster === name)?.sparkUi;
    const items: (MenuItem | false)[] = [
      ...clusters.all.map((cluster) => ({
        label: `$(${cluster.name === name ? 'check' : 'blank'}) ${cluster.name}`,
        description: clusterText(cluster),
        detail: cluster.description || undefined,
        run: () => choice.choose(folder, cluster.name),
      })),
      { label: '', kind: vscode.QuickPickItemKind.Separator },
      { label: '$(add) Add Cluster…', run: () => addCluster(folder) },
      { label: `$(plug) Test ${name}`, run: () => testCluster(folder) },
      { label: '$(key) Set Token…', run: () => setToken(folder) },
      { label: '$(edit) Edit jobgraph.json', detail: clusters.error?.message, run: () => editClusters(folder) },
      !!sparkUi && { label: '$(link-external) Open the Spark UI', run: () => openSparkUi(sparkUi) },
      spark.sessions.length > 0 && { label: '$(debug-stop) Stop Spark', run: () => stopSpark() },
    ];
    const options = { placeHolder: 'Select the cluster that jobs run on', matchOnDescription: true };
    await (
      await vscode.window.showQuickPick(
        items.filter((item) => item !== false),
        options,
      )
    )?.run?.();
  };

  const addCluster: Command = async (folder = requireFolder()) => {
    const { clusters } = await choice.in(folder);
    if (clusters.error) return void showFailure(clusters.error.message, { folder, failure: clusters.error });
    const cluster = await askForCluster(clusters);
    await writeCluster(await configDocument(folder, clusters), cluster);
    if (cluster.token) await secrets.set(folder, cluster.token.name, cluster.token.value);
    await choice.choose(folder, cluster.name);
    void vscode.window
      .showInformationMessage(`Added ${cluster.name} to jobgraph.json. Jobs now run on it.`, 'Test Cluster')
      .then((chosen) => chosen && vscode.commands.executeCommand('jobgraph.testCluster', folder, cluster.name));
  };

  const testCluster: Command = async (folder = requireFolder(), name) => {
    if (!isTrusted()) return;
    const cluster = name ?? (await choice.in(folder)).name;
    const outcome = await withProgress(`Testing ${cluster}`, (observer) =>
      spark.start('jobgraph/testCluster', folder, { folder: folder.fsPath, cluster }, observer),
    );
    showOutcome(outcome, { folder });
  };

  const editClusters: Command = async (folder = requireFolder()) => {
    await vscode.window.showTextDocument(await configDocument(folder, (await choice.in(folder)).clusters));
  };

  const setToken: Command = async (folder = requireFolder(), given) => {
    const name = given ?? (await pickSecretName(folder));
    if (!name) return;
    const value = await askToken(`The value of \${env:${name}} in this project; leave it empty to forget it`);
    await secrets.set(folder, name, value || undefined);
    void vscode.window.showInformationMessage(asPlainText(value ? `Stored ${name}.` : `Forgot ${name}.`));
  };

  async function pickSecretName(folder: vscode.Uri): Promise<string | undefined> {
    const stored = Object.keys(await secrets.of(folder));
    const { all } = (await choice.in(folder)).clusters;
    const names = new Set([...all.flatMap(({ secretNames }) => secretNames), ...(await namesInActiveJob()), ...stored]);
    const items = [...names].map((label) => ({ label, description: stored.includes(label) ? 'stored' : '' }));
    const other = { label: '$(add) Another name…' };
    const picked =
      names.size > 0 ? await vscode.window.showQuickPick([...items, other], { placeHolder: 'Which secret?' }) : other;
    if (picked !== other) return picked?.label;
    return vscode.window.showInputBox({
      prompt: 'The NAME that a job or a cluster writes as ${env:NAME}',
      placeHolder: 'SPARK_TOKEN',
      validateInput: (name) =>
        PLACEHOLDER_NAME.test(name) ? undefined : 'Use letters, digits and _, and no digit first.',
    });
  }

  const stopSpark: Command = async () => {
    if (spark.sessions.some(({ state }) => state === 'busy')) {
      const question = 'Spark is working. Stopping it cancels what it runs.';
      if (!(await vscode.window.showWarningMessage(question, { modal: true }, 'Stop Spark'))) return;
    }
    await spark.ask('jobgraph/stopSpark', {});
  };

  const doctor: Command = async (folder = requireFolder()) => {
    if (!isTrusted()) return;
    const found = spark.start('jobgraph/doctor', folder, { folder: folder.fsPath });
    const items = found.then((findings) =>
      findings.map(({ name, ok, detail }) => ({ label: `$(${ok ? 'pass' : 'error'}) ${name}`, detail })),
    );
    const picked = await vscode.window.showQuickPick(items, {
      title: 'Prerequisites',
      placeHolder: 'Pick one to read all of it',
    });
    if (picked) void vscode.window.showInformationMessage(asPlainText(picked.detail));
  };

  return { selectCluster, addCluster, testCluster, editClusters, setToken, stopSpark, doctor };
}

async function namesInActiveJob(): Promise<string[]> {
  const file = activeFile();
  const text = file?.path.endsWith(JOB_SUFFIX) ? (await vscode.workspace.openTextDocument(file)).getText() : '';
  return placeholderNames(text, 'env');
}
