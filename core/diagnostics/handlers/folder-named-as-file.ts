import { isOneFile, oneFileFaults } from '../../catalog/io/single-file';
import { formatOf } from '../../catalog/formats/formats';
import { asText } from '../../syntax/json';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

export const folderNamedAsFile: Diagnostic<JobContext> = {
  code: 'folder-named-as-file',
  severity: 'info',
  help: 'A destination’s path ends in `.csv`, but Spark will make a folder of that name, with part files in it.',
  fixHelp: 'Sets `single_file`, for programs or for spreadsheets.',
  *diagnose(context) {
    for (const owner of context.active('destination')) {
      const { values } = owner;
      const path = asText(values.path);
      if (formatOf(asText(values.format))?.format !== 'csv' || !/\.csv$/i.test(path)) continue;
      if (
        values.single_file !== undefined ||
        isOneFile(values) ||
        oneFileFaults({ ...values, single_file: true }).length > 0
      )
        continue;
      const oneFile = setValue('Write one file', { owner, path: ['single_file'] }, true);
      const forPeople = setValue('Write one file for spreadsheets', { owner, path: ['for_spreadsheets'] }, true);
      yield {
        owner,
        path: ['path'],
        message: 'This will be a folder of part files. For one file of this name, set "single_file".',
        fixes: [oneFile, { ...forPeople, intents: [...oneFile.intents, ...forPeople.intents] }],
      };
    }
  },
};
