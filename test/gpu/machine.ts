// What this machine has, and whether that is enough for the parts.
import { spawnSync } from 'node:child_process'
import { cpus } from 'node:os'
import { fileURLToPath } from 'node:url'
import { InputError } from '@rlvr/core'
import type { Request } from './request.js'

export interface Machine {
  cpu: string | undefined
  cards: string[]
  /** A library that is missing is null. */
  versions: Record<string, string | null>
}

const ENGINE = ['torch', 'transformers', 'safetensors', 'numpy']
const PEER = ['accelerate', 'peft', 'trl']

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

export function inspect({ python, device, parts }: Request): Machine {
  const libraries = [...ENGINE, ...PEER, 'datasets', 'triton', 'vllm']
  const probe = spawnSync(python, [here('machine.py'), ...libraries], { encoding: 'utf8' })
  const fix = 'Name another Python with --python.'
  if (probe.status !== 0) throw new InputError(`${python} failed: ${probe.error?.message ?? probe.stderr}\n${fix}`)
  const { cards, versions }: Machine = JSON.parse(probe.stdout.trim().split('\n').at(-1)!)
  const needed = [...ENGINE, ...(parts.some(({ module }) => module === 'benchmark') ? PEER : [])]
  const missing = needed.filter((name) => !versions[name])
  if (missing.length > 0) {
    throw new InputError(
      `${python} lacks ${missing.join(', ')}. ${fix} In a clone, \`node scripts/python.js\` makes one.`,
    )
  }
  if (device === 'cuda' && cards.length === 0) {
    throw new InputError(`PyTorch finds no CUDA device from ${python}. To rehearse without one, add --device cpu.`)
  }
  return { cpu: cpus()[0]?.model, cards, versions: { node: process.versions.node, ...versions } }
}
