import { editsFor } from '../edit/edits';
import { applyTextEdits } from '../edit/pieces';
import { printJob } from '../syntax/print-json';
import { parseJob } from '../model/job';
import { isObject, type JsonObject } from '../syntax/json';
import type { Problem } from '../diagnostics/framework/problem';
import type { Answer, Message, Progress, Proposal, Question } from '../protocol/assistant';
import type { Draft, DraftLint } from '../protocol/language';
import { applyChange, intentsBetween, logicOf } from './change';
import { columnsSection, instructions, jobSection, problemLines } from './prompt';
import { filesNamedIn } from './readable-files';
import { BadReply, parseBlock, splitReply } from './reply';
import { SecretRedactor } from '../redaction/secret-redactor';

export const MAX_REPAIRS = 2;
const MAX_REPLY_LENGTH = 400_000;
const MAX_HISTORY = 12;
const MAX_FILES_DESCRIBED = 8;
/** JSON and SQL take more tokens than prose does. */
const CHARACTERS_PER_TOKEN = 3;
const PROGRESS_EVERY = 40;

/** The world outside one exchange. To cancel it, have `send` or `lint` throw. */
export interface ConversationContext {
  text: string;
  /** What an empty file's job is called. */
  name: string;
  maxInputTokens: number;
  send(messages: readonly Message[]): AsyncIterable<string>;
  lint(draft: Draft): Promise<DraftLint>;
  onProgress(progress: Progress): void;
}

interface Attempt {
  /** The job as the model sees it. */
  shown: JsonObject;
  lint: DraftLint;
  proposal: Proposal;
}

/** Puts a question to the model, lints the change that it proposes, and sends that back while it has faults. */
export async function converse(question: Question, around: ConversationContext): Promise<Answer> {
  const { value = {}, syntaxErrors, tooNew } = parseJob(around.text);
  if (syntaxErrors.length > 0 || tooNew || !isObject(value))
    throw new Error('The file cannot be read as a job. Fix its text first.');
  return new Exchange(question, around, value).answer();
}

class Exchange {
  private readonly secrets: SecretRedactor;
  private readonly files: { path: string; format: string }[];

  constructor(
    private readonly question: Question,
    private readonly around: ConversationContext,
    private readonly original: JsonObject,
  ) {
    this.secrets = new SecretRedactor(original);
    const requests = [
      ...question.history.filter(({ role }) => role === 'user').map(({ text }) => text),
      question.request,
    ];
    this.files = filesNamedIn(requests.join('\n')).slice(-MAX_FILES_DESCRIBED);
  }

  async answer(): Promise<Answer> {
    const { task, pending } = this.question;
    const saved = await this.attemptOf([]);
    const start = pending.length > 0 ? await this.attemptOf(pending) : saved;
    const tolerated = new Set(task === 'fix' ? [] : saved.proposal.problems.map(identityOf));
    const faultsOf = ({ proposal }: Attempt): Problem[] =>
      proposal.problems.filter((problem) => !tolerated.has(identityOf(problem)));
    const messages = await this.opening(start);
    let [latest, best, text]: [Attempt, Attempt | undefined, string] = [start, undefined, ''];
    let failure: string | undefined;

    for (let repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
      const reply = await this.listen(
        messages,
        repairs === 0 ? 'Writing…' : `Repairing its proposal (${repairs} of ${MAX_REPAIRS})…`,
        text,
      );
      const { prose, block } = splitReply(reply);
      if (task === 'explain') return { text: prose };
      // A repair's words are about the repair, unless they are all that it gives.
      if (repairs === 0 || block === undefined) text = [text, prose].filter(Boolean).join('\n\n');
      if (block === undefined) break;
      let feedback: string;
      try {
        this.around.onProgress({ text, status: 'Checking its proposal…' });
        latest = await this.attemptOf([...latest.proposal.changes, block]);
        const faults = faultsOf(latest);
        if (!best || weightOf(faults) <= weightOf(faultsOf(best))) best = latest;
        if (faults.length === 0) break;
        feedback = this.repairRequest(latest, faults);
      } catch (error) {
        if (!(error instanceof BadReply)) throw error;
        failure = error.message;
        feedback = `Your block could not be used, and was not applied. ${error.message} Send it again.`;
      }
      messages.push({ role: 'assistant', text: reply }, { role: 'user', text: feedback });
      if (!this.fits(messages)) break;
    }

    if (best?.proposal.intents.length) return { text, proposal: best.proposal };
    if (best) return { text, failure: 'The model’s proposal changes nothing.' };
    if (failure) return { text, failure: `The model gave no usable change. ${failure}` };
    return text === '' ? { text, failure: 'The model gave an empty reply.' } : { text };
  }

  /** The job after some of the model's blocks, linted as the very text that accepting would leave. */
  private async attemptOf(changes: string[]): Promise<Attempt> {
    const { text, name } = this.around;
    const shown = changes.map(parseBlock).reduce(applyChange, this.secrets.shown);
    const intents = intentsBetween(
      this.original,
      this.secrets.restore(shown, (message) => new BadReply(message)),
    );
    const edits = editsFor(text, intents, name);
    if (!edits.ok) throw new BadReply(this.secrets.scrub(edits.reason));
    const lint = await this.lint(applyTextEdits(text, edits.edits));
    const problems = lint.problems.filter(({ severity }) => severity !== 'info');
    return { shown, lint, proposal: { intents, base: logicOf(text), changes, problems } };
  }

  private lint(text: string): Promise<DraftLint> {
    return this.around.lint({ text, own: this.around.text, named: this.files.map(({ path }) => path) });
  }

  private async opening({ shown, lint, proposal }: Attempt): Promise<Message[]> {
    const { request, selection, history } = this.question;
    const sources = this.files.map((file) => ({ id: file.path, type: 'source', ...file }));
    const job = jobSection(shown);
    const facts = [
      columnsSection('The columns that leave each node', lint),
      sources.length > 0
        ? columnsSection('The columns of the files named', await this.lint(printJob({ nodes: sources })))
        : '',
      proposal.problems.length > 0 && shown.nodes ? `# Its problems\n\n${problemLines(proposal.problems)}` : '',
      proposal.changes.length > 0 ? 'The job above includes your last proposal, which the user has yet to accept.' : '',
      selection.length > 0 ? `The user has selected: ${selection.join(', ')}.` : '',
      `# The request\n\n${request}`,
    ];
    const first: Message = { role: 'user', text: instructions(job + request) };
    const last: Message = { role: 'user', text: `${job}\n\n${this.secrets.scrub(facts.filter(Boolean).join('\n\n'))}` };
    const earlier = history.slice(-MAX_HISTORY).map(({ role, text }) => ({ role, text: this.secrets.scrub(text) }));
    while (earlier.length > 0 && !this.fits([first, ...earlier, last])) earlier.splice(0, 2);
    if (!this.fits([first, last]))
      throw new Error('This job is too large for this model. Choose a model that takes more input.');
    return [first, ...earlier, last];
  }

  private repairRequest({ lint }: Attempt, faults: Problem[]): string {
    const parts = [
      `With your change applied, the job has these problems:\n\n${problemLines(faults)}`,
      columnsSection('The columns that leave each node', lint),
      'Send one more json block, which is applied on top of your change. If a problem is meant, or only the user can settle it, say so and send no block.',
    ];
    return this.secrets.scrub(parts.filter(Boolean).join('\n\n'));
  }

  private fits(messages: readonly Message[]): boolean {
    return (
      messages.reduce((sum, { text }) => sum + text.length, 0) <= this.around.maxInputTokens * CHARACTERS_PER_TOKEN
    );
  }

  /** During a repair, the words of the first reply stay on show. */
  private async listen(messages: readonly Message[], status: string, shown: string): Promise<string> {
    let reply = '';
    let reported = 0;
    this.around.onProgress({ text: shown, status });
    for await (const part of this.around.send(messages)) {
      reply += part;
      if (reply.length > MAX_REPLY_LENGTH)
        throw new Error('The model’s reply does not end. Try again, or choose another model.');
      // The gaps grow with the reply, so that splitting it again and again stays cheap.
      if (shown !== '' || (reported > 0 && reply.length < reported * 1.02 + PROGRESS_EVERY)) continue;
      reported = reply.length;
      this.around.onProgress({ text: splitReply(reply).prose, status });
    }
    return reply;
  }
}

const identityOf = ({ code, node, path, message }: Problem): string => JSON.stringify([code, node, path, message]);

/** One error outweighs any number of warnings. */
const weightOf = (faults: readonly Problem[]): number =>
  faults.reduce((sum, { severity }) => sum + (severity === 'error' ? 10_000 : 1), 0);
