/** As much of Kubernetes' API, on loopback, as spark-submit and kubectl ask for. It runs no container. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { scratchFolder } from './scratch';

interface Resource {
  kind: string;
  metadata: { name: string };
  spec?: { containers: { name: string; image: string }[] };
  data?: Record<string, string>;
  status?: object;
}

/** What every driver does here. */
export interface Driver {
  phase: 'Running' | 'Succeeded' | 'Failed';
  log: string;
  /** What it prints as it is stopped. */
  lastWords?: string;
}

const PODS = { name: 'pods', singularName: 'pod', namespaced: true, kind: 'Pod', verbs: ['get'] };

const DISCOVERY: Record<string, object> = {
  '/api': { kind: 'APIVersions', versions: ['v1'] },
  '/apis': { kind: 'APIGroupList', groups: [] },
  '/api/v1': { kind: 'APIResourceList', groupVersion: 'v1', resources: [PODS] },
};

export async function startKubernetesApi(token: string, driver: Driver) {
  const folder = scratchFolder();
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=api -addext';
  execFileSync('openssl', [...request.split(' '), 'subjectAltName=IP:127.0.0.1'], { cwd: folder, stdio: 'pipe' });
  /** By path. */
  const resources = new Map<string, Resource>();
  const [calls, refusals, followers]: [string[], string[], ServerResponse[]] = [[], [], []];
  const watchers: ServerResponse[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method, headers } = incoming;
    const { pathname, searchParams } = new URL(incoming.url ?? '', 'https://127.0.0.1');
    const send = (body: object, code = 200) =>
      response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const refuse = (code: number, reason: string) =>
      send({ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message: reason }, code);
    const body = await text(incoming);
    const isAllowed = headers.authorization === `Bearer ${token}`;
    (isAllowed ? calls : refusals).push(`${method} ${pathname}`);
    if (!isAllowed) return refuse(401, 'Unauthorized');
    if (DISCOVERY[pathname]) return send(DISCOVERY[pathname]);
    // Spark's client then watches over plain HTTP.
    if (headers.upgrade) return send({});
    if (searchParams.has('watch')) return watchers.push(response) && response.flushHeaders();
    if (pathname.endsWith('/log')) {
      response.write(`${driver.log}\n`);
      return searchParams.has('follow') ? followers.push(response) : response.end();
    }
    if (body && method !== 'DELETE') {
      const given = JSON.parse(body) as Resource;
      const metadata = { ...given.metadata, namespace: pathname.split('/')[4], uid: 'uid', resourceVersion: '1' };
      const status = given.kind === 'Pod' ? { phase: driver.phase, containerStatuses: [] } : undefined;
      const stored = { ...given, metadata, status };
      resources.set(method === 'POST' ? `${pathname}/${metadata.name}` : pathname, stored);
      return send(stored, 201);
    }
    const found = resources.get(pathname);
    if (!found) return refuse(404, 'NotFound');
    if (method !== 'DELETE') return send(found);
    resources.delete(pathname);
    for (const follower of followers) follower.end(`${driver.lastWords ?? ''}\n`);
    for (const watcher of watchers) watcher.write(`${JSON.stringify({ type: 'DELETED', object: found })}\n`);
    return send(found);
  }

  const [key, cert] = ['key.pem', 'ca.pem'].map((name) => readFileSync(`${folder}/${name}`));
  const server = createServer({ key, cert }, (incoming, response) => void answer(incoming, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    certificate: `${folder}/ca.pem`,
    resources,
    calls,
    refusals,
    stop: (): void => server.close().closeAllConnections(),
  };
}
