import { definePlugin } from '@rlvr/core'
import { Display } from './display.js'
import { Journal, LEVELS, type Level, secretsOf } from './journal.js'
import { evaluationLine, stepLine, summaryText } from './report.js'
import { duration } from './units.js'

export default definePlugin({
  name: '@rlvr/plugin-log',
  kernel: '^1.0.0',
  mayChange: true,
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      level: {
        enum: LEVELS,
        default: 'info',
        description: 'The lowest log level to show. "warn" also hides progress.',
      },
      fileLevel: { enum: LEVELS, description: 'The lowest log level to keep in log.jsonl. The default is "level".' },
      samples: {
        type: 'integer',
        minimum: 0,
        default: 3,
        description: 'How many tasks have their completions shown at the end.',
      },
    },
    additionalProperties: false,
  },
  provides: ['reporter'],
  requires: [
    { kind: 'store', optional: true, late: true },
    { kind: 'budget', optional: true, late: true },
  ],
  // The store sends both. They are named here too, so that a plan without a store still gets progress.
  hooks: { metrics: 'observe', summary: 'observe' },
  setup(ctx, options) {
    const { host, plan, position } = ctx
    const shows = (level: Level): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf(options.level)
    const quiet = !shows('info')
    const journal = new Journal(options.fileLevel ?? options.level, secretsOf(plan))
    const note = (level: Level, event: string, text: string, fields: object = {}): void =>
      journal.add(level, { from: 'run', event, step: position.step, ...fields }, text)
    const display = new Display(quiet ? { write: (text) => process.stderr.write(text) } : process.stderr)
    const { reporter, print } = host
    host.reporter = {
      message({ level, from, text }) {
        note(level, 'message', text, { from })
        if (!shows(level)) return
        display.line(level === 'info' ? text : `${level === 'warn' ? 'Warning' : 'Debug'} (${from}): ${text}`)
      },
      progress: (progress) => quiet || display.progress(progress),
    }
    ctx.provide('reporter', host.reporter)
    host.print = (record, text) => display.above(() => print(record, text))
    ctx.onDispose(() => {
      display.close()
      Object.assign(host, { reporter, print })
    })

    const stepsLeft = (): number =>
      plan.stages.slice(position.stage).reduce((sum, { settings }) => sum + settings.steps, -position.stageStep)
    const secondsLeft = (): number | undefined => ctx.find('budget')?.secondsLeft()
    function headline(): string {
      const left = secondsLeft()
      return `step ${position.step + 1}/${position.step + stepsLeft()}${left === undefined ? '' : `, ${duration(left)} left`}`
    }

    ctx.on('runStart', async ({ resumed }) => {
      note('info', 'start', resumed ? 'The run resumes.' : 'The run starts.', { resumed })
      const folder = ctx.find('store')?.folder
      if (folder) await journal.open(folder, (text) => display.line(`Warning (${ctx.id}): ${text}`))
    })
    ctx.on('stageStart', () => {
      if (plan.stages.length > 1) ctx.log.info(`Stage "${plan.stages[position.stage]!.name}"`)
    })
    ctx.on('tasks', (tasks) => {
      note('debug', 'tasks', `Sampling ${tasks.length} tasks.`, { tasks: tasks.map(({ id }) => id) })
      display.lead(headline)
    })
    ctx.on('advantages', () => display.lead(() => `${headline()} · updating`))
    ctx.on('update', ({ batch, update }) => {
      note('debug', 'update', `An update on ${batch.length} episodes.`, { version: position.version, update })
    })
    ctx.on('stepEnd', () => display.lead(() => ''))
    ctx.on('metrics', (metrics) => {
      const line = stepLine(metrics, position.step + stepsLeft(), secondsLeft())
      note('info', 'step', line, { metrics })
      host.print({ type: 'step', ...metrics }, line)
    })
    ctx.on('evaluation', (evaluation) => {
      const { replies: _, ...figures } = evaluation
      note('info', 'evaluation', evaluationLine(evaluation), { evaluation: figures })
      host.print({ type: 'evaluation', ...figures }, evaluationLine(evaluation))
    })
    ctx.on('runEnd', ({ status, reason }) => {
      const level = ({ finished: 'info', interrupted: 'warn', failed: 'error' } as const)[status]
      note(level, 'end', `The run has ended: ${status}.${reason ? ` ${reason}` : ''}`, { status })
      display.lead(() => '')
    })
    ctx.on('summary', (ending) => {
      host.print({ type: 'summary', ...ending.summary, folder: ending.folder }, summaryText(ending, options.samples))
    })
  },
})
