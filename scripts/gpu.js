// `npm run test:gpu`: checks the PyTorch engine on CUDA, and times it beside TRL. It installs and fetches nothing.
// `--device cpu` rehearses it at a small size. Other flags go to the step benchmark.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { findPython } from './python.js'
import { root } from './workspace.js'

const VITEST = 'node_modules/vitest/vitest.mjs'
const REHEARSAL = [
  '--prompts=2',
  '--prompt-tokens=16',
  '--group-size=2',
  '--reply-tokens=8',
  '--repeats=1',
  '--threads=1',
]

/** @param {string} text @returns {never} */
function refuse(text) {
  console.error(text)
  process.exit(2)
}

const flags = process.argv.slice(2)
const { values } = parseArgs({ options: { device: { type: 'string' }, model: { type: 'string' } }, strict: false })
const device = String(values.device ?? 'cuda')
if (!['cuda', 'cpu'].includes(device)) refuse(`--device must be cuda or cpu, not "${device}".`)
if (![VITEST, 'plugins/engine-torch/dist'].every((path) => existsSync(join(root, path)))) {
  refuse('This command installs nothing. Run `npm run build` first, where there is a network.')
}

const python = findPython() ?? 'python3'
const check = `
import importlib.util, sys
lacking = [name for name in ("torch", "transformers", "peft", "trl", "datasets") if not importlib.util.find_spec(name)]
if lacking: sys.exit("It lacks " + ", ".join(lacking))
import torch
print(torch.cuda.device_count())`
const found = spawnSync(python, ['-c', check], { encoding: 'utf8' })
if (found.status !== 0) {
  const cure = 'Run `node scripts/python.js` where there is a network, or name another in RLVR_PYTHON.'
  refuse(`${python} cannot run the tests. ${found.error?.message ?? found.stderr.trim()}. ${cure}`)
}
const count = device === 'cuda' ? Number(found.stdout) : 2
if (count === 0) refuse(`PyTorch finds no CUDA device from ${python}. To rehearse: npm run test:gpu -- --device cpu`)

const env = {
  ...process.env,
  RLVR_PYTHON: python,
  RLVR_GPU_DEVICE: device,
  RLVR_GPU_COUNT: `${count}`,
  HF_HUB_OFFLINE: '1',
}
/** @param {string} command @param {string[]} args */
const run = (command, ...args) => spawnSync(command, args, { cwd: root, env, stdio: 'inherit' }).status === 0

/** A step's time does not depend on the weights, so random ones stand in for a download. */
function benchmark() {
  const folder = mkdtempSync(join(tmpdir(), 'rlvr-gpu-'))
  const [layers, size] = device === 'cuda' ? ['30', ['--dtype=bfloat16']] : ['2', [...REHEARSAL, '--micro-batch=4']]
  const job = ['step', '--engine=torch', `--device=${device}`, `--model=${folder}`, ...size, ...flags]
  try {
    if (!values.model && !run(python, 'test/python/random_models.py', 'smol', folder, layers)) return false
    return run(process.execPath, 'scripts/bench.js', ...job)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

const parts = {
  'The worker, on recorded calls': () => run(python, 'test/python/torch_replay.py', `--device=${device}`),
  'Conformance, gradients and short trainings': () =>
    run(process.execPath, VITEST, 'run', '--reporter=verbose', 'test/full/torch/gpu.test.ts'),
  'One step beside TRL': benchmark,
}
// A GPU may be lent only briefly, so a failure does not stop the later parts.
const outcomes = Object.entries(parts).map(([name, part]) => {
  console.log(`\n== ${name}, on ${device}`)
  return { name, passed: part() }
})
console.log(`\n${outcomes.map(({ name, passed }) => `${passed ? 'passed' : 'FAILED'}  ${name}`).join('\n')}`)
process.exitCode = outcomes.every(({ passed }) => passed) ? 0 : 1
