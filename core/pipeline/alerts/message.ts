import type { AlertKind } from '../../run/record';
import { counted } from '../../run/wording';
import type { JsonObject } from '../../syntax/json';
import type { AlertFormat } from '../model/alerts';

/** These keep a message within what Slack and Teams take. */
const MOST_LINES = 12;
const LONGEST_LINE = 300;

const TEAMS_HOST = /\.(logic\.azure\.(com|us)|powerplatform\.com|webhook\.office\.com)$/;

const HEADLINES: Record<AlertKind, string> = {
  failed: 'failed',
  late: 'is late',
  volume: 'wrote an unusual number of rows',
};

/** The first kind gives the headline. */
export function alertLines(name: string, kind: AlertKind, findings: string[], runId: string | undefined): string[] {
  const more = findings.length - MOST_LINES;
  return [
    `The pipeline ${name} ${HEADLINES[kind]}.`,
    ...findings.slice(0, MOST_LINES),
    ...(more > 0 ? [`And ${counted(more, 'more line')}.`] : []),
    ...(runId ? [`For the details: jobgraph runs ${runId}`] : []),
  ].map((line) => line.replace(/\s+/g, ' ').replace(new RegExp(`(?<=^.{${LONGEST_LINE}}).+`, 'u'), '…'));
}

/** Neither service reads a mention, a link or emphasis in a name. */
export function alertBody(lines: string[], webhook: URL, format: AlertFormat | undefined): JsonObject {
  if (format === 'slack' || (!format && !TEAMS_HOST.test(webhook.hostname))) {
    const text = lines.join('\n').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    return { text, mrkdwn: false, unfurl_links: false, unfurl_media: false };
  }
  // A TextBlock would take its text for Markdown.
  const body = lines.map((text, index) => ({
    type: 'RichTextBlock',
    inlines: [{ type: 'TextRun', text, weight: index === 0 ? 'Bolder' : 'Default' }],
  }));
  const content = { type: 'AdaptiveCard', version: '1.2', body };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}
