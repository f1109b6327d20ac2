import * as vscode from 'vscode';
import { parseJob } from '../../core/model/job';
import { fileStem } from '../../core/protocol/canvas';
import {
  enteredFor,
  PARAM_EXAMPLES,
  paramFields,
  valuesToSend,
  whyRefused,
  type ParamField,
} from '../../core/params/param-fields';
import type { SecretParams } from '../../core/protocol/run';
import type { ParamValues } from '../../core/run/record';
import { HIDDEN, secretAmong } from '../../core/params/secret-params';
import { asPlainText } from '../../core/run/wording';
import type { Spark } from '../spark/spark';

type Entered = Record<string, string>;

const NONE: Entered = {};

export interface PromptOptions {
  clusterParams: ParamValues | undefined;
  /** Only the parameters that feed this node matter. */
  node?: string;
  /** Asks for those that have a value too. */
  all?: boolean;
}

export interface RunParams {
  texts: Entered;
  /** The same with the secrets hidden. */
  shown: Entered;
}

/** The values last entered for each job's parameters. Secret ones last only as long as the window. */
export class Parameters {
  private readonly latest = new Map<string, Entered>();
  private readonly secrets = new Map<string, SecretParams>();
  private readonly answered = new vscode.EventEmitter<void>();

  /** Fires when a prompt has changed a value. The Run panel knows of its own changes. */
  readonly onDidAnswer = this.answered.event;

  constructor(
    private readonly state: vscode.Memento,
    private readonly spark: Spark,
  ) {}

  /** The server tells, since a secret may be filled in another file. Only a file on disk can run. */
  async refreshSecrets(file: vscode.Uri): Promise<(name: string) => boolean> {
    if (file.scheme === 'file')
      this.secrets.set(keyOf(file), await this.spark.ask('jobgraph/secretParams', { uri: file.toString() }));
    return secretAmong(this.secretNames(file));
  }

  /** As the server last told. */
  secretNames(file: vscode.Uri): string[] {
    return this.secrets.get(keyOf(file))?.names ?? [];
  }

  /** Whether a change to `changed` may change which of the file's parameters are secrets. */
  secretsDependOn(file: vscode.Uri, changed: vscode.Uri): boolean {
    const others = this.secrets.get(keyOf(file))?.files.map((path) => vscode.Uri.file(path)) ?? [];
    return [file, ...others].some((uri) => uri.toString() === changed.toString());
  }

  entered(job: vscode.Uri): Entered {
    return this.latest.get(keyOf(job)) ?? this.state.get<Entered>(keyOf(job)) ?? NONE;
  }

  enter(job: vscode.Uri, name: string, text: string | undefined): void {
    this.remember(job, name, text);
    void this.refreshSecrets(job).then((isSecret) => this.store(job, isSecret));
  }

  private remember(job: vscode.Uri, name: string, text: string | undefined): void {
    const entries = Object.entries(this.entered(job)).filter(([other]) => other !== name);
    if (text !== undefined) entries.push([name, text]);
    this.latest.set(keyOf(job), Object.fromEntries(entries));
  }

  private store(file: vscode.Uri, isSecret: (name: string) => boolean): void {
    const entered = this.entered(file);
    if (file.scheme !== 'file' || entered === NONE) return;
    this.latest.set(keyOf(file), entered);
    void this.state.update(
      keyOf(file),
      Object.fromEntries(Object.entries(entered).filter(([name]) => !isSecret(name))),
    );
  }

  /** The values for a run, after asking for those that are missing or do not fit. Undefined if the user gives up. */
  valuesFor(job: vscode.TextDocument, { clusterParams, node, all }: PromptOptions): Promise<RunParams | undefined> {
    const fields = paramFields(parseJob(job.getText()).job, clusterParams, node).filter(({ used }) => used);
    return this.valuesOf(job.uri, fields, { all });
  }

  async valuesOf(
    file: vscode.Uri,
    fields: readonly ParamField[],
    { all = false } = {},
  ): Promise<RunParams | undefined> {
    const isSecret = await this.refreshSecrets(file);
    // A value may have become a secret since it was stored.
    this.store(file, isSecret);
    const current = (field: ParamField): string | undefined => enteredFor(field, this.entered(file));
    const wanted = fields.filter((field) => all || whyRefused(field, current(field)));
    for (const [index, field] of wanted.entries()) {
      const counter = wanted.length > 1 ? ` (${index + 1}/${wanted.length})` : '';
      const text = await askFor(
        { ...field, secret: isSecret(field.name) },
        current(field) ?? field.fallback,
        `${fileStem(file.toString())}: ${field.name}${counter}`,
      );
      if (text === undefined) return undefined;
      this.remember(file, field.name, text === field.fallback ? undefined : text);
      this.store(file, isSecret);
      this.answered.fire();
    }
    const texts = valuesToSend(fields, this.entered(file));
    const shown = Object.entries(texts).map(([name, text]) => [name, isSecret(name) ? HIDDEN : text] as const);
    return { texts, shown: Object.fromEntries(shown) };
  }
}

const keyOf = (job: vscode.Uri): string => `params ${job.toString()}`;

function askFor(field: ParamField, value: string | undefined, title: string): Thenable<string | undefined> {
  if (field.type === 'boolean') {
    const choices = value === 'false' ? ['false', 'true'] : ['true', 'false'];
    return vscode.window.showQuickPick(choices, { title, placeHolder: field.description, ignoreFocusOut: true });
  }
  return vscode.window.showInputBox({
    title,
    value,
    prompt: asPlainText(field.description || `The value of {${field.name}}`),
    placeHolder: field.type && PARAM_EXAMPLES[field.type],
    password: field.secret,
    ignoreFocusOut: true,
    validateInput: (text) => whyRefused(field, text),
  });
}
