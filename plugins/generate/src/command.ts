import { closeSync, fstatSync, mkdirSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import {
  type Command,
  type CommandContext,
  InputError,
  isInputError,
  messageOf,
  type Plan,
  type Task,
} from '@rlvr/core'
import { countsText, posedOf } from './fates.js'
import { direct, entryOf, generateTasks, NAME } from './standalone.js'

const DEFAULT_COUNT = 100
const MAX_COUNT = 100_000

export const generateCommand: Command = {
  description: 'Have a model generate tasks, and write those that are checkable, new and of the right difficulty',
  usage: '[config|preset]',
  flags: {
    '--out <file>': 'the JSONL file to write',
    '--count <n>': `tasks to keep (default: ${DEFAULT_COUNT})`,
    '--kinds <list>': 'what to generate, such as derivative,solve',
  },
  runFlags: true,
  async run(ctx) {
    const { out, count: given = DEFAULT_COUNT, data, steps } = ctx.flags
    const count = Number(given)
    if (!Number.isInteger(count) || count < 1 || count > MAX_COUNT) {
      throw new InputError(
        `--count must be a whole number from 1 to ${MAX_COUNT.toLocaleString('en')}, not "${given}".`,
      )
    }
    if ((data ?? steps) !== undefined)
      throw new InputError('--data and --steps are for training. Use --out and --count.')
    if (typeof out !== 'string') throw new InputError('Name the file to write, as in --out tasks.jsonl.')
    const plan = await planFor(ctx)
    const file = resolve(out)
    // Each task is written as it is kept, so Ctrl-C loses none.
    const handle = create(file)
    try {
      const onTask = (task: Task): void => writeFileSync(handle, `${JSON.stringify(rowOf(task))}\n`)
      const { tasks, counts, fix } = await generateTasks(plan, { count, onTask }, ctx.host)
      if (tasks.length === 0) throw new InputError(`The model generated no usable task. ${countsText(counts)} ${fix}`)
      if (fix)
        ctx.host.reporter.message({
          level: 'warn',
          from: 'generate',
          text: `The model generated no more usable tasks. ${fix}`,
        })
      const record = { type: 'generated', file, tasks: tasks.length, posed: posedOf(counts), ...counts }
      ctx.host.print(record, `${countsText(counts)}\nWrote ${tasks.length} of ${count} tasks to ${file}`)
    } finally {
      const isEmpty = fstatSync(handle).size === 0
      closeSync(handle)
      if (isEmpty) rmSync(file)
    }
  },
}

const rowOf = ({ prompt, reference, domain, fields }: Task): object => ({ prompt, reference, domain, ...fields })

/** Before the work, so that its result cannot be lost. */
function create(file: string): number {
  try {
    mkdirSync(dirname(file), { recursive: true })
    return openSync(file, 'wx')
  } catch (error) {
    throw new InputError(`${file} cannot be made, or exists already (${messageOf(error)}). Choose another --out.`)
  }
}

/** A config without the plugin gets it in place of its data. */
async function planFor({ args, flags, overrides, plan }: CommandContext): Promise<Plan> {
  const hasConfig = readdirSync('.').some((name) => /^rlvr\.config\.([cm]?[jt]s|json|ya?ml)$/.test(name))
  const target = args[0] ?? (hasConfig ? undefined : { plugins: ['r1-zero', direct] })
  const kinds = typeof flags.kinds === 'string' ? flags.kinds.split(',').map((kind) => kind.trim()) : undefined
  // A --set for this plugin does not suit the entry that it replaces. Any other fault comes again below.
  const own = await plan(target).then(entryOf, (error: unknown) => {
    if (!isInputError(error)) throw error
  })
  const id = own?.id ?? 'data'
  return plan(target, [
    { use: NAME, id },
    overrides,
    { preset: '--kinds', plugins: kinds ? [{ id, options: { kinds } }] : [] },
  ])
}
