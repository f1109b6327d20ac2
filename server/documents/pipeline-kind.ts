import { PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import { DocumentService } from '../../core/service/document-service';
import { pipelineModel } from '../../core/service/pipeline/pipeline-model';
import { configFilesAbove, findClusters } from '../../runner/config/find-clusters';
import type { DocumentKind } from './document-kind';

export const pipelineKind: DocumentKind = {
  suffix: PIPELINE_SUFFIX,
  languageId: 'jobgraph-pipeline',
  async lint({ text, files, folder }) {
    // To ask for each place where the project's file could be is to be told when one appears or changes.
    for (const file of folder === undefined ? [] : configFilesAbove(folder)) if (await files.stat(file)) break;
    // A wrong jobgraph.json is reported in its own file.
    const clusters = folder === undefined ? undefined : await findClusters(folder).catch(() => undefined);
    return new DocumentService(await pipelineModel(text, files, clusters));
  },
};
