/** A real S3 server on loopback: SeaweedFS, from conda-forge. */
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { StartNeeds } from '../../core/clusters/start-configs';
import { condaPackage } from '../../scripts/python-tools';
import { withClients } from './python-client';
import { serverFolder, shared, startServer } from './server-process';
import { freePorts, TINY_DATA_CONFIGS } from './servers';

export interface Bucket {
  /** `s3a://NAME` */
  url: string;
  put(key: string, text: string): Promise<void>;
  /** The keys that start so, in order, without the markers of folders. */
  list(prefix?: string): Promise<string[]>;
}

export interface S3 {
  /** What Spark needs to reach this server, and no other. */
  needs: StartNeeds;
  newBucket(): Promise<Bucket>;
}

interface Access {
  endpoint: string;
  accessKey: string;
  secretKey: string;
}

const PARTS = ['master', 'volume', 'filer', 's3'];
const LISTENERS = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);

export const s3Server = shared(async (): Promise<S3> => {
  const weed = path.join(await condaPackage('seaweedfs', '4.18'), 'bin', 'weed');
  const [folder, ports] = [serverFolder('s3'), await freePorts(LISTENERS.length)];
  const portOf = (listener: string) => ports[LISTENERS.indexOf(listener)];
  const key = { accessKey: 'tester', secretKey: randomUUID() };
  const access = { ...key, endpoint: `http://127.0.0.1:${portOf('s3.port')}` };
  const identity = { name: 'tester', credentials: [key], actions: ['Admin', 'Read', 'List', 'Write'] };
  writeFileSync(path.join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
  const command = [
    ...[weed, 'server', `-dir=${folder}`, '-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-master.telemetry=false'],
    ...['-s3', '-s3.config=s3.json', '-s3.port.iceberg=0', '-s3.localSocket=s3.sock', '-filer.localSocket=filer.sock'],
    // Each bucket takes volumes of its own.
    ...['-volume.max=1000', '-master.volumeSizeLimitMB=32', '-master.peers=none'],
    ...LISTENERS.map((listener) => `-${listener}=${portOf(listener)}`),
  ];
  const strays = PARTS.map((part) => `/tmp/seaweedfs-${part}-grpc-${portOf(`${part}.port.grpc`)}.sock`);
  await startServer(command, { folder, ready: /Start Seaweed S3 API Server/, strays });
  return { needs: needsFor(access), newBucket: () => bucketAt(access) };
});

/** With the endpoint, the region and the kind of credentials all given, the AWS SDK has nothing to ask another host. */
function needsFor({ endpoint, accessKey, secretKey }: Access): StartNeeds {
  const s3a = {
    endpoint,
    'endpoint.region': 'us-east-1',
    'cross.region.access.enabled': 'false',
    'path.style.access': 'true',
    'aws.credentials.provider': 'org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider',
    'access.key': accessKey,
    'secret.key': secretKey,
  };
  const javaOptions = 'spark.driver.extraJavaOptions';
  return {
    packages: ['org.apache.hadoop:hadoop-aws:3.4.2'],
    configs: {
      ...Object.fromEntries(Object.entries(s3a).map(([name, value]) => [`spark.hadoop.fs.s3a.${name}`, value])),
      [javaOptions]: `${TINY_DATA_CONFIGS[javaOptions]} -Daws.disableEc2Metadata=true`,
    },
  };
}

const CLIENT = `
  import boto3
  s3 = boto3.client("s3", region_name="us-east-1", endpoint_url=args["endpoint"],
                    aws_access_key_id=args["accessKey"], aws_secret_access_key=args["secretKey"])
`;

async function bucketAt(access: Access): Promise<Bucket> {
  const name = `test-${randomUUID().slice(0, 8)}`;
  const call = <T>(code: string, more = {}) => withClients<T>(`${CLIENT}  ${code}`, { ...access, name, ...more });
  await call('s3.create_bucket(Bucket=args["name"])');
  return {
    url: `s3a://${name}`,
    put: (key, text) => call('s3.put_object(Bucket=args["name"], Key=args["key"], Body=args["text"])', { key, text }),
    async list(prefix = '') {
      const listing = 's3.get_paginator("list_objects_v2").paginate(Bucket=args["name"], Prefix=args["prefix"])';
      const keys = await call<string[]>(`result = list(filter(None, ${listing}.search("Contents[].Key")))`, { prefix });
      return keys.filter((key) => !key.endsWith('/')).sort();
    },
  };
}
