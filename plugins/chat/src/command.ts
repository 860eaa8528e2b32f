import { type Command, type CommandContext, InputError } from '@rlvr/core'
import { checkOptions, type GenerateOptions, loadFromFlags, modelFlags } from '@rlvr/inference'
import { answerAll, linesOf } from './piped.js'
import { Speakers } from './speakers.js'
import { converse } from './terminal.js'

function optionsOf(flags: CommandContext['flags']): GenerateOptions {
  // What is no number stays text, to be refused by name.
  const number = (text: unknown) => (String(text).trim() && Number.isFinite(Number(text)) ? Number(text) : text)
  const options = {
    maxTokens: number(flags.maxTokens),
    temperature: number(flags.temperature),
    seed: number(flags.seed),
  }
  checkOptions(options as GenerateOptions, (name) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`)
  return options as GenerateOptions
}

export const chat: Command = {
  description: 'Talk to a trained model, or have it answer each line of piped input',
  usage: '<run|model> [question]',
  flags: {
    '--base': "show the base model's answer too",
    '--history': 'in a terminal, let the model see the earlier turns',
    '--max-tokens <n>': "the length cap. By default that of the run's evaluation",
    '--temperature <t>': '0, the default, is greedy',
    '--seed <n>': 'makes sampling repeatable',
    ...modelFlags,
  },
  async run(ctx) {
    const { flags, host } = ctx
    const [target, question] = ctx.args
    const options = optionsOf(flags)
    const isTyped = question === undefined && process.stdin.isTTY
    if (flags.history && !isTyped)
      throw new InputError('--history is for a terminal. Each piped line is a task of its own, so remove the flag.')
    if (question?.trim() === '') throw new InputError('The question is empty. Leave it out to type in the terminal.')

    const speakers = new Speakers(host, flags.json === true, options)
    try {
      speakers.add('trained', await loadFromFlags(ctx))
      if (flags.base) speakers.add('base', await loadFromFlags(ctx, { checkpoint: 'base' }))
      if (isTyped) return await converse(speakers, target!, flags.history === true || !speakers.hasPrompt)
      return await answerAll(speakers, question === undefined ? linesOf(process.stdin, host) : [{ question }])
    } finally {
      await speakers.close()
    }
  },
}
