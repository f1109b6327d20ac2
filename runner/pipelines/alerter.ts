import path from 'node:path';
import { failureLines, latenessOf, volumeLines } from '../../core/pipeline/alerts/findings';
import { alertBody, alertLines } from '../../core/pipeline/alerts/message';
import { isWebAddress, type Alerts } from '../../core/pipeline/model/alerts';
import { parsePipeline, PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import { failureOf } from '../../core/run/failure';
import type { AlertKind, AlertRecord, RunRecord } from '../../core/run/record';
import { Secrets } from '../config/secrets';
import { runsOf, writeRecord } from '../history/history';
import { readDocumentText } from '../system/read-text';
import type { PipelineRequest } from './plan-run';

const ANSWER_SECONDS = 10;
/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Watches one run of a pipeline, and posts its alerts. Nothing here rejects, or changes how the run went. */
export class Alerter {
  private readonly posts: Promise<AlertRecord>[] = [];
  private lateTimer: NodeJS.Timeout | undefined;
  private runId: string | undefined;

  /** It reads the file by itself, so that a run that lint refuses is told of too. */
  static async watching(file: string, request: PipelineRequest): Promise<Alerter | undefined> {
    if (!request.alerts) return undefined;
    const { name, alerts, schedule } = parsePipeline(
      request.text ?? (await readDocumentText(file).catch(() => '')),
    ).pipeline;
    if (!alerts) return undefined;
    const history = await runsOf(file).catch(() => []);
    const alerter = new Alerter(name || path.basename(file, PIPELINE_SUFFIX), alerts, request, history);
    const isUsual = !request.retry && !request.period && !request.layer;
    const lateness =
      isUsual && alerts.on.includes('late') && latenessOf(request.dueAt ?? new Date(), schedule, history);
    if (!lateness) return alerter;
    const wait = lateness.deadline - Date.now();
    const tell = (): void => alerter.post(['late'], [lateness.lineAt(Date.now())]);
    if (wait <= 0) tell();
    else alerter.lateTimer = setTimeout(tell, Math.min(wait, LONGEST_TIMER_MS));
    return alerter;
  }

  private constructor(
    private readonly name: string,
    private readonly alerts: Alerts,
    private readonly request: PipelineRequest,
    private readonly history: readonly RunRecord[],
  ) {}

  began({ id }: RunRecord): void {
    this.runId = id;
  }

  /** Gives the finished record with its alerts, and stores those where the record is stored. */
  async ended(record: RunRecord, isStored: boolean): Promise<RunRecord> {
    clearTimeout(this.lateTimer);
    this.runId = isStored ? record.id : undefined;
    // Whoever typed a retry that is refused is there to see that.
    const failures = isStored || this.request.dueAt ? failureLines(record) : [];
    const found: [AlertKind, string[]][] = [
      ['failed', failures],
      ['volume', volumeLines(record, this.history)],
    ];
    const wanted = found.filter(([kind, lines]) => lines.length > 0 && this.alerts.on.includes(kind));
    this.post(
      wanted.map(([kind]) => kind),
      wanted.flatMap(([, lines]) => lines),
    );
    if (this.posts.length === 0) return record;
    const alerted = { ...record, alerts: await Promise.all(this.posts) };
    if (isStored) await writeRecord(alerted).catch(() => undefined);
    return alerted;
  }

  private post(kinds: AlertKind[], findings: string[]): void {
    if (!kinds[0]) return;
    const lines = alertLines(this.name, kinds[0], findings, this.runId);
    const delivery = deliver(lines, this.alerts, new Secrets(this.request.secrets));
    this.posts.push(delivery.then((fault) => ({ kinds, text: lines.join('\n'), fault })));
  }
}

/** Gives the fault, if any, in words that hold no part of the address. */
async function deliver(lines: string[], { webhook, format }: Alerts, secrets: Secrets): Promise<string | null> {
  let address: string;
  try {
    address = secrets.expand(webhook).trim();
  } catch (error) {
    return failureOf(error).message;
  }
  if (!isWebAddress(address)) return 'The webhook is not a web address. It must start with https://.';
  const url = new URL(address);
  if (url.username || url.password) return 'The webhook has a user name or a password in it. Use one without.';
  try {
    const { ok, status, body } = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(alertBody(lines, url, format)),
      // A redirect would turn the post into a GET, which seems to succeed.
      redirect: 'manual',
      signal: AbortSignal.timeout(ANSWER_SECONDS * 1000),
    });
    await body?.cancel();
    return ok ? null : `The webhook answered with status ${status}. Check its address and its "format".`;
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    if (name === 'TimeoutError') return `The webhook did not answer within ${ANSWER_SECONDS} s.`;
    return `The webhook could not be reached (${cause?.code ?? name}). Check its address and the network.`;
  }
}
