import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Shape } from '../../metamodel/field';
import { BOOLEAN, choiceOf, TRANSFORM } from '../../metamodel/shapes';

const METHOD: Shape = {
  kind: 'choice',
  values: {
    localCheckpoint: 'On the workers’ own memory and disks.',
    checkpoint: 'In the folder that spark.checkpoint.dir names, which outlives a worker.',
  },
};

export const checkpoint: NodeEntry = {
  ...TRANSFORM,
  type: 'checkpoint',
  title: 'Checkpoint',
  icon: 'pin',
  help: 'Computes its input once, so that what follows does not repeat the work. Put one before a fork or a collect.',
  fields: () => ({
    method: { label: 'Kept', help: 'Where the rows are kept.', shape: METHOD, default: 'localCheckpoint' },
    eager: {
      label: 'Eager',
      help: 'Computes the rows at once, not at their first use.',
      shape: BOOLEAN,
      default: true,
    },
  }),
  summary: (values) => choiceOf(METHOD, values.method) ?? 'localCheckpoint',
  python(values, writer) {
    if (writer.isInspecting) return;
    writer.assign(
      call('jg.checkpoint_rows', [writer.node, writer.input], {
        reliable: choiceOf(METHOD, values.method) === 'checkpoint' ? 'True' : undefined,
        eager: values.eager === false ? 'False' : undefined,
      }),
    );
  },
};
