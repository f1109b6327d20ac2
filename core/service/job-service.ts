import { editsFor } from '../edit/edits';
import { applyTextEdits } from '../edit/pieces';
import type { JobFiles } from '../job/files';
import { parseJob, type JobDocument } from '../job/job';
import type { JsonPath } from '../job/json';
import { treeAt } from '../job/json-document';
import type { CheckedJob } from '../lint/check-job';
import { endOf } from '../lint/locate';
import type { Fix, Place, Problem } from '../lint/problem';
import { caretAt, inNode } from './caret';
import { completionsAt } from './completions';
import { definitionAt } from './definition';
import type { DocumentService, FixEdits, SignatureHelp } from './document-service';
import { hoverAt } from './hover';
import { lensesOf, outlineOf } from './outline';
import { mentionsIn, occurrencesAt, type Mention } from './symbols';
import { suggestionsAt } from './value-completions';

/** An editor's questions about one version of a job file. */
export class JobService implements DocumentService {
  readonly json: JobDocument;
  private knownMentions: Mention[] | undefined;

  /** `name` is what an empty file's job is called once a fix fills it. */
  constructor(
    readonly checked: CheckedJob,
    readonly files: JobFiles,
    readonly name: string,
    readonly problems: readonly Problem[] = checked.problems,
  ) {
    this.json = checked.document;
  }

  carryOut({ intents, replacements, goTo }: Fix): FixEdits | undefined {
    if (replacements) return { edits: replacements };
    const result = editsFor(this.json.text, intents, this.name);
    if (!result.ok) return undefined;
    const edited = goTo && parseJob(applyTextEdits(this.json.text, result.edits));
    const field = edited && treeAt(edited.tree, pathFromTop(edited, goTo));
    const hasBrackets = field?.type === 'string' || field?.children !== undefined;
    return { edits: result.edits, caret: field && endOf(field) - (hasBrackets ? 1 : 0) };
  }

  completions = (offset: number, trigger?: string) => completionsAt(this.checked, this.files, offset, trigger);
  hover = (offset: number) => hoverAt(this.checked, this.mentions(), offset);
  definition = (offset: number) => definitionAt(this.checked, this.mentions(), offset);
  occurrences = (offset: number) => occurrencesAt(this.mentions(), offset);
  outline = () => outlineOf(this.json);
  lenses = () => lensesOf(this.json);

  signatureHelp(offset: number): SignatureHelp | undefined {
    const { path, inKey, string } = caretAt(this.json, offset);
    if (!string || inKey) return undefined;
    const call = suggestionsAt(this.checked, {
      ...inNode(this.checked, path),
      text: string.text,
      caret: string.index,
    })?.call;
    return call && { signatures: call.function.signatures, help: call.function.description, argument: call.argument };
  }

  private mentions(): Mention[] {
    return (this.knownMentions ??= mentionsIn(this.checked));
  }
}

export function pathFromTop({ job }: JobDocument, { node, path }: Place): JsonPath {
  const index = node === undefined ? undefined : job.nodes.find(({ id }) => id === node)?.index;
  return index === undefined ? path : ['nodes', index, ...path];
}
