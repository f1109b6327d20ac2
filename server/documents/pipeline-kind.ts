import { PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import { DocumentService } from '../../core/service/document-service';
import { pipelineModel } from '../../core/service/pipeline/pipeline-model';
import { findClusters } from '../../runner/config/find-clusters';
import type { DocumentKind } from './document-kind';
import { followProject, ignorableProblems } from './project-lint';

export const pipelineKind: DocumentKind = {
  suffix: PIPELINE_SUFFIX,
  languageId: 'jobgraph-pipeline',
  async lint(source) {
    const { text, files, folder } = source;
    const ignored = await followProject(source);
    // A wrong jobgraph.json is reported in its own file.
    const clusters = folder === undefined ? undefined : await findClusters(folder).catch(() => undefined);
    const model = await pipelineModel(text, files, clusters, ignored);
    return new DocumentService(model, ignorableProblems(model, ignored !== undefined));
  },
};
