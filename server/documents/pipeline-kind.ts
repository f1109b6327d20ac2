import { PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import type { ProjectIndex } from '../../core/project/project-index';
import { DocumentService } from '../../core/service/document-service';
import { pipelineModel } from '../../core/service/pipeline/pipeline-model';
import { findClusters } from '../../runner/config/find-clusters';
import type { DocumentKind } from './document-kind';
import { followProject, ignorableProblems } from './project-lint';
import { pathOf } from './workspace';

export const pipelineKind = (index: ProjectIndex): DocumentKind => ({
  suffix: PIPELINE_SUFFIX,
  languageId: 'jobgraph-pipeline',
  async lint(source) {
    const { uri, text, files, folder } = source;
    const ignored = await followProject(source);
    // A wrong jobgraph.json is reported in its own file.
    const clusters = folder === undefined ? undefined : await findClusters(folder).catch(() => undefined);
    const file = pathOf(uri);
    const project = file === undefined ? undefined : index.factsOfPipeline(file);
    const model = await pipelineModel(text, files, clusters, ignored, project);
    return new DocumentService(model, ignorableProblems(model, ignored !== undefined));
  },
});
