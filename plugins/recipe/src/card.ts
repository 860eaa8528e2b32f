// A first look for an NVIDIA GPU. It needs no Python, and on a machine with no nvidia-smi it is one failed spawn.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { codeOf } from '@rlvr/core'

/** A figure that nvidia-smi cannot give, such as the memory of a MIG slice, is NaN. */
export interface Card {
  name: string
  freeGiB: number
  driver: number
  capability: number
}

const QUERY = ['--query-gpu=index,uuid,memory.free,driver_version,compute_cap,name', '--format=csv,noheader,nounits']
const LEAST_GIB = 2
/** What PyPI's build of the pinned PyTorch needs, which is for CUDA 13. */
const PYPI = { driver: 580, capability: 7.5 }

/** The card that CUDA is likely to take first. Throws if nvidia-smi is there and fails. */
export async function findCard(signal?: AbortSignal): Promise<Card | undefined> {
  const wanted = process.env.CUDA_VISIBLE_DEVICES?.split(',')[0]?.trim()
  if (wanted !== undefined && !/^(\d|GPU-|MIG-)/.test(wanted)) return undefined
  const { stdout } = await promisify(execFile)('nvidia-smi', QUERY, { signal, timeout: 20_000 }).catch((error) => {
    if (codeOf(error) === 'ENOENT') return { stdout: '' }
    throw new Error(`nvidia-smi failed. ${error.stdout || error.stderr || ''}`, { cause: error })
  })
  const isVisible = ([index, uuid]: string[]): boolean =>
    wanted === undefined || wanted === index || uuid!.startsWith(wanted) || wanted.startsWith('MIG-')
  const cards = stdout
    .split('\n')
    .map((line) => line.trim().split(', '))
    .filter((fields) => fields.length >= 6 && isVisible(fields))
    .map(([, , free, driver, capability, ...name]) => ({
      name: name.join(', '),
      freeGiB: Number(free) / 1024,
      driver: Number.parseInt(driver!, 10),
      capability: Number(capability),
    }))
  // CUDA puts the fastest first, and keeps the order of equals.
  return cards.toSorted((a, b) => b.capability - a.capability)[0]
}

/** What rules the card out before 6 GB are installed for it. A Python of the user's own may have another build. */
export function obstacleOf({ name, freeGiB, driver, capability }: Card, hasOwnPython: boolean): string | undefined {
  if (freeGiB < LEAST_GIB) return `${name} has ${freeGiB.toFixed(1)} GiB free, and a recipe needs ${LEAST_GIB}.`
  if (hasOwnPython) return undefined
  const lack =
    (process.platform === 'win32' && 'has no CUDA on Windows') ||
    (capability < PYPI.capability && `does not run on ${name}`) ||
    (driver < PYPI.driver && `needs driver ${PYPI.driver} or newer, and this is ${driver}`)
  return lack ? `PyPI's PyTorch ${lack}. Name a Python with another build in RLVR_PYTHON.` : undefined
}
