import { asText } from '../../job/json';
import { setValue } from '../../lint/fixes';
import type { Fix } from '../../lint/problem';
import type { Rule } from '../../lint/rule';
import type { PipelineContext } from '../context';
import type { LoadedStep } from '../load-step';

const useVersion = (owner: LoadedStep, version: number): Fix =>
  setValue(`Use version ${version}`, { owner, path: ['version'] }, version);

export const missingVersion: Rule<PipelineContext> = {
  code: 'missing-version',
  severity: 'error',
  help: 'A notebook step’s version is not given, or was never published.',
  fixHelp: 'Pins the latest version.',
  *check({ steps }) {
    for (const owner of steps) {
      const { notebook, values } = owner;
      if (!notebook || !asText(values.notebook) || notebook.versions.includes(Number(values.version))) continue;
      const latest = notebook.versions.at(-1);
      if (latest === undefined) {
        const message = `${asText(values.notebook)} has no published version, and a pipeline runs only those. Publish one with "Jobgraph: Publish Notebook Version" or "jobgraph publish".`;
        yield { owner, path: ['notebook'], message, explains: [['version']] };
      } else {
        const message = `${values.version === undefined ? 'Pin a version' : `There is no version ${String(values.version)}`}. The latest is ${latest}.`;
        yield { owner, path: ['version'], message, fixes: [useVersion(owner, latest)] };
      }
    }
  },
};

export const unrunnableNotebook: Rule<PipelineContext> = {
  code: 'unrunnable-notebook',
  severity: 'error',
  help: 'The pinned version was altered, has an interactive command or a cell in another language, or its last SQL cell is no query.',
  *check({ steps }) {
    for (const owner of steps)
      if (owner.notebook?.fault) yield { owner, path: ['version'], message: owner.notebook.fault };
  },
};

export const newerNotebookVersion: Rule<PipelineContext> = {
  code: 'newer-notebook-version',
  severity: 'info',
  help: 'A later version of the notebook is published. The step keeps running the one that it pins.',
  fixHelp: 'Pins the latest version.',
  *check({ steps }) {
    for (const owner of steps) {
      const latest = owner.notebook?.versions.at(-1) ?? 0;
      if (latest > Number(owner.values.version)) {
        yield {
          owner,
          path: ['version'],
          message: `Version ${latest} is published. This step runs version ${Number(owner.values.version)}.`,
          fixes: [useVersion(owner, latest)],
        };
      }
    }
  },
};
