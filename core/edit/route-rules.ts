/** Turns rule boxes, which report, into checks, which route; and the quarantines into destinations of their ports. */
import { expandRule, ruleOf } from '../catalog/rules/rules';
import { spotAfter } from '../layout/spots';
import { freshId } from '../model/ids';
import type { JobNode } from '../model/job';
import { linkTo } from '../model/links';
import { liveRuleRuns } from '../model/rule-runs';
import { asList, asObject, asText, asTexts, withoutUndefined, type JsonObject } from '../syntax/json';
import type { JobDraft } from './job-draft';
import { Refusal } from './refusal';
import { DEFAULT_ANNOTATE } from '../catalog/quality/check';
import { quoteName } from '../syntax/sql/quote';

export function routeRules(draft: JobDraft): void {
  const { nodes } = draft.job();
  const [valid, invalid] = ['quarantine_valid', 'quarantine_invalid'].map((type) =>
    nodes.find((node) => node.type === type),
  );
  const codes = asTexts(invalid?.values.rules).map((code) => code.trim());
  // A box that the quarantine leaves out, or that judges the data as a whole, stays a box.
  const routes = ({ values }: JobNode): boolean =>
    ruleOf(values)?.marksRows === true &&
    (codes.length === 0 || expandRule(values).some(({ code }) => codes.includes(code)));
  const runs = liveRuleRuns(nodes).filter((run) => run.some(routes));
  if (runs.length === 0) throw new Refusal('No rule box judges single rows, so a check would have no rules.');

  const annotate = asText(invalid?.values.annotate) || undefined;
  const checks = runs.map((run) => addCheck(draft, run, run.filter(routes), annotate));
  if (valid) toDestination(draft, valid, checks.at(-1) ?? '');
  if (!invalid) return;
  const [first = '', ...others] = checks.map((id) => linkTo(id, 'invalid'));
  const stack = { type: 'concat', input: first, with: others, allow_missing_columns: true };
  let rows = others.length > 0 ? addAfter(draft, checks.at(-1) ?? '', 'invalid_rows', stack) : first;
  // These formats hold no arrays.
  if (['csv', 'txt', 'excel'].includes(asText(invalid.values.format).toLowerCase())) {
    const column = annotate ?? DEFAULT_ANNOTATE;
    const asJson = { type: 'with_column', input: rows, column, expression: `to_json(${quoteName(column)})` };
    rows = addAfter(draft, checks.at(-1) ?? '', 'reasons_as_text', asJson);
  }
  toDestination(draft, invalid, rows);
}

/** It goes after the run, so that the boxes that stay still see every row. */
function addCheck(draft: JobDraft, run: JobNode[], routed: JobNode[], annotate: string | undefined): string {
  const last = run.at(-1)?.id ?? '';
  const current = routed.flatMap(({ id }) => draft.graph().node(id) ?? []);
  const comment =
    current
      .map(({ values }) => asText(values.comment))
      .filter(Boolean)
      .join('\n') || undefined;
  const position = draft.job().layout.get(last);
  const id = addAfter(draft, last, 'check', {
    type: 'check',
    input: last,
    rules: current.map(({ values }) => asRowRule(values)),
    annotate,
    comment,
  });
  for (const node of draft
    .graph()
    .nodes.filter((each) => each.id !== id && each.links.some(({ from }) => from === last))) {
    draft.relink(node, ({ from }) => (from === last ? id : from));
  }
  draft.delete(
    routed.map((node) => node.id),
    true,
  );
  if (position && routed.some((node) => node.id === last)) draft.move([[id, position]]);
  return id;
}

function asRowRule({
  id,
  type,
  input,
  label,
  comment,
  muted,
  must_be,
  warn,
  targets,
  ...rule
}: JsonObject): JsonObject {
  return withoutUndefined({ ...rule, targets: targets && asList(targets).map(asObject).map(asRowRule) });
}

function addAfter(draft: JobDraft, after: string, stem: string, values: JsonObject): string {
  const { nodes, layout } = draft.job();
  const id = freshId(stem, new Set(nodes.map((node) => node.id)));
  draft.add([
    { values: withoutUndefined({ id, ...values }), position: layout.has(after) ? spotAfter(layout, after) : undefined },
  ]);
  return id;
}

function toDestination(draft: JobDraft, { id }: JobNode, link: string): void {
  const path = draft.pathOf(id);
  draft.json.set([...path, 'type'], 'destination');
  for (const key of ['annotate', 'rules']) draft.json.remove([...path, key]);
  draft.connect(link, id, 'input');
  const others = new Map([...draft.job().layout].filter(([other]) => other !== id));
  const from = draft.graph().from(link)?.id ?? '';
  if (others.has(from)) draft.move([[id, spotAfter(others, from)]]);
}
