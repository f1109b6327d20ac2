/** The shape of `jobgraph.json`. Its JSON Schema, and so its completion and hover, are generated from this. */
import * as z from 'zod';

export const CONFIG_FILE = 'jobgraph.json';

const command = z
  .array(
    z.string().regex(/^(?![^]*\$\{env:)/, 'The process list would show this. Have the command read its environment.'),
  )
  .min(1);

const common = {
  description: z.string().optional().describe('Shown where a cluster is picked.'),
  configs: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe("Spark settings for every job on this cluster. A job's own `spark.configs` win."),
  packages: z
    .array(z.string().regex(/^[\w.-]+:[\w.-]+:[\w.+-]+$/, 'Write Maven coordinates, as group:artifact:version.'))
    .optional()
    .describe("Maven coordinates of jars to load. One replaces a connector's pinned version of the same artifact."),
  python_packages: z
    .array(z.string().regex(/^[^-\s]/, 'Write a requirement, such as scikit-learn==1.5.0, not an option of pip.'))
    .optional()
    .describe('Python requirements, installed with pip for the Python that runs the script.'),
  params: z.record(z.string(), z.json()).optional().describe("Parameter values, which replace a job's defaults."),
  start: command.optional().describe('A program and its arguments, run before a run to bring the cluster up.'),
  stop: command.optional().describe('A program and its arguments, run after a run, however that ended.'),
  command_timeout_minutes: z
    .number()
    .positive()
    .max(1440)
    .optional()
    .describe('How long `start` or `stop` may take: 30.'),
  price_per_hour: z.number().nonnegative().optional().describe('What an hour costs, from `start` to `stop`.'),
};

const basePath = z
  .string()
  .min(1)
  .optional()
  .describe('Where relative paths start, such as s3a://lake/. A cluster on another machine refuses them without it.');

const accelerate = z
  .boolean()
  .optional()
  .describe('Runs queries over Parquet in native code, with Apache DataFusion Comet. It needs Linux and Spark 4.1.');

const localProfile = z.strictObject({
  type: z.literal('local').describe('Apache Spark on this machine, installed on first use.'),
  accelerate,
  ...common,
});

const connectProfile = z.strictObject({
  type: z.literal('connect').describe('A Spark Connect server, or Databricks.'),
  url: z
    .string()
    .regex(/^(sc:\/\/[^/]|\$\{env:\w+\}$)/, 'Write it like sc://spark.example.com:15002.')
    .regex(/^(?!.*;token=(?!\$\{env:))/, 'Take the token out of the URL, and set "token": "${env:SPARK_TOKEN}".')
    .describe('Such as sc://spark.example.com:15002, or sc://HOST:443/;use_ssl=true.'),
  token: z
    .string()
    .regex(/^\$\{env:[A-Za-z_]\w*\}$/, 'Keep the token out of this file: write "${env:SPARK_TOKEN}".')
    .optional()
    .describe("`${env:NAME}`, whose value comes from VS Code's secret storage or the environment."),
  accelerate: z
    .literal(
      false,
      'A client cannot accelerate its server. Remove this, and start the server with Apache DataFusion Comet.',
    )
    .optional()
    .describe('Only for `local` and `submit`: a server chooses its own engine.'),
  base_path: basePath,
  ...common,
});

const submitProfile = z
  .strictObject({
    type: z.literal('submit').describe('spark-submit, to a standalone, YARN or Kubernetes cluster.'),
    master: z
      .string()
      .regex(
        /^(spark:\/\/|k8s:\/\/|yarn$|local|\$\{env:\w+\}$)/,
        'Write spark://HOST:7077, yarn or k8s://https://HOST.',
      )
      .describe('Such as spark://HOST:7077, yarn or k8s://https://HOST:443.'),
    deploy_mode: z.enum(['client', 'cluster']).optional().describe('Where the driver runs: here, or on the cluster.'),
    spark_submit: z
      .string()
      .min(1)
      .optional()
      .describe("The cluster's own spark-submit. By default, the embedded one."),
    spark_version: z
      .string()
      .regex(/^[34]\.\d+(\.\d+)?$/, 'Write a version such as 3.5 or 4.1.')
      .optional()
      .describe("The version of `spark_submit`, which decides the connectors' jars. By default, 4.1."),
    accelerate,
    base_path: basePath,
    ...common,
  })
  .refine(({ master, deploy_mode }) => deploy_mode !== 'cluster' || !/^(spark:|local)/.test(master), {
    path: ['deploy_mode'],
    error: 'Only YARN and Kubernetes can run a Python driver on the cluster. Use client.',
  })
  .refine(({ python_packages, deploy_mode }) => deploy_mode !== 'cluster' || !python_packages?.length, {
    path: ['python_packages'],
    error: "They cannot be installed for a driver on the cluster. Use the deploy_mode client, or the cluster's image.",
  });

export const clusterProfile = z.discriminatedUnion('type', [localProfile, connectProfile, submitProfile], {
  error: 'Set "type" to local, connect or submit.',
});

export const projectConfig = z.strictObject({
  $schema: z.string().optional(),
  default_cluster: z.string().optional().describe('The cluster to use when none is named. By default, `local`.'),
  clusters: z.record(z.string(), clusterProfile).optional().describe('Clusters by name. `local` is always there.'),
  lint: z
    .strictObject({
      ignore: z
        .array(z.string())
        .optional()
        .describe(
          'The codes of the warnings and hints not to report in any job or pipeline. Errors are always reported.',
        ),
    })
    .optional()
    .describe('What lint reports in this project.'),
});

export type ClusterProfile = z.infer<typeof clusterProfile>;
export type ConnectProfile = z.infer<typeof connectProfile>;
export type SubmitProfile = z.infer<typeof submitProfile>;
