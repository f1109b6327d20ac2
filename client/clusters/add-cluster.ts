import * as vscode from 'vscode';
import { clusterProfile, CONFIG_FILE, type ClusterProfile } from '../../core/clusters/config';
import { JsonDraft } from '../../core/edit/json-draft';
import { applyValueIntent } from '../../core/edit/value-edits';
import { parseJson } from '../../core/syntax/json-document';
import { withoutUndefined, type JsonObject } from '../../core/syntax/json';
import type { ClusterList } from '../../core/protocol/run';
import { applyEdits } from '../canvas/edit-queue';
import { createFile } from '../files/new-job';
import { projectOf } from '../workbench/active-files';

export interface NewCluster {
  name: string;
  profile: ClusterProfile;
  /** The value for the profile's `${env:…}`. */
  token?: { name: string; value: string };
}

const KINDS = [
  {
    label: 'Spark Connect',
    detail: 'A server at sc://HOST:PORT. Runs and previews share one warm session.',
    ask: askConnect,
  },
  { label: 'Databricks', detail: 'A cluster in a Databricks workspace, through Spark Connect.', ask: askDatabricks },
  { label: 'spark-submit', detail: 'A standalone, YARN or Kubernetes cluster.', ask: askSubmit },
];

/** Throws a `CancellationError` where the user gives up. */
export async function askForCluster(clusters: ClusterList): Promise<NewCluster> {
  const kind = await vscode.window.showQuickPick(KINDS, { title: 'Add Cluster', placeHolder: 'How is it reached?' });
  if (!kind) throw new vscode.CancellationError();
  const name = await ask('A name for the cluster', 'dev', (name) => {
    if (!/^[A-Za-z][\w-]*$/.test(name)) return 'Start with a letter, and go on with letters, digits, - and _.';
    return clusters.all.some((cluster) => cluster.name === name) ? 'A cluster has this name already.' : undefined;
  });
  const values = await kind.ask();
  const basePath = await ask(
    "Where the jobs' relative paths start. Leave it empty for a cluster on this machine",
    's3a://lake/',
  );
  const value = values.type === 'connect' ? await askToken('Its token, if it needs one') : '';
  const token = value ? { name: tokenName(name, clusters), value } : undefined;
  const extras = withoutUndefined({ token: token && `\${env:${token.name}}`, base_path: basePath || undefined });
  return { name, profile: clusterProfile.parse({ ...values, ...extras }), token };
}

/** One that no other cluster uses, since storing it would replace theirs. */
function tokenName(cluster: string, { all }: ClusterList): string {
  const taken = new Set(all.flatMap(({ secretNames }) => secretNames));
  const stem = `SPARK_${cluster.toUpperCase().replaceAll('-', '_')}_TOKEN`;
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  return name;
}

async function askConnect(): Promise<JsonObject> {
  const profile = (url: string): JsonObject => ({ type: 'connect', url });
  return profile(await ask('Its URL', 'sc://spark.example.com:15002', (url) => whyRefused(profile(url))));
}

async function askDatabricks(): Promise<JsonObject> {
  const hostOf = (text: string): string | undefined =>
    /^(?:https:\/\/)?([\w-]+(?:\.[\w-]+)+)(?:[/?#]|$)/.exec(text)?.[1];
  const workspace = await ask("The workspace's address", 'https://NAME.cloud.databricks.com', (text) =>
    hostOf(text) ? undefined : 'Paste the address from your browser.',
  );
  const id = await ask("The cluster's id", '0123-456789-abcdefgh', (id) =>
    /^[\w-]+$/.test(id) ? undefined : "It is in the address of the cluster's page, after /clusters/.",
  );
  return { type: 'connect', url: `sc://${hostOf(workspace)}:443/;use_ssl=true;x-databricks-cluster-id=${id}` };
}

async function askSubmit(): Promise<JsonObject> {
  const profile = (master: string): JsonObject => ({ type: 'submit', master });
  return profile(
    await ask('Its master', 'spark://HOST:7077, yarn or k8s://https://HOST:443', (text) => whyRefused(profile(text))),
  );
}

function whyRefused(profile: JsonObject): string | undefined {
  return clusterProfile.safeParse(profile).error?.issues[0]?.message;
}

async function ask(
  prompt: string,
  placeHolder: string,
  validate?: (text: string) => string | undefined,
): Promise<string> {
  const validateInput = (text: string): string | undefined => validate?.(text.trim());
  const answer = await vscode.window.showInputBox({
    title: 'Add Cluster',
    prompt,
    placeHolder,
    ignoreFocusOut: true,
    validateInput,
  });
  if (answer === undefined) throw new vscode.CancellationError();
  return answer.trim();
}

export async function askToken(what: string): Promise<string> {
  const prompt = `${what}. It goes into VS Code's secret storage, and into no file.`;
  const answer = await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true });
  if (answer === undefined) throw new vscode.CancellationError();
  return answer.trim();
}

/** The `jobgraph.json` that applies to a folder. Where there is none, one is made at the top of its project. */
export async function configDocument(folder: vscode.Uri, { file }: ClusterList): Promise<vscode.TextDocument> {
  const uri = file ? vscode.Uri.file(file) : vscode.Uri.joinPath(projectOf(folder), CONFIG_FILE);
  if (!file) await createFile(uri, '{\n  "clusters": {}\n}\n');
  return vscode.workspace.openTextDocument(uri);
}

/** Comments and the other clusters keep their exact text. */
export async function writeCluster(config: vscode.TextDocument, { name, profile }: NewCluster): Promise<void> {
  const draft = new JsonDraft(parseJson(config.getText()), {});
  applyValueIntent(draft, [], { kind: 'set', path: ['clusters', name], value: profile });
  if (!(await applyEdits(config, draft.edits())) || !(await config.save())) {
    throw new Error(`${config.uri.fsPath} could not be changed. Make it writable, and add the cluster again.`);
  }
}
