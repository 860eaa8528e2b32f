import { definePlugin, type GradedEpisode, type Grader, rejected } from '@rlvr/core'

export default definePlugin({
  name: '@rlvr/plugin-reward',
  kernel: '^1.0.0',
  schema: {
    type: 'object',
    properties: {
      parts: {
        description: 'The named parts of the reward.',
        type: 'object',
        default: { accuracy: { type: 'verification' } },
        additionalProperties: {
          type: 'object',
          properties: {
            type: { enum: ['verification', 'format'], description: 'What the part measures.' },
            weight: { type: 'number', default: 1, description: 'Its share of the total.' },
          },
          required: ['type'],
          additionalProperties: false,
        },
      },
    },
    additionalProperties: false,
  },
  provides: ['grader', 'reward'],
  requires: [
    { kind: 'extractor', optional: true },
    { kind: 'verifier', optional: true },
  ],
  setup(ctx, { parts }) {
    const [extractor, verifier] = [ctx.find('extractor'), ctx.find('verifier')]
    const grade: Grader['grade'] = async (task, episode, { lenient } = {}) => {
      const kind = typeof verifier?.answerKind === 'function' ? verifier.answerKind(task) : verifier?.answerKind
      const request = { text: episode.text, task, lenient, kind, truncated: episode.stop === 'length' }
      const found = extractor?.extract(request) ?? { answer: episode.text }
      if (!verifier) return { answer: found.answer, verdict: null }
      if (found.answer === null) return { answer: null, verdict: rejected(found.reason) }
      return { answer: found.answer, verdict: await verifier.verify({ answer: found.answer, task, episode }) }
    }
    const measure = (type: string, { answer, verdict }: GradedEpisode): number =>
      type === 'format' ? Number(answer !== null) : (verdict?.score ?? 0)
    ctx.provide('grader', { grade })
    ctx.provide('reward', {
      score: ({ episodes }) =>
        episodes.map((episode) => {
          if (episode.verdict?.verdict === 'unscorable') return null
          const values = Object.entries(parts).map(([name, { type }]) => [name, measure(type, episode)] as const)
          const total = values.reduce((sum, [name, value]) => sum + parts[name]!.weight * value, 0)
          return { total, parts: Object.fromEntries(values), confidence: episode.verdict?.confidence ?? 1 }
        }),
    })
  },
})
