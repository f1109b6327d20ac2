import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { setValue } from '../../diagnostics/framework/fixes';
import { findPlaceholders } from '../../syntax/placeholders';
import { isWebAddress } from '../model/alerts';
import type { PipelineContext } from '../model/lint-context';

const FROM_ENVIRONMENT = '${env:ALERT_URL}';

export const invalidAlerts: Diagnostic<PipelineContext> = {
  code: 'invalid-alerts',
  severity: 'error',
  help: 'The webhook is no web address, or holds a parameter. It is a warning where the address, which is a secret, is written in the file. Neither keeps the pipeline from running.',
  fixHelp: 'Reads the address from `${env:…}`.',
  *diagnose({ json: { pipeline } }) {
    if (!pipeline.alerts) return;
    const { webhook } = pipeline.alerts;
    const path = ['alerts', 'webhook'];
    const fixes = [setValue(`Read it from ${FROM_ENVIRONMENT}`, { path }, FROM_ENVIRONMENT)];
    const placeholders = findPlaceholders(webhook);
    if (placeholders.some(({ kind }) => kind !== 'env')) {
      yield { path, message: `Only the environment is filled in here, as in ${FROM_ENVIRONMENT}.`, fixes };
    } else if (placeholders.length === 0 && !isWebAddress(webhook)) {
      yield {
        path,
        message: `This is no web address. Write ${FROM_ENVIRONMENT}, and set that variable to one.`,
        fixes,
      };
    } else if (placeholders.length === 0) {
      const message = 'Whoever can read this file can post to this address. Keep it in an environment variable.';
      yield { path, severity: 'warning', message, fixes };
    }
  },
};
