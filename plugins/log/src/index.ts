import { definePlugin } from '@rlvr/core'
import { createAdvisor } from './advice.js'
import { Display } from './display.js'
import { duration } from './format.js'
import { evaluationLine, stepLine, summaryText } from './report.js'

const LEVELS = ['debug', 'info', 'warn'] as const
/** The time left follows the pace of this many steps. */
const PACE_STEPS = 20

export default definePlugin({
  name: '@rlvr/plugin-log',
  kernel: '^1.0.0',
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      level: { enum: LEVELS, default: 'info', description: 'The least level to show. "warn" also hides progress.' },
      samples: { type: 'integer', minimum: 0, default: 3, description: 'Tasks whose replies are shown at the end.' },
      stallSteps: { type: 'integer', minimum: 1, default: 5, description: 'Steps of tied groups that make a stall.' },
      cutOffShare: {
        type: 'number',
        minimum: 0,
        maximum: 1,
        default: 0.3,
        description: 'The share of cut-off replies above which to warn.',
      },
    },
    additionalProperties: false,
  },
  // The store sends both. They are named here too, so that a plan without a store still gets progress.
  hooks: { metrics: 'observe', summary: 'observe' },
  setup(ctx, options) {
    const { host, plan, position } = ctx
    const quiet = options.level === 'warn'
    const display = new Display(quiet ? { write: (text) => process.stderr.write(text) } : process.stderr)
    const { reporter, print } = host
    host.reporter = {
      message({ level, from, text }) {
        if (LEVELS.indexOf(level) < LEVELS.indexOf(options.level)) return
        display.line(level === 'info' ? text : `${level === 'warn' ? 'Warning' : 'Debug'} (${from}): ${text}`)
      },
      progress: (progress) => quiet || display.progress(progress),
    }
    host.print = (record, text) => display.above(() => print(record, text))
    ctx.onDispose(() => {
      display.close()
      Object.assign(host, { reporter, print })
    })

    const stepsLeft = (): number =>
      plan.stages.slice(position.stage).reduce((sum, { settings }) => sum + settings.steps, -position.stageStep)
    // When recent steps ended, so that the pace counts evaluations and checkpoints too.
    let ends: number[] = []
    const secondsLeft = (): number => (((ends.at(-1)! - ends[0]!) / (ends.length - 1)) * stepsLeft()) / 1000
    const headline = (): string =>
      `step ${position.step + 1}/${position.step + stepsLeft()}${ends.length > 1 ? `, ${duration(secondsLeft())} left` : ''}`
    let advise: ReturnType<typeof createAdvisor>

    ctx.on('stageStart', () => {
      ends = []
      advise = createAdvisor(options, ctx.settings.maxTokens)
      if (plan.stages.length > 1) ctx.log.info(`Stage "${plan.stages[position.stage]!.name}"`)
    })
    ctx.on('tasks', () => {
      if (ends.length === 0) ends.push(performance.now())
      display.lead(headline)
    })
    ctx.on('advantages', () => display.lead(() => `${headline()} · updating`))
    ctx.on('stepEnd', () => {
      ends = [...ends.slice(-PACE_STEPS), performance.now()]
      display.lead(() => '')
    })
    ctx.on('metrics', (metrics) => {
      host.print({ type: 'step', ...metrics }, stepLine(metrics, position.step + stepsLeft(), secondsLeft()))
      for (const warning of advise(metrics)) ctx.log.warn(warning)
    })
    ctx.on('evaluation', (evaluation) => {
      const { replies: _, ...figures } = evaluation
      host.print({ type: 'evaluation', ...figures }, evaluationLine(evaluation))
    })
    ctx.on('runEnd', () => display.lead(() => ''))
    ctx.on('summary', (ending) => {
      host.print({ type: 'summary', ...ending.summary, folder: ending.folder }, summaryText(ending, options.samples))
    })
  },
})
