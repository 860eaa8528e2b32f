// Against the scores and gradients that transformers and PEFT gave in fp32 on a CPU.
import { byPeftName, lossOf, worstDistance } from '../../../support/compare.js'
import { golden, type TinyModel, tinyAdapter, tinyModel } from '../../../support/models.js'
import { type Check, check } from '../../check.js'
import { BOUNDS, DTYPES, type Dtype, scoreGap } from './bounds.js'

/** One of each family. */
const MODELS = ['llama3', 'qwen2-spare', 'qwen3', 'gpt2'] as const

async function compare(check: Check, name: TinyModel, dtype: Dtype): Promise<void> {
  const { model, learner } = await check.open(tinyModel(name), { dtype })
  const { sequences, base, cases } = golden(name)
  const unadapted = await learner.score(sequences)
  const [gaps, distances] = [[scoreGap(unadapted, base)], [] as number[]]
  await learner.setAdapter(await model.readAdapter(tinyAdapter(name)))
  for (const { temperature, derivatives, scores, gradient } of cases) {
    gaps.push(scoreGap(await learner.score(sequences, { temperature }), scores))
    const ours = byPeftName(await learner.gradient(sequences, lossOf(derivatives), { temperature }))
    distances.push(worstDistance(ours, await model.readTensors(gradient)))
  }
  const bounds = BOUNDS[dtype]
  check.hold('scores', Math.max(...gaps), { below: bounds.scores })
  check.hold('gradient', Math.max(...distances), { below: bounds.gradient })
  check.hold('control: no adapter', scoreGap(await learner.score(sequences), unadapted), { above: bounds.scores })
}

export function checkGolden(): void {
  for (const dtype of DTYPES) {
    for (const name of MODELS) check(`${name} in ${dtype} gives the golden values`, (one) => compare(one, name, dtype))
  }
}
