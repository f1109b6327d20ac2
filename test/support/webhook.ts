import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { TestContext } from 'vitest';

/** Takes posts on loopback until the test ends. With no status, it never answers. */
export async function startWebhook(
  { onTestFinished }: Pick<TestContext, 'onTestFinished'>,
  status: number | null = 200,
) {
  const posts: { text?: string }[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      posts.push(body as object);
      if (status !== null) response.writeHead(status, { location: '/elsewhere' }).end();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { posts, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/s3cr3t-path` };
}
