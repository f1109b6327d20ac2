import type { z } from 'zod';
import { keyTreeAt, lineAt, parseJson, treeAt } from '../syntax/json-document';
import { PlainError } from '../run/failure';
import { projectConfig, type ClusterProfile } from './config';

export interface Cluster {
  name: string;
  profile: ClusterProfile;
  /** The folder of its `jobgraph.json`, where its commands run. */
  folder: string;
}

export interface Clusters {
  defaultName: string;
  /** `local` is always among them. */
  all: Cluster[];
}

/** Reads the text of a `jobgraph.json`. An empty text gives the one cluster `local`. */
export function parseClusters(text: string, file: string, folder: string): Clusters {
  const { value, tree, syntaxErrors } = parseJson(text);
  const refusal = (offset: number, message: string): PlainError =>
    new PlainError('config', `${file}, line ${lineAt(text, offset)}: ${message}`);
  if (syntaxErrors[0]) throw refusal(syntaxErrors[0].offset, syntaxErrors[0].message);

  const parsed = projectConfig.safeParse(value ?? {}, { error: explain });
  if (!parsed.success) {
    // A misspelt key also leaves a required one missing, and is the better lead.
    const issue = parsed.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? parsed.error.issues[0];
    const keys = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
    const path = keys.filter((key) => typeof key !== 'symbol');
    const place = keyTreeAt(tree, path) ?? treeAt(tree, path.slice(0, -1));
    throw refusal(place?.offset ?? 0, `${path.join('.') || 'The file'}: ${issue?.message}`);
  }

  const profiles: Record<string, ClusterProfile> = { local: { type: 'local' }, ...parsed.data.clusters };
  const all = Object.entries(profiles).map(([name, profile]) => ({ name, profile, folder }));
  const defaultName = parsed.data.default_cluster ?? 'local';
  if (!Object.hasOwn(profiles, defaultName)) {
    throw refusal(treeAt(tree, ['default_cluster'])?.offset ?? 0, noSuchCluster(defaultName, all));
  }
  return { defaultName, all };
}

export function pickCluster({ all, defaultName }: Clusters, name = defaultName): Cluster {
  const cluster = all.find((candidate) => candidate.name === name);
  if (!cluster) throw new PlainError('config', noSuchCluster(name, all));
  return cluster;
}

function noSuchCluster(name: string, all: Cluster[]): string {
  const names = all.map((cluster) => cluster.name).join(', ');
  return `There is no cluster named "${name}". Choose one of ${names}, or add it to jobgraph.json.`;
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') return 'This key is not known here. Correct or remove it.';
  if (issue.code !== 'invalid_type') return undefined;
  const expected: Record<string, string> = { string: 'text', array: 'a list', number: 'a number' };
  return issue.input === undefined
    ? 'This is required. Add it.'
    : `Make this ${expected[issue.expected] ?? 'an object'}.`;
}
