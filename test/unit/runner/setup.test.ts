import { chmodSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { withDefaults } from '../../../runner/config/settings';
import { sparkEnvironment } from '../../../runner/config/spark-environment';
import { Runner } from '../../../runner/runner';
import { installOnce, isInstalled } from '../../../runner/setup/install-once';
import { findJava, findWinutils } from '../../../runner/setup/prerequisites';
import { privateEnvironment } from '../../../runner/setup/python-environment';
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

  test('is made again where an upgrade of Python has hidden its packages', async () => {
    const folder = scratchFolder({ '.installed': '', 'bin/python': '#!/bin/sh\necho "No module named pip"; exit 1' });
    chmodSync(`${folder}/bin/python`, 0o755);
    const cancellation = new AbortController();
    const observer = { signal: cancellation.signal, onUpdate: () => cancellation.abort() };
    await expect(privateEnvironment(folder, [], observer)).rejects.toThrow(/abort/);
    expect(readdirSync(folder)).toEqual([]);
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
      Java: expect.stringMatching(/Java 17 or 21, and there is none in PATH. Install it/),
    });
    expect(await problemsWith({ python3: 'Python 3.9.2', java: 'java version "1.8.0_292"' })).toEqual({
      Python: expect.stringContaining('found only 3.9.2'),
      Java: expect.stringContaining('PATH has 1.8.0_292'),
    });
  });

  test('names a Java that is too new for the embedded Spark', async () => {
    const programs = { python3: 'Python 3.12.1', java: 'openjdk version "25.0.1"', mine: 'pyspark 4.2.0' };
    expect(await problemsWith(programs)).toEqual({ Java: expect.stringContaining('17 or 21, and PATH has 25.0.1') });
    expect(await problemsWith(programs, 'mine')).toEqual({});
  });

  test('asks macOS for a Java that fits, and starts Spark with it, unless JAVA_HOME names another', async () => {
    const programs = {
      'new/bin/java': `echo 'openjdk version "25.0.1"'`,
      'old/bin/java': `echo 'openjdk version "17.0.9"'`,
      // Like the real one, it gives the newest where none has the version.
      java_home: '[ $2 = 17 ] && echo ${0%/*}/old || echo ${0%/*}/new',
    };
    const scripts = Object.entries(programs).map(([name, code]) => [name, `#!/bin/sh\n${code}`] as const);
    const folder = scratchFolder(Object.fromEntries(scripts));
    for (const [name] of scripts) chmodSync(`${folder}/${name}`, 0o755);
    vi.stubEnv('PATH', `${folder}/new/bin`).stubEnv('JOBGRAPH_PYTHON', undefined).stubEnv('JAVA_HOME', `${folder}/new`);
    await expect(findJava(withDefaults(), `${folder}/java_home`)).rejects.toThrow(/JAVA_HOME .* has 25/);
    vi.stubEnv('JAVA_HOME', undefined);
    expect((await findJava(withDefaults(), `${folder}/java_home`)).version).toBe('17.0.9');
    expect(sparkEnvironment(withDefaults(), 'python').JAVA_HOME).toBe(`${folder}/old`);
  });

  test('finds winutils.exe in HADOOP_HOME, or says where it goes', async () => {
    vi.stubEnv('HADOOP_HOME', undefined);
    await expect(findWinutils()).rejects.toThrow('point HADOOP_HOME');
    vi.stubEnv('HADOOP_HOME', scratchFolder({ 'bin/winutils.exe': '' }));
    await expect(findWinutils()).resolves.toContain('winutils.exe');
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
