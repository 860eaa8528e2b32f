import type { OptimizerSettings } from '@rlvr/core'

export interface AdamState {
  steps: number
  mean: Float32Array
  variance: Float32Array
}

export const freshAdam = (size: number): AdamState => ({
  steps: 0,
  mean: new Float32Array(size),
  variance: new Float32Array(size),
})

export function norm(vector: Float32Array): number {
  let total = 0
  for (let i = 0; i < vector.length; i++) total += vector[i]! * vector[i]!
  return Math.sqrt(total)
}

/** One step of AdamW as PyTorch takes it, after clipping the gradient by its norm. */
export function adamStep(
  weights: Float32Array,
  gradient: Float32Array,
  state: AdamState,
  settings: OptimizerSettings,
  gradNorm: number,
): void {
  const { learningRate, beta1, beta2, epsilon, weightDecay, maxGradNorm } = settings
  const { mean, variance } = state
  const clip = maxGradNorm > 0 ? Math.min(1, maxGradNorm / (gradNorm + 1e-6)) : 1
  state.steps++
  const stepSize = learningRate / (1 - beta1 ** state.steps)
  const varianceScale = 1 / (1 - beta2 ** state.steps)
  const decay = 1 - learningRate * weightDecay
  for (let i = 0; i < weights.length; i++) {
    const g = gradient[i]! * clip
    const m = beta1 * mean[i]! + (1 - beta1) * g
    const v = beta2 * variance[i]! + (1 - beta2) * g * g
    mean[i] = m
    variance[i] = v
    weights[i] = weights[i]! * decay - (stepSize * m) / (Math.sqrt(v * varianceScale) + epsilon)
  }
}
