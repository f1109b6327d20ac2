import { chmodSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Runner } from '../../../runner/runner';
import { installOnce, isInstalled } from '../../../runner/setup/install-once';
import { scratchFolder, writeFiles } from '../../support/scratch';

afterEach(() => vi.unstubAllEnvs());

describe('an install', () => {
  test('happens once when several ask at the same time', async () => {
    const folder = `${scratchFolder()}/env`;
    const fill = vi.fn(async () => writeFiles(folder, { python: '' }));
    await Promise.all([1, 2, 3].map(() => installOnce(folder, {}, fill)));
    expect(fill).toHaveBeenCalledTimes(1);
  });

  test('starts afresh after a failure, and takes over the lock of a process that was killed', async () => {
    const folder = `${scratchFolder()}/env`;
    const failing = async (): Promise<void> => {
      writeFiles(folder, { half: '' });
      throw new Error('no network');
    };
    await expect(installOnce(folder, {}, failing)).rejects.toThrow('no network');
    expect(isInstalled(folder)).toBe(false);
    mkdirSync(`${folder}.lock`);
    utimesSync(`${folder}.lock`, 0, 0);
    await installOnce(folder, {}, async () => writeFiles(folder, { whole: '' }));
    expect(readdirSync(folder)).toEqual(['.installed', 'whole']);
  });

  test('says that it waits for another, and can be cancelled meanwhile', async () => {
    const folder = `${scratchFolder()}/env`;
    mkdirSync(`${folder}.lock`);
    const cancellation = new AbortController();
    const waiting = installOnce(folder, { signal: cancellation.signal, onUpdate: () => cancellation.abort() }, vi.fn());
    await expect(waiting).rejects.toThrow(/abort/);
  });
});

describe('doctor', () => {
  async function problemsWith(programs: Record<string, string>, python?: string): Promise<Record<string, string>> {
    const folder = scratchFolder(
      Object.fromEntries(Object.entries(programs).map(([name, says]) => [name, `#!/bin/sh\necho '${says}'`])),
    );
    for (const name of Object.keys(programs)) chmodSync(`${folder}/${name}`, 0o755);
    vi.stubEnv('PATH', folder).stubEnv('JAVA_HOME', undefined).stubEnv('JOBGRAPH_PYTHON', undefined);
    const checks = await new Runner({ python, cacheFolder: folder }).doctor(folder);
    return Object.fromEntries(checks.filter(({ ok }) => !ok).map(({ name, detail }) => [name, detail]));
  }

  test('names what is missing or too old, and how to get it', async () => {
    expect(await problemsWith({})).toEqual({
      Python: expect.stringMatching(/Python 3.10 or newer, and none was found. Install it/),
      Java: expect.stringMatching(/Java 17 or newer, and there is none in PATH. Install it/),
    });
    expect(await problemsWith({ python3: 'Python 3.9.2', java: 'java version "1.8.0_292"' })).toEqual({
      Python: expect.stringContaining('found only 3.9.2'),
      Java: expect.stringContaining('PATH has 1.8.0_292'),
    });
  });

  test('finds a newer Python beside an old one', async () => {
    const java = 'openjdk version "21" 2023-09-19';
    expect(await problemsWith({ python3: 'Python 3.9.2', 'python3.12': 'Python 3.12.1', java })).toEqual({});
  });

  test("checks a user's own Python", async () => {
    expect((await problemsWith({}, 'mine')).Spark).toMatch(/no Python to run at mine/);
    expect((await problemsWith({ mine: 'No module named pyspark' }, 'mine')).Spark).toMatch(/has no PySpark/);
    expect((await problemsWith({ mine: 'pyspark 3.3.1' }, 'mine')).Spark).toMatch(/need 3.5 or newer/);
  });
});
