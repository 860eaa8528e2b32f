// A judge on an engine of its own. It must choose between YES and NO, so a verdict takes one forward pass.

import {
  definePlugin,
  InputError,
  type Json,
  type Learner,
  messageOf,
  type PluginContext,
  type Sampler,
  sequenceOf,
  sum,
  type Tokenizer,
} from '@rlvr/core'
import { createDialogue } from '@rlvr/core/helpers'
import { batched } from './batch.js'
import { folderOption, storeNeed, withCache } from './cache.js'
import { type Failure, isFailure, type Judge, type Ruling } from './judge.js'

const SPELLINGS = [
  ['YES', 'Yes', 'yes'],
  ['NO', 'No', 'no'],
]

interface Engine {
  tokenizer: Tokenizer
  sampler: Sampler
  learner: Learner
}

function logSumExp(values: number[]): number {
  const most = Math.max(...values)
  return most + Math.log(sum(values.map((value) => Math.exp(value - most))))
}

function createLocalJudge(engine: Engine, variables: Record<string, Json>, signal: AbortSignal): Judge {
  const { tokenizer, sampler, learner } = engine
  const dialogue = createDialogue(tokenizer, { variables })
  const special = new Set([...tokenizer.stopIds, ...(tokenizer.specialIds ?? [])])
  const countSpecial = (ids: number[]): number => ids.filter((id) => special.has(id)).length
  // After a plain "Assistant:" a model writes a space first, unless it was taught the bare word.
  const [yeses, noes] = SPELLINGS.map((words) => {
    const spelled = words.flatMap((word) => (tokenizer.chat ? word : [word, ` ${word}`]))
    return [...new Set(spelled.map((word) => tokenizer.encode(word).join()))].map((ids) => ids.split(',').map(Number))
  }) as [number[][], number[][]]
  const verdicts = [...yeses, ...noes]
  const verdictLength = Math.max(...verdicts.map(({ length }) => length))

  function render(content: string): { promptIds: number[]; stop: string[] | undefined } {
    const { promptIds, prefill, stop } = dialogue.open([{ role: 'user', content }])
    // Some templates open the thinking tag, and the verdict comes after it.
    return { promptIds: prefill ? [...promptIds, ...tokenizer.encode('</think>\n\n')] : promptIds, stop }
  }
  const { promptIds: frame, stop } = render('?')

  function encode(prompt: string, room: number): number[] | Failure {
    const { promptIds } = render(prompt)
    if (countSpecial(promptIds) > countSpecial(frame)) {
      return { failure: 'refused', problem: "the text spells one of the judge's special tokens" }
    }
    if (promptIds.length + room <= sampler.contextLength) return promptIds
    return { failure: 'refused', problem: `the text does not fit the judge's ${sampler.contextLength} tokens` }
  }

  const rule = batched(async (prompts: number[][]): Promise<(Ruling | Failure)[]> => {
    signal.throwIfAborted()
    // The engine computes a shared start once: the instruction, a group's question, and each prompt for all spellings.
    const sequences = prompts.flatMap((promptIds) => verdicts.map((tokens) => sequenceOf(promptIds, tokens)))
    const totals = (await learner.score(sequences)).map(({ logprobs }) => sum(logprobs))
    return prompts.map((_, at) => {
      const own = totals.slice(at * verdicts.length, (at + 1) * verdicts.length)
      const lead = logSumExp(own.slice(0, yeses.length)) - logSumExp(own.slice(yeses.length))
      if (Number.isNaN(lead)) return { failure: 'unclear', problem: 'the model gives no finite logprobs' }
      return { yes: lead > 0, probability: 1 / (1 + Math.exp(-Math.abs(lead))) }
    })
  })
  const draft = batched((requests: { promptIds: number[]; maxTokens: number }[]) =>
    sampler.sample(
      requests.map((request) => ({ ...request, stop, seeds: [0], temperature: 0 })),
      { signal },
    ),
  )
  function unavailable(error: unknown): Failure {
    signal.throwIfAborted()
    return { failure: 'unavailable', problem: messageOf(error) }
  }

  return {
    async ask(prompt) {
      const ids = encode(prompt, verdictLength)
      return isFailure(ids) ? ids : rule(ids).catch(unavailable)
    },
    async write(prompt, { maxTokens }) {
      const promptIds = encode(prompt, 1)
      if (isFailure(promptIds)) return promptIds
      return draft({ promptIds, maxTokens }).then(([completion]) => {
        const text = tokenizer.decode(completion!.tokens.filter((id) => !tokenizer.stopIds.includes(id)))
        return { text, cutOff: completion!.stop === 'length' }
      }, unavailable)
    },
  }
}

/** A name says nothing of an adapter, a revision or a folder that was overwritten. What the model computes does. */
async function fingerprint({ tokenizer, learner }: Engine, variables: Record<string, Json>): Promise<unknown> {
  const { promptIds } = createDialogue(tokenizer, { variables }).open([{ role: 'user', content: 'Is it so?' }])
  const [scores] = await learner.score([sequenceOf(promptIds, tokenizer.encode('YES or NO'))])
  return [promptIds, scores!.logprobs.map((value) => value.toFixed(3))]
}

/** Either mistake would give verdicts that look sound. */
function checkEngine({ plan, position }: PluginContext, model: string, engine: string): void {
  const { instances } = plan.stages[position.stage]!
  const providers = (kind: string) => instances.filter(({ plugin }) => plugin.provides?.some((one) => one === kind))
  if (providers('loss').length > 0 && (engine === 'engine' || providers('learner').length === 1)) {
    throw new InputError(
      `the engine "${engine}" holds the policy, so the judge would change as it trains. Add an engine for the judge.`,
    )
  }
  if (providers('model').length > 1 && instances.find(({ id }) => id === engine)!.options.model !== model) {
    throw new InputError(`the engine "${engine}" does not run the judge's model. Set ${engine}.model=${model}.`)
  }
}

export const local = definePlugin({
  name: '@rlvr/plugin-reward-judge#local',
  kernel: '^1.0.0',
  lifetime: 'run',
  schema: {
    type: 'object',
    properties: {
      model: { type: 'string', default: 'judge-model', description: "The id of the judge's model." },
      engine: { type: 'string', default: 'judge-engine', description: 'The id of the engine that runs it.' },
      variables: {
        type: 'object',
        default: { enable_thinking: false },
        description: 'Variables for the chat template.',
      },
      folder: folderOption,
    },
    additionalProperties: false,
  },
  provides: ['judge'],
  requires: ({ model, engine }) => [
    { kind: 'model', id: model },
    { kind: 'sampler', id: engine },
    { kind: 'learner', id: engine },
    storeNeed,
  ],
  async setup(ctx, { model, engine, variables, folder }) {
    checkEngine(ctx, model, engine)
    const { name, tokenizer } = ctx.get('model')
    const parts = { tokenizer, sampler: ctx.get('sampler'), learner: ctx.get('learner') }
    await parts.sampler.sync(0)
    const judge = createLocalJudge(parts, variables as Record<string, Json>, ctx.signal)
    const identity = [name, await fingerprint(parts, variables as Record<string, Json>)]
    ctx.provide('judge', await withCache(ctx, judge, { name, identity, folder, rewinds: true }))
  },
})
