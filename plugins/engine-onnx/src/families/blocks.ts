// What the families since Llama are made of.
import { byLayer, numberIn, ropeIn } from '@rlvr/model-config'
import { add, mul, reshape, rmsNorm, scalar, silu, type Value } from '../graph/ops.js'
import { type Architecture, expectSetting, type Layer, type ModelConfig, type Parts } from './family.js'
import { ropeFrequencies } from './rope.js'

export interface Attention {
  qkvBias?: boolean
  outputBias?: boolean
  /** The name of the output's module. */
  output?: string
  /** How the name ends of an RMS norm on each head's query and key, if there is one. */
  headNorm?: string
  /** What the scores are divided by the root of, if not the head's width. */
  scoreWidth?: number
  rotates?: boolean
}

export interface Mlp {
  names?: readonly [gate: string, up: string, down: string]
  activation?(x: Value): Value
  bias?: boolean
}

/** `normOffset` is added to the stored weights of every norm. */
export function blocksOf(config: ModelConfig, normOffset = 0) {
  const hidden = numberIn(config, 'hidden_size')
  const inner = numberIn(config, 'intermediate_size')
  const heads = numberIn(config, 'num_attention_heads')
  const kvHeads = numberIn(config, 'num_key_value_heads')
  const headDim = numberIn(config, 'head_dim')
  const epsilon = numberIn(config, 'rms_norm_eps')

  function norm(x: Value, name: string, { weight }: Pick<Parts, 'weight'>, size = hidden): Value {
    const stored = weight(`${name}.weight`, [size])
    return rmsNorm(x, normOffset ? add(stored, scalar(normOffset)) : stored, epsilon)
  }

  function attention(x: Value, parts: Parts, how: Attention): Value {
    const { output = 'o_proj', headNorm, scoreWidth = headDim, rotates = true } = how
    const project = (name: string, count: number): Value =>
      parts.linear(`self_attn.${name}_proj`, x, hidden, count * headDim, how.qkvBias)
    function position(name: string, count: number): Value {
      const [wide, byHead] = [count * headDim, headDim].map((width) => [-1, width]) as [number[], number[]]
      let y = project(name, count)
      if (headNorm)
        y = reshape(norm(reshape(y, byHead, wide), `self_attn.${name}_${headNorm}`, parts, headDim), wide, byHead)
      return rotates ? parts.rope(y, count) : y
    }
    const q = position('q', heads)
    const scaled = scoreWidth === headDim ? q : mul(q, scalar(Math.sqrt(headDim / scoreWidth)))
    const attended = parts.attend(scaled, position('k', kvHeads), project('v', kvHeads))
    return parts.linear(`self_attn.${output}`, attended, heads * headDim, hidden, how.outputBias)
  }

  function mlp(x: Value, { linear }: Parts, { names, activation = silu, bias }: Mlp): Value {
    const [gate, up, down] = names ?? ['mlp.gate_proj', 'mlp.up_proj', 'mlp.down_proj']
    const gated = mul(activation(linear(gate, x, hidden, inner, bias)), linear(up, x, hidden, inner, bias))
    return linear(down, gated, inner, hidden, bias)
  }

  /** A layer of attention, with the rope and the window of its type. */
  const attending = (type: string, forward: Layer['forward'], rotates = true): Layer => ({
    forward,
    ...(rotates && { ropeFrequencies: ropeFrequencies(ropeIn(config, type), headDim) }),
    ...(type === 'sliding_attention' && { window: numberIn(config, 'sliding_window') }),
  })

  /** `make` is called once for each kind: a type among `types`, with or without rope. */
  function layersOf(types: string[], make: (type: string, rotates: boolean) => Layer, ropes?: unknown[]): Layer[] {
    const kinds: Record<string, Layer> = {}
    return byLayer(config, 'layer_types').map((given, at) => {
      const [type, rotates] = [String(given), !ropes || !!ropes[at]]
      expectSetting({ layer_types: type }, 'layer_types', ...types)
      kinds[`${type} ${rotates}`] ??= make(type, rotates)
      return kinds[`${type} ${rotates}`]!
    })
  }

  const architecture = (layers: Layer[], finalNorm = 'norm'): Architecture => ({
    layers,
    hidden,
    heads,
    kvHeads,
    headDim,
    contextLength: numberIn(config, 'max_position_embeddings'),
    root: 'model',
    layerList: 'layers',
    embedding: 'embed_tokens',
    tiedHead: config.tie_word_embeddings === true,
    finalNorm: (x, parts) => norm(x, finalNorm, parts),
  })

  return { hidden, norm, attention, mlp, attending, layersOf, architecture }
}

export const FULL_OR_SLIDING = ['full_attention', 'sliding_attention']

export const attentionBias = ({ attention_bias }: ModelConfig): Attention => ({
  qkvBias: attention_bias === true,
  outputBias: attention_bias === true,
})
