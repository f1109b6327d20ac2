/** What no source or destination can do, whatever its format. */
import type { FieldFault } from '../../metamodel/entry';
import { invalid } from '../../metamodel/shapes';
import { asObject, asText, type JsonObject } from '../../syntax/json';
import { formatOf } from '../formats/formats';
import { hasOption } from '../formats/options';

/** A batch ignores these. The runtime refuses the same, in `engine/streaming_options.py`. */
const STREAMING_OPTIONS = [
  ...['checkpointLocation', 'trigger(\\..*)?', '(max|min)\\w+PerTrigger', 'maxTriggerDelay', 'availableNow'],
  ...['processingTime', 'outputMode', 'latestFirst', 'fileNameOnly', 'maxFileAge', 'cleanSource', 'sourceArchiveDir'],
  ...[
    'ignoreChanges',
    'ignoreDeletes',
    'skipChangeCommits',
    'cloudFiles\\..*',
    'stream-from-timestamp',
    'streaming-.*',
  ],
];
const STREAMING_OPTION = new RegExp(`^(${STREAMING_OPTIONS.join('|')})$`, 'i');

export function locationFaults(values: JsonObject): FieldFault[] {
  const readsChanges = hasOption(values, 'readChangeFeed') || hasOption(values, 'readChangeData');
  const faults = Object.keys(asObject(values.options))
    .filter((name) => STREAMING_OPTION.test(name) || (name.toLowerCase() === 'startingversion' && !readsChanges))
    .map((name) =>
      invalid(
        ['options', name],
        `"${name}" is for streaming, and a job is a batch: each run would load the same rows again. Remove it. To load only new data, give the source "incremental".`,
      ),
    );
  if (formatOf(asText(values.format))?.location !== 'name' && /^https?:\/\//i.test(asText(values.path))) {
    const message =
      'Spark cannot use a web address as a path. Download the file first, or name its storage, as in s3a://.';
    faults.push(invalid(['path'], message));
  }
  return faults;
}
