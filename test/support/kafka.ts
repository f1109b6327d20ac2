/** A real Kafka broker on loopback, run from its jars as its own controller. */
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { withDefaults } from '../../runner/config/settings';
import { withJars } from '../../runner/setup/jars';
import { sparkPython } from '../../runner/setup/python-environment';
import { withClients } from './python-client';
import { serverFolder, shared, startServer } from './server-process';
import { freePorts, sparkJarsFolder } from './servers';

export interface Message {
  key?: string | null;
  value: string | null;
  partition?: number;
}

export interface Topic {
  /** The fields of a source or destination for it. */
  node: { format: 'kafka'; path: string; options: { bootstrap_servers: string } };
  send(...messages: Message[]): Promise<void>;
  /** In a transaction that is then aborted. */
  sendAndAbort(value: string): Promise<void>;
  /** By partition, then by offset. */
  messages(): Promise<Required<Message>[]>;
}

const run = promisify(execFile);

const LOGGING = `rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
logger.server.name = kafka.server.KafkaRaftServer
logger.server.level = info
`;

/** Spark's resolver leaves out what Spark itself has, such as Scala, so its jars come after Kafka's. */
async function classPath(): Promise<string> {
  const settings = withDefaults();
  const { python } = await sparkPython(settings, {});
  const needs = { packages: ['org.apache.kafka:kafka_2.13:4.1.1'], configs: {} };
  const jars = (await withJars(needs, settings, python, {}))['spark.jars']?.split(',') ?? [];
  // Spark's binding to Log4j needs its own, newer SLF4J.
  const kafka = jars.map((url) => fileURLToPath(url)).filter((jar) => !jar.includes('slf4j'));
  return [...kafka, path.join(await sparkJarsFolder(), '*')].join(path.delimiter);
}

const broker = shared(async (): Promise<string> => {
  const [port, controllerPort] = await freePorts(2);
  const folder = serverFolder('kafka');
  const settings = `process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controllerPort}
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:${controllerPort}
log.dirs=data
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
log.cleaner.enable=false
`;
  writeFileSync(path.join(folder, 'server.properties'), settings);
  writeFileSync(path.join(folder, 'log4j2.properties'), LOGGING);
  const java = ['-cp', await classPath(), '-Xmx512m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];
  java.push('-Dlog4j2.configurationFile=log4j2.properties');
  const format = ['kafka.tools.StorageTool', 'format', '-t', 'jobgraph-test-cluster0', '-c', 'server.properties'];
  await run('java', [...java, ...format], { cwd: folder });
  await startServer(['java', ...java, 'kafka.Kafka', 'server.properties'], { folder, ready: /Kafka Server started/ });
  return `127.0.0.1:${port}`;
});

const CREATE = `
  from kafka.admin import KafkaAdminClient, NewTopic
  KafkaAdminClient(bootstrap_servers=args["servers"]).create_topics([NewTopic(args["name"], args["partitions"], 1)])
`;

const SEND = `
  from kafka import KafkaProducer
  producer = KafkaProducer(bootstrap_servers=args["servers"])
  for message in args["messages"]:
      key, value = (None if text is None else text.encode() for text in (message.get("key"), message["value"]))
      producer.send(args["name"], value, key, partition=message.get("partition")).get()
`;

const ABORT = `
  from kafka import KafkaProducer
  producer = KafkaProducer(bootstrap_servers=args["servers"], transactional_id=args["name"])
  producer.init_transactions()
  producer.begin_transaction()
  producer.send(args["name"], args["value"].encode()).get()
  producer.abort_transaction()
`;

const READ = `
  from kafka import KafkaConsumer, TopicPartition
  consumer, result = KafkaConsumer(bootstrap_servers=args["servers"], auto_offset_reset="earliest"), []
  for partition in (TopicPartition(args["name"], number) for number in range(args["partitions"])):
      consumer.assign([partition])
      end = consumer.end_offsets([partition])[partition]
      while consumer.position(partition) < end:
          for message in consumer.poll(1000).get(partition, []):
              key, value = (None if data is None else data.decode() for data in (message.key, message.value))
              result.append({"key": key, "value": value, "partition": message.partition})
`;

/** An empty topic. The broker starts with the first, and makes none by itself. */
export async function newTopic(partitions = 1): Promise<Topic> {
  const topic = { servers: await broker(), name: `test-${randomUUID().slice(0, 8)}`, partitions };
  await withClients(CREATE, topic);
  return {
    node: { format: 'kafka', path: topic.name, options: { bootstrap_servers: topic.servers } },
    send: (...messages) => withClients(SEND, { ...topic, messages }),
    sendAndAbort: (value) => withClients(ABORT, { ...topic, value }),
    messages: () => withClients(READ, topic),
  };
}
