import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { SUBMISSION_AUTH, SUBMISSION_TOKEN } from '../../core/clusters/submit-problems';
import { confArguments } from '../config/spark-submit';
import { runTool, type ClusterManager, type ToolOutput } from './cluster-manager';
import { TOKEN_VARIABLE } from './route-configs';

const USER = 'jobgraph-submission';
const CREDENTIAL_VERSION = 'client.authentication.k8s.io/v1';

// kubectl takes a token from its command line, from a file, or from a program such as this.
const PRINT_CREDENTIAL = `import json, os
print(json.dumps({"apiVersion": "${CREDENTIAL_VERSION}", "kind": "ExecCredential", "status": {"token": os.environ["${TOKEN_VARIABLE}"]}}))`;

const CONNECTION =
  /^spark\.kubernetes\.(context|trust\.certificates|appKillPodDeletionGracePeriod|authenticate\.submission\.\w+File)$/;

export interface KubernetesAccess {
  master: string;
  /** All of spark-submit's, with its defaults. */
  configs: Record<string, string>;
  env: NodeJS.ProcessEnv;
  kubectl: string;
  sparkSubmit: string[];
  python: string[];
}

/** Reaches the cluster as spark-submit did: the same server, context, certificates and token. */
export class Kubernetes implements ClusterManager {
  private lastLog: Promise<ToolOutput> | undefined;

  constructor(private readonly access: KubernetesAccess) {}

  /** A pod's log goes with it, so it is followed to its end meanwhile. */
  async kill(id: string): Promise<ToolOutput> {
    const { sparkSubmit, master, configs, env } = this.access;
    const following = new AbortController();
    this.lastLog = this.kubectl([...this.logArguments(id), '--follow'], following.signal);
    const options = confArguments(Object.fromEntries(Object.entries(configs).filter(([key]) => CONNECTION.test(key))));
    const output = await runTool([...sparkSubmit, '--kill', id, '--master', master, ...options], { env });
    if (output.problem) following.abort();
    return output;
  }

  driverLog(id: string): Promise<ToolOutput> {
    return this.lastLog ?? this.kubectl(this.logArguments(id));
  }

  logCommand(id: string): string {
    return ['kubectl', ...this.logArguments(id)].join(' ');
  }

  private logArguments(id: string): string[] {
    const [namespace, pod = ''] = id.split(':');
    const context = this.access.configs['spark.kubernetes.context'];
    // With a pod template, the driver need not be the first container.
    return ['logs', pod, '--all-containers', `--namespace=${namespace}`, ...(context ? [`--context=${context}`] : [])];
  }

  private async kubectl(args: string[], signal?: AbortSignal): Promise<ToolOutput> {
    const { kubectl, master, configs } = this.access;
    const token = this.access.env[TOKEN_VARIABLE] ?? configs[SUBMISSION_TOKEN];
    const user = this.user(token !== undefined);
    const authority = configs[`${SUBMISSION_AUTH}.caCertFile`];
    const trustsAny = configs['spark.kubernetes.trust.certificates']?.toLowerCase() === 'true';
    const connection = [
      `--server=${master.replace(/^k8s:\/\/(?=https?:)/, '').replace(/^k8s:/, 'https:')}`,
      ...(trustsAny ? ['--insecure-skip-tls-verify'] : authority ? [`--certificate-authority=${authority}`] : []),
      ...(Object.values(user).some(Boolean) ? [`--user=${USER}`] : []),
    ];
    const folder = await mkdtemp(path.join(tmpdir(), 'jobgraph-kubectl-'));
    try {
      const ours = path.join(folder, 'config');
      await writeFile(ours, JSON.stringify({ apiVersion: 'v1', kind: 'Config', users: [{ name: USER, user }] }));
      const usual = this.access.env.KUBECONFIG || path.join(homedir(), '.kube', 'config');
      const env = { ...this.access.env, [TOKEN_VARIABLE]: token, KUBECONFIG: [usual, ours].join(path.delimiter) };
      return await runTool([kubectl, ...args, ...connection], { env, signal });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** A kubeconfig's entry for the profile's credentials, which says only where they are. */
  private user(hasToken: boolean): Record<string, unknown> {
    const { configs, python } = this.access;
    const [command, ...args] = [...python, '-c', PRINT_CREDENTIAL];
    const tokenFile = configs[`${SUBMISSION_TOKEN}File`];
    return {
      exec:
        hasToken && !tokenFile
          ? { apiVersion: CREDENTIAL_VERSION, command, args, interactiveMode: 'Never' }
          : undefined,
      tokenFile,
      'client-key': configs[`${SUBMISSION_AUTH}.clientKeyFile`],
      'client-certificate': configs[`${SUBMISSION_AUTH}.clientCertFile`],
    };
  }
}
