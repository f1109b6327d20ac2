import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { explainLostSpark } from '../../core/clusters/explain';
import { connectorsOf, mergeNeeds, newCatalogs, satisfies } from '../../core/clusters/start-configs';
import { PlainError } from '../../core/run/failure';
import type { SessionInfo } from '../../core/run/sessions';
import { addressText, isListening, requireReachable } from '../config/addresses';
import { cancelDeadline } from '../execution/cancel-deadline';
import type { Execution, ExecutionEnd } from '../execution/execution';
import { sparkJavaOptions } from '../setup/class-archive';
import { withJars } from '../setup/jars';
import { findJava } from '../setup/prerequisites';
import { eitherSignal, notifyPhase, unlessAborted } from '../system/observer';
import { startWithMatchingClient } from './connect-client';
import type { Host } from './host';
import { libraryArchives, missingLibraries } from '../setup/python-libraries';
import { planSession, type LocalStart, type SessionPlan } from './session-plan';
import { startSession, type LiveSession } from './start-session';

const PING_MS = 20_000;
const LIVENESS_MS = 10_000;
/** How long a start, or an install, goes on with nobody waiting for it. */
const UNWANTED_START_MS = 2_000;

/** A warm Spark for one cluster. It starts on first use, runs one script at a time, and restarts when it must. */
export class Session {
  private live: LiveSession | undefined;
  private state: SessionInfo['state'] | undefined;
  private turns: Promise<void> = Promise.resolve();
  private waiting = 0;
  private preparing = false;
  private wasCancelled = false;
  private idleTimer: NodeJS.Timeout | undefined;
  private livenessTimer: NodeJS.Timeout | undefined;
  private stopping = new AbortController();

  constructor(
    private readonly cluster: string,
    private readonly local: LocalStart,
    private readonly onChange: () => void,
  ) {}

  get info(): SessionInfo | undefined {
    const { sparkVersion = null, sparkUi = null, host } = this.live ?? {};
    return this.state && { cluster: this.cluster, state: this.state, sparkVersion, sparkUi, pid: host?.pid ?? null };
  }

  async execute(request: Execution): Promise<ExecutionEnd> {
    const stopping = this.stopping.signal;
    const signal = eitherSignal(stopping, request.observer.signal);
    const message = this.preparing ? 'Waiting for Spark to start' : `Waiting for other work on ${this.cluster}`;
    if (this.waiting++ > 0 || this.preparing) notifyPhase(request.observer, 'waiting', message);
    clearTimeout(this.idleTimer);
    const earlier = this.turns;
    // A start outlasts the request that began it, since a newer preview often takes an older one's place.
    const starter: Execution = {
      ...request,
      onLine: (line) => signal.aborted || request.onLine(line),
      observer: { signal: stopping, onUpdate: (update) => signal.aborted || request.observer.onUpdate?.(update) },
    };
    const ready = unlessAborted(earlier, signal).then(() => {
      this.preparing = true;
      return this.ready(starter).finally(() => (this.preparing = false));
    });
    const turn = unlessAborted(ready, signal).then((live) =>
      this.run(live, { ...request, observer: { ...request.observer, signal } }),
    );
    this.turns = Promise.allSettled([earlier, ready, turn]).then(() => this.endIfStuck());
    try {
      return await turn;
    } finally {
      if (--this.waiting === 0) this.rest(request.settings.idleMinutes);
    }
  }

  /** Cancels what is running or waiting, and ends Spark. The next script starts it again. */
  async stop(): Promise<void> {
    clearTimeout(this.idleTimer);
    this.stopping.abort();
    this.stopping = new AbortController();
    this.turns = this.turns.then(() => this.retire());
    await this.turns;
  }

  private rest(idleMinutes: number): void {
    if (this.preparing) {
      const giveUp = (): void => void (this.preparing ? this.stop() : this.rest(idleMinutes));
      this.idleTimer = setTimeout(giveUp, UNWANTED_START_MS).unref();
      return;
    }
    this.enter(this.live && 'idle');
    if (this.live && idleMinutes > 0) this.idleTimer = setTimeout(() => void this.stop(), idleMinutes * 60_000).unref();
  }

  private enter(state: SessionInfo['state'] | undefined): void {
    if (state === this.state) return;
    this.state = state;
    clearInterval(this.livenessTimer);
    if (state === 'idle') this.livenessTimer = setInterval(() => this.checkLiveness(), LIVENESS_MS).unref();
    this.onChange();
  }

  private async retire(): Promise<void> {
    const { host } = this.live ?? {};
    this.live = undefined;
    await host?.stop();
    this.enter(undefined);
  }

  /** A Spark that has gone while idle must not pass for warm. */
  private checkLiveness(): void {
    const { live } = this;
    if (!live || this.waiting > 0) return;
    const { url } = live.plan;
    // A request to a server would keep it from shutting down when idle, so we only knock.
    const alive = url ? isListening(url) : this.turns.then(() => answers(live.host, 'ping'));
    const retireIfGone = async (): Promise<void> => {
      if (!(await alive) && this.live === live) await this.retire();
    };
    this.turns = this.turns.then(retireIfGone);
  }

  /** Some tasks ignore a cancellation. They would hold the cores for as long as Spark lives. */
  private async endIfStuck(): Promise<void> {
    const host = this.wasCancelled ? this.live?.host : undefined;
    this.wasCancelled = false;
    if (!host || (await answers(host, 'drain'))) return;
    host.kill();
    await this.retire();
  }

  private async ready(execution: Execution): Promise<LiveSession> {
    const plan = await planSession(execution, this.local);
    const before = this.live;
    if (before?.plan.identity === plan.identity) {
      const known = before.plan.catalogs;
      const agrees = Object.entries(plan.catalogs).every(([name, values]) => (known[name] ?? values) === values);
      const fits = agrees && satisfies(before.plan.needs, plan.needs);
      if (fits && (await answers(before.host, 'ping'))) {
        Object.assign(known, plan.catalogs);
        return before;
      }
      if (fits) await this.retire();
      else plan.needs = mergeNeeds(connectorsOf(before.plan.needs), plan.needs);
    }
    // What can be refused is refused before a good session is given up for it.
    const { cluster, settings, observer } = execution;
    await (plan.url ? requireReachable(cluster, plan.url, observer.signal) : findJava(settings));
    const configs = plan.url ? plan.needs.configs : await withJars(plan.needs, settings, plan.python, observer);
    const start = { settings, python: plan.python, jars: configs['spark.jars'] };
    const javaOptions = plan.url ? '' : await sparkJavaOptions(start, observer);
    await this.retire();
    this.enter('starting');
    const message = plan.url ? `Connecting to ${this.cluster}` : before ? 'Restarting Spark' : 'Starting Spark';
    notifyPhase(observer, 'starting', message);
    const begin = (each: SessionPlan): Promise<LiveSession> => startSession(each, configs, javaOptions, execution);
    const live = (this.live = await startWithMatchingClient(plan, execution, begin));
    void live.host.gone.then(() => {
      if (this.live !== live) return;
      this.live = undefined;
      if (this.waiting === 0) this.enter(undefined);
    });
    return live;
  }

  private async run({ host, plan }: LiveSession, execution: Execution): Promise<ExecutionEnd> {
    const { script, secrets, observer } = execution;
    const missing = await missingLibraries(plan.python, script.pythonLibraries ?? []);
    const libraries = await libraryArchives(execution.settings, [plan.python], missing, observer);
    const paramsFile = path.join(host.folder, 'params.json');
    await writeFile(paramsFile, JSON.stringify(execution.params));
    observer.signal?.throwIfAborted();
    this.enter('busy');
    notifyPhase(observer, 'running', `Running on ${this.cluster}`);
    const catalogs = plan.url ? {} : newCatalogs(plan.needs, { packages: [], configs: script.startConfigs });
    plan.needs = mergeNeeds(plan.needs, { configs: catalogs });

    const errors: string[] = [];
    const asked = host.ask(
      {
        type: 'run',
        text: script.text,
        folder: execution.folder,
        args: [...execution.args, '--params', paramsFile],
        environment: secrets.environment(script.environment),
        libraries,
        configs: secrets.expandValues(catalogs),
      },
      (line) => {
        if (line.includes('OutOfMemoryError')) errors[0] = line;
        deadline.notice(line);
        execution.onLine(line);
      },
    );
    const deadline = cancelDeadline(
      observer,
      () => host.notify({ type: 'cancel' }),
      () => host.kill(),
    );
    const reply = await asked.finally(deadline.clear);
    await rm(paramsFile, { force: true });
    const crash = reply?.type === 'done' && reply.crash ? new PlainError('job', reply.crash) : undefined;
    const alive = reply?.type === 'done' && reply.alive;
    if (!alive) {
      host.kill();
      await this.retire();
    }
    this.wasCancelled = observer.signal?.aborted ?? false;
    if (this.wasCancelled) return { cancelled: true };
    return alive ? { crash } : { lost: explainLostSpark(errors, plan.url && addressText(plan.url)) };
  }
}

async function answers(host: Host, type: 'ping' | 'drain'): Promise<boolean> {
  const timer = setTimeout(() => host.kill(), PING_MS);
  const reply = await host.ask({ type });
  clearTimeout(timer);
  return reply?.type === 'done' && reply.alive;
}
