import * as z from 'zod';
import { pageMessage, type CanvasRequest, type HostMessage } from '../../core/protocol/canvas';

/** What pages may ask of the host. What an answer throws rejects the page's promise with its message. */
export class PageRequests<Page extends { post(message: HostMessage): void }> {
  private readonly answers = new Map<string, (params: unknown, page: Page) => unknown>();

  handle<Params, Result>(
    request: CanvasRequest<Params, Result>,
    answer: (params: Params, page: Page) => Result | PromiseLike<Result>,
  ): void {
    this.answers.set(request.method, (params, page) => {
      const parsed = request.params.safeParse(params);
      if (!parsed.success) throw new Error(`${request.method} was refused: ${z.prettifyError(parsed.error)}`);
      return answer(parsed.data, page);
    });
  }

  async receive(message: unknown, page: Page): Promise<void> {
    const { data } = pageMessage.safeParse(message);
    if (!data) return;
    try {
      const answer = this.answers.get(data.method);
      if (!answer) throw new Error(`A canvas may not ask for ${data.method}.`);
      page.post({ id: data.id, result: await answer(data.params, page) });
    } catch (error) {
      page.post({ id: data.id, error: error instanceof Error ? error.message : String(error) });
    }
  }
}
