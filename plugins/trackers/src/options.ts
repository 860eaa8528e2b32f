import type { OptionsOf } from '@rlvr/core'

const text = { type: 'string', minLength: 1 } as const
const seconds = { type: 'number', maximum: 86400 } as const
/** `true` takes the defaults, and any option also turns it on. */
const tracker = { type: ['boolean', 'object'], default: false, additionalProperties: false } as const

export const schema = {
  type: 'object',
  properties: {
    tensorboard: { type: 'boolean', default: false, description: 'Writes event files into the run folder.' },
    mlflow: {
      ...tracker,
      description: 'Sends the run to MLflow: true, or an object of options.',
      properties: {
        url: { ...text, description: 'The tracking server. Default: $MLFLOW_TRACKING_URI.' },
        experiment: { ...text, description: 'Default: $MLFLOW_EXPERIMENT_NAME, or "rlvr".' },
      },
    },
    wandb: {
      ...tracker,
      description: 'Sends the run to Weights & Biases: true, or an object of options.',
      properties: {
        project: { ...text, description: 'Default: $WANDB_PROJECT, or "rlvr".' },
        entity: { ...text, description: "The team. Default: the client's own." },
        mode: { enum: ['online', 'offline'], description: "Default: the client's own." },
        python: { ...text, description: 'An interpreter that has wandb. Default: python3 on the PATH.' },
      },
    },
    name: { ...text, description: "The tracked run's name. Default: that of the run folder." },
    timeout: {
      ...seconds,
      exclusiveMinimum: 0,
      default: 30,
      description: 'The time limit in seconds for one request to a tracker.',
    },
    wait: { ...seconds, minimum: 0, default: 15, description: 'The most seconds that trackers may delay the exit.' },
    buffer: {
      type: 'integer',
      minimum: 1,
      maximum: 100000,
      default: 1000,
      description: 'Unsent steps to keep in memory. Beyond that they are read again from the run folder.',
    },
  },
  additionalProperties: false,
} as const

export type TrackersOptions = OptionsOf<typeof schema>
export type MlflowOptions = Exclude<TrackersOptions['mlflow'], boolean>
export type WandbOptions = Exclude<TrackersOptions['wandb'], boolean>

/** Runs before anything is stored, so a URL that holds a password never reaches a run folder. */
export function checkOptions({ mlflow }: TrackersOptions): string | undefined {
  const url = typeof mlflow === 'object' ? mlflow.url : undefined
  if (url === undefined || (/^https?:\/\/[^@?#\s]+$/i.test(url) && URL.canParse(url))) return undefined
  return (
    'option "mlflow.url" must look like http://HOST:5000, with no password or query. ' +
    'Give credentials in MLFLOW_TRACKING_TOKEN, or in MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD.'
  )
}
