import { connect } from 'node:net';
import { hostname } from 'node:os';
import path from 'node:path';
import type { Cluster } from '../../core/clusters/clusters';
import { PlainError } from '../../core/run/failure';
import type { Secrets } from './secrets';

const CONNECT_TIMEOUT_MS = 8_000;
const DEFAULT_PORTS: Record<string, number> = { sc: 15002, spark: 7077 };

interface Address {
  host: string;
  port: number;
}

/** Of `sc://` and `spark://` URLs; the latter may list standby masters. Other URLs have none that we could try. */
function addressesOf(url: string): Address[] {
  const [, scheme = '', list] = /^(sc|spark):\/\/([^/;]+)/.exec(url) ?? [];
  return (list?.split(',') ?? []).map((address) => {
    const [, host = '', port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(address) ?? [];
    return { host, port: Number(port ?? DEFAULT_PORTS[scheme]) };
  });
}

export function addressText(url: string): string {
  return /^\w+:\/\/[^/;]+/.exec(url)?.[0] ?? url;
}

export function isOnThisMachine(url: string): boolean {
  const hosts = addressesOf(url).map(({ host }) => host.toLowerCase());
  const isOurs = (host: string): boolean =>
    /^(localhost|127(\.\d+){3}|::1)$/.test(host) || host === hostname().toLowerCase();
  return url.startsWith('local') || (hosts.length > 0 && hosts.every(isOurs));
}

/** The script's `--base-path`: none where the cluster sees the job's folder, and empty to refuse relative paths. */
export function basePathOf({ profile, folder }: Cluster, secrets: Secrets): string | undefined {
  if (profile.type === 'local') return undefined;
  if (profile.base_path) {
    const base = secrets.expand(profile.base_path);
    return /^([A-Za-z][\w+.-]*:|\/)/.test(base) ? base : path.resolve(folder, base);
  }
  return isOnThisMachine(secrets.expand(profile.type === 'connect' ? profile.url : profile.master)) ? undefined : '';
}

/** Spark's clients try a dead address for minutes, so we knock first. */
export async function requireReachable(cluster: Cluster, url: string, signal?: AbortSignal): Promise<void> {
  try {
    await knockAt(url, signal);
  } catch (error) {
    signal?.throwIfAborted();
    const code = ((error as AggregateError).errors[0] as NodeJS.ErrnoException).code ?? '';
    const causes: Record<string, string> = {
      ECONNREFUSED: 'nothing listens there',
      ENOTFOUND: 'no host has that name',
    };
    const what = `The cluster "${cluster.name}" cannot be reached at ${addressText(url)}`;
    const remedy = 'Check that it is up, its address in jobgraph.json, and your network or VPN.';
    throw new PlainError('cluster', `${what}: ${causes[code] ?? 'it does not answer'}. ${remedy}`);
  }
}

export function isListening(url: string): Promise<boolean> {
  return knockAt(url, undefined).then(
    () => true,
    () => false,
  );
}

async function knockAt(url: string, signal: AbortSignal | undefined): Promise<void> {
  const addresses = addressesOf(url);
  // gRPC goes through a proxy where one is set, so a direct connection would prove nothing.
  const proxied = ['grpc_proxy', 'https_proxy', 'http_proxy'].some((name) => process.env[name]);
  if (addresses.length === 0 || (proxied && url.startsWith('sc:') && !isOnThisMachine(url))) return;
  await Promise.any(addresses.map((address) => knock(address, signal)));
}

function knock({ host, port }: Address, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const socket = connect({ host, port, signal, timeout: CONNECT_TIMEOUT_MS }, () => {
      socket.destroy();
      resolve();
    });
    socket.on('timeout', () => socket.destroy(new Error('timeout'))).on('error', reject);
  });
}
