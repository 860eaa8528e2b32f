// The services under test, and the few things that every check does with them.
import {
  type Episode,
  type Grade,
  type Group,
  type Instance,
  type Kernel,
  type RunContext,
  rollOut,
  type Sampler,
  type ScoredEpisode,
  type Scoring,
  type ServiceKind,
  type Services,
  scoreGroups,
  type Task,
} from '@rlvr/core'
import { amend, limitsOf } from '@rlvr/core/helpers'
import { startScoring } from '@rlvr/grading'
import { providersOf } from '@rlvr/signal'

export interface Bench extends Pick<Services, 'dataset' | 'environment' | 'sampler' | 'reward'> {
  kernel: Kernel
  context: RunContext
  tokenizer: Services['model']['tokenizer']
  extractor: Services['extractor'] | undefined
  grader: Services['grader'] | undefined
  learner: Services['learner'] | undefined
  scoring: Scoring
}

/** Starts these services and what they need. Nothing that writes a run folder is among them. */
export async function openBench(kernel: Kernel): Promise<Bench> {
  return {
    kernel,
    context: kernel,
    dataset: await kernel.get('dataset'),
    tokenizer: (await kernel.get('model')).tokenizer,
    environment: await kernel.get('environment'),
    sampler: await kernel.get('sampler'),
    reward: await kernel.get('reward'),
    extractor: await kernel.find('extractor'),
    grader: await kernel.find('grader'),
    learner: await kernel.find('learner'),
    scoring: await startScoring(kernel, ['dataset', 'model', 'environment', 'sampler', 'learner']),
  }
}

/** The id to name in a fix. */
export const idOf = ({ kernel }: Bench, kind: ServiceKind): string => providersOf(kernel, kind)[0]?.id ?? kind

/** Of a wrapper and what it wraps, the one that has `option`. */
export const providerWith = ({ kernel }: Bench, kind: ServiceKind, option: string): Instance | undefined =>
  providersOf(kernel, kind).find(({ plugin }) => Object.hasOwn(Object(plugin.schema).properties ?? {}, option))

/** Such as `extractor.format`. For a plugin without that option, it names the entry. */
export function setting(bench: Bench, kind: ServiceKind, option: string): string {
  const provider = providerWith(bench, kind, option)
  return provider ? `${provider.id}.${option}` : `the entry "${idOf(bench, kind)}"`
}

/** The `phrase` around a setting, or nothing where the run's plugins have no such option. */
export const ifSettable = (
  bench: Bench,
  kind: ServiceKind,
  option: string,
  phrase: (name: string) => string,
): string => (providerWith(bench, kind, option) ? phrase(setting(bench, kind, option)) : '')

/** `answer` in the format that the extractor reads. */
export const written = ({ extractor }: Bench, answer: string): string => extractor?.write?.(answer) ?? answer

/** True if the verifier judges what an episode did, so that it takes even an empty reply and needs no format. */
export const isJudgedByOutcome = ({ grader }: Bench, task: Task): boolean => grader?.answerKind?.(task) === 'outcome'

/** Plays `text` through the environment as the policy's every turn, so that rewards get a true episode. */
export async function playText(bench: Bench, task: Task, text: string): Promise<Episode> {
  const { sampler, tokenizer } = bench
  const tokens = [...tokenizer.encode(text), ...tokenizer.stopIds.slice(0, 1)]
  const zeros = tokens.map(() => 0)
  const actor: Sampler = {
    contextLength: sampler.contextLength,
    sample: async (requests) =>
      requests.map(() => [{ tokens, logprobs: zeros, entropies: zeros, stop: 'end', version: 0 }]),
    sync: async () => {},
  }
  const options = { groupSize: 1, temperature: 1, maxTokens: 8 * tokens.length, seed: 0 }
  // Junk is expected to fail, and to wait for each piece in turn would take minutes.
  const context = { settings: { ...bench.kernel.settings, retrySeconds: 0 }, host: bench.kernel.host }
  const [group] = await rollOut([task], { ...bench, sampler: actor, context }, options)
  return group!.episodes[0]!
}

/** Plays the environment's own solution. */
export async function playExpert(bench: Bench, task: Task): Promise<Episode> {
  const environment: Bench['environment'] = {
    ...limitsOf(bench.environment),
    async reset(task, options) {
      const attempt = await bench.environment.reset(task, options)
      return amend(attempt, { demonstrate: () => attempt.expert!() })
    },
  }
  const options = { groupSize: 1, temperature: 1, maxTokens: Infinity, seed: 0, demonstrate: true }
  const [group] = await rollOut([task], { ...bench, environment }, options)
  return group!.episodes[0]!
}

/** Scores as a training step does. A hook may drop or reorder episodes. */
export async function score({ scoring }: Bench, groups: Group[]): Promise<Group<ScoredEpisode>[]> {
  return (await scoreGroups(groups, scoring)).filter(({ episodes }) => episodes.length > 0)
}

export const isAccepted = ({ verdict }: Grade): boolean => verdict?.verdict === 'accepted'
