/** A Spark Connect server takes clients of its own line, such as 4.0, and older ones. */

const lineOf = (version: string): number[] => version.split('.', 2).map((part) => parseInt(part));

/** The client for a server, where a Python has PySpark of the version `own`. Before 4.0 none is published alone. */
export function clientFor(server: string, own: string): 'own' | 'none' | { requirement: string } {
  const [[major = 0, minor = 0], [ownMajor = 0, ownMinor = 0]] = [lineOf(server), lineOf(own)];
  if (!((ownMajor - major || ownMinor - minor) > 0)) return 'own';
  return major < 4 ? 'none' : { requirement: `pyspark-client==${major}.${minor}.*` };
}
