// The device's numbers against transformers', against the CPU's, and the sampler's against the learner's.
import { together } from '../check.js'
import { checkGolden } from './parity/golden.js'
import { checkGradients } from './parity/gradients.js'
import { checkSampling } from './parity/sampling.js'

together(() => {
  checkSampling()
  checkGradients()
  checkGolden()
})
