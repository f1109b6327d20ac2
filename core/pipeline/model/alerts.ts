/** A pipeline's `alerts`. */
import type { Fields, Shape } from '../../metamodel/field';
import { choiceOf, listOf } from '../../metamodel/shapes';
import type { AlertKind } from '../../run/record';
import { asList, asObject, asText, type Json } from '../../syntax/json';

export interface Alerts {
  /** As written, with its `${env:…}`. */
  webhook: string;
  on: AlertKind[];
  format: AlertFormat | undefined;
}

export type AlertFormat = 'slack' | 'teams';

const KINDS: Record<AlertKind, string> = {
  failed: 'The run failed, or was refused.',
  late: 'The run is not over well after the schedule and the recent runs say that it should be.',
  volume: 'A step wrote far fewer or far more rows than in any recent run.',
};

const KIND: Shape = { kind: 'choice', values: KINDS };

const FORMAT: Shape = {
  kind: 'choice',
  values: { slack: 'A JSON object with a text, which many other services take too.', teams: 'An Adaptive Card.' },
  titles: { slack: 'Slack', teams: 'Teams' },
};

export const ALERT_FIELDS: Fields = {
  webhook: {
    label: 'Webhook',
    help: 'The address to post to. Whoever has it can post, so keep it in an environment variable.',
    shape: { kind: 'text', fills: true, secret: true },
    example: '${env:ALERT_URL}',
    required: true,
  },
  on: { label: 'On', help: 'What is worth a message. By default a failure.', shape: listOf(KIND) },
  format: {
    label: 'Format',
    help: 'By default that of Teams for one of its addresses, and otherwise that of Slack.',
    shape: FORMAT,
    advanced: true,
  },
};

export function readAlerts(written: Json | undefined): Alerts | undefined {
  const { webhook, on, format } = asObject(written);
  if (!asText(webhook).trim()) return undefined;
  const kinds = on === undefined ? ['failed'] : typeof on === 'string' ? [on] : asList(on);
  return {
    webhook: asText(webhook).trim(),
    on: kinds.flatMap((kind) => (choiceOf(KIND, kind) as AlertKind | undefined) ?? []),
    format: choiceOf(FORMAT, format) as AlertFormat | undefined,
  };
}

export const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);
