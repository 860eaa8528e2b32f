import { type Attempt, definePlugin, type Json, type Message, type OptionsOf, type Task } from '@rlvr/core'
import { createDialogue, type Dialogue, rewordQuestion } from '@rlvr/core/helpers'
import { commandsIn, spell } from './commands.js'
import { nextCommand, planFor } from './expert.js'
import { problemOf } from './problem.js'
import { describe, perform, unmet } from './world.js'

const schema = {
  type: 'object',
  properties: {
    system: {
      type: 'string',
      default:
        'You control a robot arm. End each reply with one command, on a line of its own:\n' +
        'pick BLOCK: lift a block that has nothing on it\n' +
        'place SPOT: set the block down on a spot, such as the table\n' +
        'stack BLOCK: set it down on another block\n' +
        'look: see where everything is',
      description: 'Explains the commands, for tasks that have no system message.',
    },
    spareTurns: {
      type: 'integer',
      minimum: 0,
      default: 4,
      description: 'How many more turns than the expert the model may take.',
    },
    maxTurns: { type: 'integer', minimum: 1, description: 'A fixed limit on turns, instead of spareTurns.' },
    chat: {
      type: 'boolean',
      description:
        'Use the chat template, or a console with one line a turn. By default the template, if there is one.',
    },
    variables: {
      type: 'object',
      default: {},
      description: 'Variables for the chat template, such as enable_thinking.',
    },
  },
  additionalProperties: false,
} as const

function opening(task: Task, scene: string, system: string): Message[] {
  const messages = rewordQuestion(task, (goal) => [task.context, `Scene: ${scene}.`, goal].filter(Boolean).join('\n'))
  return system && messages[0]?.role !== 'system' ? [{ role: 'system', content: system }, ...messages] : messages
}

function begin(task: Task, dialogue: Dialogue, options: OptionsOf<typeof schema>): Attempt {
  const { world: start, goal } = problemOf(task)
  const limit = options.maxTurns ?? planFor(start, goal).length + options.spareTurns
  const opened = dialogue.open(opening(task, describe(start), options.system))
  let [world, prefill, turns, errors] = [start, opened.prefill ?? '', 0, 0]
  return {
    ...opened,
    expert: () =>
      dialogue.say(
        `${prefill.includes('<think>') ? '</think>\n' : ''}${spell(nextCommand(world, goal)!)}${options.chat ? '' : '\n'}`,
      ),
    step(action) {
      // A command that was cut off may be the start of another.
      const [command, extra] = action.stop === 'length' ? [] : commandsIn(prefill + action.text)
      const result =
        command && !extra
          ? perform(world, command)
          : { world, report: extra ? 'error: one command a turn' : 'error: not a command', refused: true }
      world = result.world
      errors += Number(result.refused)
      const outcome = { scene: Object.fromEntries(world.on), turns: ++turns, errors }
      if (turns >= limit || action.stop === 'length' || unmet(world, goal).length === 0) return { done: true, outcome }
      const observation = dialogue.observe(action, result.report)
      prefill = observation.prefill ?? ''
      return { done: false, observation, outcome }
    },
  }
}

export const environment = definePlugin({
  name: '@rlvr/plugin-env-robot',
  kernel: '^1.0.0',
  schema,
  provides: ['environment'],
  requires: ['model'],
  setup(ctx, options) {
    const { tokenizer } = ctx.get('model')
    const { chat = !!tokenizer.chat } = options
    const dialogue = createDialogue(tokenizer, {
      chat,
      variables: options.variables as Record<string, Json>,
      labels: { user: '', assistant: '>' },
      stop: chat ? [] : ['\n'],
    })
    ctx.provide('environment', { reset: (task) => begin(task, dialogue, { ...options, chat }) })
  },
})
