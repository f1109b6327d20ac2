import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { pythonWith } from '../../scripts/python-tools';

/** Runs Python that finds `args` and the servers' own clients, and gives what it leaves in `result`. No Spark is involved. */
export async function withClients<T>(code: string, args: unknown): Promise<T> {
  const python = await pythonWith(['boto3==1.44.5', 'kafka-python==3.0.12', 'pymongo==4.20.0']);
  const script = `import json, sys, textwrap
args, result = json.loads(sys.argv[2]), None
exec(textwrap.dedent(sys.argv[1]))
print(json.dumps(result, default=str))`;
  const env = { ...process.env, AWS_EC2_METADATA_DISABLED: 'true' };
  const { stdout } = await promisify(execFile)(python, ['-c', script, code, JSON.stringify(args)], { env });
  return JSON.parse(stdout) as T;
}
