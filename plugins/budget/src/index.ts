import { definePlugin, mean, type PluginContext } from '@rlvr/core'
import { workingSeconds as now } from '@rlvr/hub'
import type { Budget } from '@rlvr/run'
import { type Forecast, forecast } from './forecast.js'

/** The pace follows this many steps. */
const PACE_STEPS = 20
/** Kept back for what is not timed: starting the process, and writing the last checkpoint and the weights. */
const MARGIN = { seconds: 4, share: 0.015 }
/** The most of the limit that one evaluation before training may take. */
const OPENING_SHARE = 0.15

/** Seconds, as kept in checkpoints. */
type Timings = { elapsed: number; steps: number[]; stage: number; perEpisode: number | null; reason: string | null }
type Work = Parameters<Budget['expect']>[0]

const NO_WORK: Work = { perStep: 0, closing: 0, secondsLeft: () => Infinity }

export default definePlugin({
  name: '@rlvr/plugin-budget',
  kernel: '^1.0.0',
  mayChange: true,
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      minutes: {
        type: 'number',
        exclusiveMinimum: 0,
        description:
          'The time limit for the whole run, including evaluations and summed over resumes. Downloads do not count.',
      },
      spent: {
        type: 'number',
        minimum: 0,
        description: 'Seconds of the limit that were already spent on making a recipe.',
      },
    },
    additionalProperties: false,
  },
  provides: ['budget'],
  requires: ({ minutes }) => (minutes === undefined ? [] : ['model']),
  async setup(ctx, { minutes = Infinity, spent = 0 }) {
    // The clock starts once the download is over.
    if (minutes < Infinity) await ctx.get('model').weights()
    keepTime(ctx, minutes, spent)
  },
})

function keepTime(ctx: PluginContext, minutes: number, spent: number): void {
  const { position, plan } = ctx
  const opened = now()
  let timings: Timings = { elapsed: spent, steps: [], stage: 0, perEpisode: null, reason: null }
  const works = new Map<number, Work>()
  /** When the step in progress began, moved on by any evaluation since. */
  let running: { step: number; since: number } | undefined
  let horizon: number | undefined
  const outOfTime = `no further step fits into the limit of ${minutes} minutes`

  const left = (): number => minutes * 60 - timings.elapsed - (now() - opened)
  const spendable = (): number =>
    minutes < Infinity ? left() - MARGIN.seconds - MARGIN.share * minutes * 60 : Infinity

  function look(): Forecast | undefined {
    // Done here and not in `stepEnd`, since the log asks before that hook reaches this plugin.
    if (running && running.step < position.step) {
      const seconds = now() - running.since
      timings.steps = [...timings.steps, seconds].slice(-PACE_STEPS)
      timings.stage += seconds
      running = { step: position.step, since: now() }
    }
    if (timings.steps.length === 0) return undefined
    const { perStep, closing, secondsLeft } = works.get(position.stage) ?? NO_WORK
    const pace = mean(timings.steps)
    const perEpisode = timings.perEpisode ?? pace / (ctx.settings.prompts * ctx.settings.groupSize)
    const [own, ...later] = plan.stages.slice(position.stage).map(({ settings }) => settings.steps)
    return forecast({
      left: spendable(),
      stageLeft: secondsLeft(),
      stageSpent: timings.stage,
      step: pace + perStep * perEpisode,
      closing: closing * perEpisode,
      stepsToCome: [own! - position.stageStep, ...later],
    })
  }

  function decide(): string | undefined {
    const outlook = look()
    // Until then the schedule ignores the clock, so that a run which ends in time repeats exactly.
    horizon = outlook?.isLate ? position.stageStep + Math.max(1, outlook.steps) : undefined
    timings.reason = outlook?.isSpent ? outOfTime : null
    return timings.reason ?? undefined
  }

  ctx.provide('budget', {
    steps: () => Math.min(horizon ?? Infinity, ctx.settings.steps),
    secondsLeft: () => look()?.seconds,
    allowance: (moment) =>
      moment === 'opening' ? Math.min(OPENING_SHARE * minutes * 60, left() / 3) : left() - MARGIN.seconds,
    expect: (work) => void works.set(position.stage, work),
    evaluated(episodes, seconds) {
      timings.perEpisode = seconds / episodes
      if (running) running.since += seconds
    },
  })
  ctx.on('stageStart', ({ resumed }) => {
    ;[running, horizon] = [undefined, undefined]
    if (!resumed) timings = { ...timings, steps: [], stage: 0 }
  })
  // The limit has changed since it stopped the run, and may now leave room.
  ctx.on('reconsider', ({ reason }) =>
    reason === timings.reason && reason !== outOfTime ? { reason: decide() } : undefined,
  )
  ctx.on('tasks', () => {
    running ??= { step: position.step, since: now() }
  })
  ctx.on('report', look)
  ctx.on('stop', decide)
  ctx.on('checkpoint', (state) => {
    state[ctx.id] = { ...timings, elapsed: timings.elapsed + now() - opened }
  })
  ctx.on('restore', (state) => {
    timings = (state[ctx.id] as Timings | undefined) ?? timings
  })
}
