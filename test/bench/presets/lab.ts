// The folder in which the runs are made. Asking for a run starts it, resumes it or only reads it, as need be.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Entry, type Evaluation, InputError } from '@rlvr/core'
import { Run, type StepMetrics, type StoredEvaluation } from '@rlvr/run'
import { root } from '../../../scripts/workspace.js'
import { say } from '../harness/measure.js'

export interface Settings {
  out: string
  data: string | undefined
  seed: number
  threads: number
  set: string[]
  /** Makes no run, and throws `NotRun` for one that has not finished. */
  readOnly?: boolean
}

export interface Trained {
  model: string
  minutes: number
  /** Before training, and after each stage. */
  tests: StoredEvaluation[]
  steps: StepMetrics[]
}

export class NotRun extends Error {}

export class Lab {
  constructor(readonly settings: Settings) {}

  /** The path of one of the public files. */
  publicFile(file: string): string {
    const { data, readOnly } = this.settings
    const path = data && resolve(data, file)
    if (path && existsSync(path)) return path
    if (readOnly) throw new NotRun(file)
    throw new InputError(`This run needs ${file}. Give --data FOLDER, laid out as test/bench/README.md says.`)
  }

  publicRows<Row>(file: string): Row[] {
    const lines = readFileSync(this.publicFile(file), 'utf8').trim().split('\n')
    return lines.map((line) => JSON.parse(line))
  }

  /** Writes a file of tasks beside the runs, and returns its name. */
  file(name: string, rows: object[]): string {
    const { out, readOnly } = this.settings
    if (!readOnly) writeFileSync(join(out, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
    return name
  }

  train(name: string, plugins: Entry[], seed = this.settings.seed): Trained {
    const run = new Run(join(this.settings.out, name))
    if (run.summary()?.status !== 'finished') {
      const resume = run.config() ? ['--resume'] : []
      this.rlvr(name, plugins, ['train', '--seed', String(seed), '--out', name, ...resume])
    }
    const model = run.config()!.stages[0]!.plugins.find(({ id }) => id === 'model')!.options.name
    const steps = [...run.metricsAfter(undefined, 2 ** 26).rows] as StepMetrics[]
    return { model: String(model), steps, minutes: run.summary()!.seconds / 60, tests: run.evaluations('test') }
  }

  evaluate(name: string, plugins: Entry[]): Evaluation {
    const file = join(this.settings.out, `${name}.json`)
    if (!existsSync(file)) this.rlvr(name, plugins, ['eval', '--seed', String(this.settings.seed), '--out', file])
    return JSON.parse(readFileSync(file, 'utf8'))
  }

  private rlvr(name: string, plugins: Entry[], [command, ...args]: string[]): void {
    const { out, threads, set, readOnly } = this.settings
    if (readOnly) throw new NotRun(name)
    say(`== ${name}`)
    const config = `${name}.config.json`
    writeFileSync(join(out, config), JSON.stringify({ plugins }, null, 2))
    const flags = [`engine.threads=${threads}`, ...set].flatMap((one) => ['--set', one])
    // Ctrl-C reaches the run too, which then saves a checkpoint.
    const wait = (): void => {}
    process.on('SIGINT', wait)
    const { status } = spawnSync(
      process.execPath,
      [join(root, 'core/cli/bin.js'), command!, config, ...args, ...flags],
      {
        cwd: out,
        stdio: ['ignore', 2, 2],
      },
    )
    process.off('SIGINT', wait)
    if (status !== 0) throw new InputError(`"${name}" did not finish. Run the same command again to carry on.`)
  }
}
