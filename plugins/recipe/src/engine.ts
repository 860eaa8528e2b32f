// Chooses the engine. The user's choice wins, and otherwise PyTorch is taken once it has computed on a GPU.
import { type Instance, type Learner, messageOf, sequenceOf } from '@rlvr/core'
import { findCard, obstacleOf } from './card.js'
import type { Choice } from './choices.js'
import { isUndecided, planOf, tryOut, type Workshop, warn } from './workshop.js'

export interface Engine {
  choices: Choice[]
  /** Given if it computes on one. */
  gpu?: { name: string; gib: number } | undefined
  /** The user asked for it, so no other may take its place. */
  isAsked?: boolean
}

const TORCH = '@rlvr/plugin-engine-torch'

/** Both engines take `auto`, so the run also opens on a machine with no GPU, and with either of them. */
const torch = (reason: string): Choice => ({ id: 'engine', use: TORCH, options: { device: 'auto' }, reason })

/** `given` is the engine's entry as the flags leave it, and `choices` are those made so far. */
export async function chooseEngine(workshop: Workshop, given: Instance, choices: Choice[]): Promise<Engine> {
  const { device = 'auto', python = process.env.RLVR_PYTHON } = given.options
  const isAsked = given.plugin.name === TORCH || (isUndecided(given) && device !== 'auto' && device !== 'cpu')
  if (isAsked) {
    const gpu = device === 'cpu' ? undefined : await openTorch(workshop, choices)
    return { choices: [torch(`Chosen on the command line. ${gpu ? on(gpu) : 'It is sized for a CPU.'}`)], gpu, isAsked }
  }
  if (!isUndecided(given) || device === 'cpu') return { choices: [] }

  try {
    const card = await findCard(workshop.host.signal)
    if (!card) return { choices: [] }
    const obstacle = obstacleOf(card, !!python)
    if (obstacle) return withoutGpu(workshop, obstacle)
    const install = python ? '' : ' The first time, that installs up to 6 GB, which takes minutes.'
    const notice = `Trying ${card.name} with PyTorch.${install} To stay on the CPU, add --engine onnx.`
    const gpu = await openTorch(workshop, choices, notice)
    if (!gpu) return withoutGpu(workshop, `PyTorch cannot use ${card.name}. Check that its build suits the driver.`)
    // Other programs may hold a part of the card.
    const usable = card.freeGiB < gpu.gib ? { ...gpu, gib: card.freeGiB } : gpu
    return { choices: [torch(`${on(usable)} --engine onnx stays on the CPU.`)], gpu: usable }
  } catch (error) {
    return withoutGpu(workshop, error)
  }
}

const on = ({ name, gib }: NonNullable<Engine['gpu']>): string =>
  `PyTorch computes on ${name}, with ${gib.toFixed(0)} GiB.`

/** Loads the model, and runs a few tokens through it. */
async function openTorch(workshop: Workshop, choices: Choice[], notice?: string): Promise<Engine['gpu']> {
  const plan = await planOf(workshop, { choices: [...choices, torch('')], stages: [] })
  const gpu = await tryOut(workshop, plan, async (kernel): Promise<Learner['gpu']> => {
    // From here on everything is shown, since the engine says what it installs and where.
    kernel.host.reporter = (await kernel.find('reporter')) ?? kernel.host.reporter
    if (notice) kernel.host.reporter.message({ level: 'info', from: 'recipe', text: notice })
    const learner = await kernel.get('learner')
    const [scores] = await learner.score([sequenceOf([0, 1], [2, 3])])
    if (!scores!.logprobs.every(Number.isFinite)) throw new Error("PyTorch's logprobs are not finite.")
    return learner.gpu
  })
  return gpu && { name: gpu.name, gib: gpu.bytes / 2 ** 30 }
}

/** The default engine, with the cause in one line. */
export function withoutGpu(workshop: Workshop, cause: unknown): Engine {
  workshop.host.signal?.throwIfAborted()
  const reason = `The GPU is not used: ${gistOf(cause)}`
  warn(workshop, `${reason} Using the CPU instead.`)
  return { choices: [{ id: 'engine', options: { device: 'auto' }, reason }] }
}

/** The first line says what failed, and the last line of a traceback says why. */
export function gistOf(cause: unknown): string {
  const lines = messageOf(cause).trim().split('\n')
  const text = [...new Set([lines[0]!, lines.at(-1)!])].map((line) => line.slice(0, 300)).join(' ')
  return text.replace(/\s+/g, ' ').replace(/[^.?]$/, '$&.')
}
