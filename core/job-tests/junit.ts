import type { TestResult } from './results';

// XML 1.0 cannot hold control characters, even as references.
const escaped = (text: string): string =>
  text
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[<>&"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junitXml(files: { file: string; results: TestResult[] }[]): string {
  const suites = files.flatMap(({ file, results }) => {
    const count = (status: TestResult['status']): number => results.filter((result) => result.status === status).length;
    const totals = `tests="${results.length}" failures="${count('failed')}" errors="${count('errored')}" skipped="${count('cancelled')}"`;
    return [
      `  <testsuite name="${escaped(file)}" ${totals}>`,
      ...results.map((result) => testCase(file, result)),
      '  </testsuite>',
    ];
  });
  return ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites>', ...suites, '</testsuites>', ''].join('\n');
}

function testCase(file: string, { name, status, seconds, failures }: TestResult): string {
  const words = failures.map(({ node, message }) => (node ? `${node}: ${message}` : message)).join('\n');
  const tag = { passed: '', failed: 'failure', errored: 'error', cancelled: 'skipped' }[status];
  const body = tag && `<${tag} message="${escaped(words.split('\n')[0] ?? '')}">${escaped(words)}</${tag}>`;
  return `    <testcase classname="${escaped(file)}" name="${escaped(name)}" time="${seconds.toFixed(3)}">${body}</testcase>`;
}
