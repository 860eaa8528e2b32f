// From the command's arguments to the parts that it runs.
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { InputError, messageOf } from '@rlvr/core'
import { findPython } from '../../scripts/python.js'

export interface Part {
  name: string
  /** In parts/, without its ending. */
  module: string
  benchmarkFlags?: string[]
}

export interface Request {
  parts: Part[]
  device: 'cuda' | 'cpu'
  python: string
  out: string
  only: RegExp | undefined
}

const CHECKS = ['conformance', 'parity', 'families', 'learning', 'resume', 'syncs', 'recipe']
const SIZES = {
  cuda: ['--dtype=bfloat16', '--prompts=16', '--group-size=8', '--prompt-tokens=128', '--repeats=3'],
  cpu: ['--prompts=2', '--group-size=2', '--prompt-tokens=16', '--repeats=1', '--threads=1', '--micro-batch=4'],
}
const OPTIONS = {
  device: { type: 'string' },
  out: { type: 'string' },
  python: { type: 'string' },
  only: { type: 'string' },
} as const

function benchmarks(device: Request['device'], flags: string[]): Part[] {
  const hasModel = flags.some((flag) => /^--model(=|$)/.test(flag))
  return (hasModel ? ['model'] : ['0.5b', '1.5b']).flatMap((shape) =>
    [256, 1024].map((tokens) => ({
      name: `benchmark-${shape}-${tokens}`,
      module: 'benchmark',
      benchmarkFlags: [
        ...(hasModel ? [] : [`--shape=${device === 'cuda' ? `qwen2.5-${shape}` : 'tiny'}`]),
        `--reply-tokens=${device === 'cuda' ? tokens : tokens / 32}`,
        '--lengths=uneven',
        ...SIZES[device],
        ...flags,
      ],
    })),
  )
}

const partsFor = (device: Request['device'], flags: string[]): Part[] => [
  ...CHECKS.map((name) => ({ name, module: name })),
  ...benchmarks(device, flags),
]

const namesOf = (parts: Part[]): string => parts.map(({ name }) => name).join(', ')

export const USAGE = `Usage: run [PART...] [--device cuda|cpu] [--out DIR] [--python PATH] [--only REGEX] [-- FLAG...]

  PART      ${namesOf(partsFor('cuda', []))}.
            "benchmark" names the last four. With no part, every one runs.
  --device  cuda by default. cpu rehearses the parts, with a tiny benchmark.
  --out     The folder for the results: gpu-results by default.
  --python  The Python that has PyTorch and transformers.
  --only    Runs only the checks whose names match.
  FLAG      Goes to the step benchmark, as does any other flag.`

/** Splits the arguments into our options, the parts' names, and all that follows a flag of the benchmark. */
function split(args: string[]) {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true })
  const values: Partial<Record<keyof typeof OPTIONS, string>> = {}
  const [names, flags]: [string[], string[]] = [[], []]
  for (const token of tokens) {
    if (token.kind === 'option-terminator') return { values, names, flags: [...flags, ...args.slice(token.index + 1)] }
    if (token.kind === 'option' && Object.hasOwn(OPTIONS, token.name)) {
      if (!token.value || token.value.startsWith('--')) throw new InputError(`${token.rawName} needs a value.`)
      values[token.name as keyof typeof OPTIONS] = token.value
    } else if (token.kind === 'positional' && flags.length === 0) names.push(token.value)
    else flags.push(args[token.index]!)
  }
  return { values, names, flags }
}

function patternOf(only: string | undefined): RegExp | undefined {
  try {
    return only === undefined ? undefined : new RegExp(only)
  } catch (error) {
    throw new InputError(`--only must be a regular expression. ${messageOf(error)}`)
  }
}

export function readRequest(args: string[]): Request {
  const { values, names, flags } = split(args)
  const { device = 'cuda', out = 'gpu-results', python = findPython() ?? 'python3', only } = values
  if (device !== 'cuda' && device !== 'cpu') throw new InputError(`--device must be cuda or cpu, not "${device}".`)
  const all = partsFor(device, flags)
  const named = names.flatMap((wanted) => {
    const found = all.filter(({ name, module }) => wanted === name || wanted === module)
    if (found.length === 0) throw new InputError(`There is no part "${wanted}". There are: ${namesOf(all)}.`)
    return found
  })
  const parts = names.length > 0 ? [...new Set(named)] : all
  if (flags.length > 0 && !parts.some(({ benchmarkFlags }) => benchmarkFlags)) {
    throw new InputError(`Only the benchmark could take ${flags[0]}, and it is not among the parts.\n${USAGE}`)
  }
  return {
    parts,
    device,
    python: /[\\/]/.test(python) ? resolve(python) : python,
    out: resolve(out),
    only: patternOf(only),
  }
}
