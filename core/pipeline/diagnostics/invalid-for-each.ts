import { modeOf } from '../../catalog/io/destination';
import { isSnapshot } from '../../catalog/io/merge-fields';
import type { Diagnostic, Report } from '../../diagnostics/framework/diagnostic';
import { replaceText } from '../../diagnostics/framework/fixes';
import { isBlank } from '../../metamodel/shapes';
import { isRunParam } from '../../model/run-params';
import { asText, type JsonObject } from '../../syntax/json';
import { placeholderNames } from '../../syntax/placeholders';
import { closestMatches, didYouMean, quoted } from '../../text/spelling';
import { stepFaults } from '../model/fields';
import { filledBy } from '../model/for-each';
import type { PipelineContext } from '../model/lint-context';
import { WRITER_TYPES, type LoadedStep } from '../model/load-step';
import { paramsTakenBy } from '../model/step-params';

export const invalidForEach: Diagnostic<PipelineContext> = {
  code: 'invalid-for-each',
  severity: 'error',
  help: 'In `for_each`, two sets are the same or would replace the same rows, a set makes no valid table name, or it names a parameter that the step does not have.',
  fixHelp: 'Changes the parameter’s name to the nearest.',
  *diagnose({ steps }) {
    for (const owner of steps.filter(({ instances }) => instances)) {
      const faults = [...unknownParams(owner), ...tableFaults(owner)];
      yield* faults.length > 0 ? faults : clashes(owner);
    }
  },
};

function* unknownParams(owner: LoadedStep): Iterable<Report> {
  // A notebook's Python may read any.
  if (owner.type === 'notebook' || (owner.type === 'job' && !owner.job)) return;
  const own = paramsTakenBy(owner);
  const known = [...own, ...placeholderNames(asText(owner.values.table), 'param')].filter((name) => !isRunParam(name));
  for (const [at, set] of owner.forEach.entries()) {
    for (const name of Object.keys(set).filter((each) => !known.includes(each))) {
      const place = { owner, path: ['for_each', at, name], inKey: true };
      const meant = closestMatches(name, known);
      yield {
        ...place,
        // A slip would leave the parameter that was meant its default.
        severity: meant.length > 0 || isRunParam(name) ? undefined : 'warning',
        message: `The step has no parameter ${quoted(name)} to set.${didYouMean(meant, 'Use it, or remove it.')}`,
        fixes: meant.map((to) => replaceText(`Change to "${to}"`, place, to)),
      };
    }
  }
}

function* tableFaults(owner: LoadedStep): Iterable<Report> {
  for (const [at, set] of owner.table ? owner.forEach.entries() : []) {
    const table = filledBy(set, asText(owner.values.table));
    const fault = stepFaults({ layer: owner.layer, table }).find(({ path }) => path[0] === 'table');
    if (fault)
      yield { owner, path: ['for_each', at], message: `This set gives the table ${quoted(table)}. ${fault.message}` };
  }
}

function* clashes(owner: LoadedStep): Iterable<Report> {
  const [sets, places] = [new Set<string>(), new Set<string>()];
  for (const [at, set] of owner.forEach.entries()) {
    const text = JSON.stringify(Object.entries(set).sort());
    const replaced = replacedBy(owner, set);
    const clash = replaced.find(({ place }) => places.has(place));
    const remedy = 'Put a parameter of the set in its name, or append or merge.';
    const message = sets.has(text)
      ? 'An earlier set is the same. Remove one.'
      : clash && `This set would erase what an earlier one wrote to ${clash.name}. ${remedy}`;
    if (message) yield { owner, path: ['for_each', at], message };
    sets.add(text);
    for (const { place } of replaced) places.add(place);
  }
}

/** What the step makes anew for a set. A partitioned overwrite leaves the partitions that it has no rows for. */
function replacedBy(step: LoadedStep, set: JsonObject): { name: string; place: string }[] {
  if (!step.job) {
    const name = filledBy(set, asText(step.values.table)).toLowerCase();
    const erases = step.writes.some(({ replaces }) => replaces) || step.values.delete_missing === true;
    return erases ? [{ name, place: name }] : [];
  }
  return step.job.job.nodes.flatMap(({ id, type, muted, values }) => {
    const mode = modeOf(values);
    const overwrites = mode === 'overwrite' && (isBlank(values.partition_by) || !isBlank(values.replace_where));
    const isWriter = WRITER_TYPES.includes(type) && !muted && values.format !== 'view';
    if (!isWriter || !(overwrites || isSnapshot(values, mode))) return [];
    const place = filledBy(set, JSON.stringify([id, values.path, values.replace_where, values.options]));
    return [{ name: filledBy(set, asText(values.path)), place }];
  });
}
