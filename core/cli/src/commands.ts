// The command's own subcommands.
import { type Command, checkTrainable, countSteps, runPlan } from '@rlvr/core'
import { describePlan, type InstanceDescription } from '@rlvr/run'

const train: Command = {
  description: 'Train a model',
  usage: '[config|preset]',
  runFlags: true,
  recipe: true,
  flags: {
    '--out <dir>': 'the run folder',
    '--resume': 'resume from the newest checkpoint in --out',
    '--from <run>': "start a new run from that run's weights and config",
    '--ui': 'show the run in the browser while it trains',
    '--port <n>': 'the port for --ui',
  },
  async run({ args, host, plan }) {
    const { status } = await runPlan(await plan(args[0]), host)
    return status === 'finished' ? 0 : 1
  },
}

const config: Command = {
  description: 'Print the resolved plugins and options, with their origins',
  usage: '[config|preset]',
  runFlags: true,
  recipe: true,
  async run({ args, host, plan }) {
    const resolved = await plan(args[0])
    checkTrainable(resolved)
    const { stages } = describePlan(await countSteps(resolved, host))
    for (const { name, plugins } of stages) {
      const heading = stages.length > 1 ? `Stage "${name}"\n` : ''
      for (const [at, instance] of plugins.entries()) {
        host.print({ stage: name, ...instance }, (at === 0 ? heading : '') + showInstance(instance))
      }
    }
    const instances = new Map(resolved.stages.flatMap((stage) => stage.instances).map((one) => [one.id, one]))
    for (const { id, plugin, options } of instances.values()) {
      const lack = plugin.lacks?.(options as never)
      if (lack) host.reporter.message({ level: 'warn', from: 'config', text: `${id}: ${lack}` })
    }
  },
}

function showInstance({ id, plugin, options, origins, setBy, reasons = {} }: InstanceDescription): string {
  const [first, ...later] = origins
  const changes = later.length > 0 ? `, overridden by ${later.join(', ')}` : ''
  const lines = Object.entries(options).map(([name, value]) => {
    const origin = [setBy[name] ?? 'default', reasons[name] ?? []].flat().join(': ')
    return `${`  ${name} = ${JSON.stringify(value)}`.padEnd(48)} ${origin}`
  })
  return [`${id.padEnd(13)} ${plugin.padEnd(34)} from ${first}${changes}`, ...lines].join('\n')
}

export const ownCommands: Record<string, Command> = { train, config }
