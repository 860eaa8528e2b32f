import { configure, definePreset, remove, stage, use } from '@rlvr/core'
import data, { mix } from '@rlvr/plugin-data'
import prompt, { route as environments } from '@rlvr/plugin-env-prompt'
import arm, { verifier as goal, tasks as scenes } from '@rlvr/plugin-env-robot'
import { normalize, route as verifiers } from '@rlvr/plugin-reward'
import supervised from '@rlvr/plugin-sft'
import wordProblems from '@rlvr/plugin-tasks'
import writing from '@rlvr/plugin-tasks-writing'
import text from '@rlvr/plugin-verifier-text'
import { base as r1Zero } from '@rlvr/preset-r1-zero'

const asking = (id: string, request = '') =>
  use(prompt, { id, options: { system: '{instruction}', template: `{context}\n\n{prompt}${request}` } })

/** Each domain's environment and verifier, for tasks that name their domain. Give it `--data`. */
export const routes = definePreset('@rlvr/preset-multi-domain#routes', [
  r1Zero,
  configure('extractor', { think: false, instruction: { tags: 'Put your answer in <answer></answer>.' } }),
  asking('plain'),
  asking('exam', '\n\nAnswer with one letter.'),
  asking('abstract', ' Answer yes, no or maybe.'),
  use(arm, { id: 'arm', options: { chat: false, system: 'Commands: pick, place, stack.', spareTurns: 1 } }),
  use(environments, {
    id: 'environment',
    options: { domains: { medqa: 'exam', pubmedqa: 'abstract', robot: 'arm' }, fallback: 'plain' },
  }),
  use(text, { id: 'choice', options: { mode: 'choice' } }),
  use(text, { id: 'decision', options: { mode: 'yes-no' } }),
  // Partial credit would reward an echo of the prompt for most of its rules.
  use(text, { id: 'rules', options: { mode: 'guidelines' } }),
  use(text, { id: 'text' }),
  use(goal, { id: 'goal' }),
  use(verifiers, {
    id: 'router',
    options: {
      domains: { medqa: 'choice', pubmedqa: 'decision', math: 'verifier', robot: 'goal', writing: 'rules' },
      fallback: 'text',
    },
  }),
  use(data, {
    id: 'data',
    options: { hint: 'Give --data FILE, whose column "domain" says medqa, pubmedqa, math, robot or writing.' },
  }),
  // The arm has no answer format to reward, and the supervised stage teaches the others theirs.
  configure('reward', { parts: { format: null } }),
  // `grpo` would rescale each group and undo the domain's scale. Its loss stays, since it weighs short and long replies alike.
  configure('advantage', { method: 'dr-grpo' }),
  use(normalize, { id: 'normalize' }),
  configure('run', { maxTokens: 64 }),
])

const stages = (sft: object, rl: object) => [
  stage('sft', [
    supervised,
    configure('run', { ...sft }),
    configure('optimizer', { learningRate: 7e-4, warmup: 4, schedule: 'linear', floor: 0.1 }),
  ]),
  stage('rl', [configure('run', { ...rl }), configure('optimizer', { learningRate: 1e-4 })]),
]

/** The three domains that need no files. */
export const builtIn = definePreset('@rlvr/preset-multi-domain#builtIn', [
  routes,
  remove('data'),
  use(wordProblems, { id: 'math', options: { maxTerm: 10, maxFactor: 10 } }),
  use(scenes, { id: 'robot', options: { goals: ['place', 'stack', 'clear'], blocks: 3, maxMoves: 1 } }),
  use(writing, { id: 'writing' }),
  use(mix, { id: 'mix', options: { sources: { math: 2, robot: 3, writing: 2 }, domains: { math: 'math' } } }),
  configure('engine', { precision: 'int8' }),
  configure('eval', { tasks: 450 }),
  stages({ steps: 50, prompts: 16 }, { steps: 16, prompts: 16, groupSize: 4 }),
])

const SOURCE = 'a file, a folder or a Hub dataset'

/** Adds the two medical sets. It goes after `builtIn` or `adapt`. */
export const medicine = definePreset('@rlvr/preset-multi-domain#medicine', [
  use(data, {
    id: 'medqa',
    options: {
      // Set here and not in the mix, so that prompts are measured in their own environment.
      domain: 'medqa',
      // Taught only the letter, a model that does not know the answer learns to give the commonest one.
      completion: 'answer',
      hint:
        'This preset needs MedQA (github.com/jind11/MedQA), which is not bundled: rows with "question", "options", ' +
        `"answer" and "answer_idx". Give ${SOURCE} as --set medqa.path=PATH.`,
    },
  }),
  use(data, {
    id: 'pubmedqa',
    options: {
      domain: 'pubmedqa',
      // A small model can learn what a study concluded, but not draw the conclusion from its results.
      context: 'long_answer',
      completion: false,
      hint:
        'This preset needs PubMedQA (github.com/pubmedqa/pubmedqa, data/ori_pqal.json): rows with "question", "long_answer" ' +
        `and "final_decision". Give ${SOURCE} as --set pubmedqa.path=PATH.\n` +
        'To train on math, the robot and writing alone, which need no files, use the preset "multi-domain#builtIn".',
    },
  }),
  configure('mix', { sources: { medqa: 1, pubmedqa: 8 } }),
])

/** Teaches a few dozen examples of a new domain, and rehearses the built-in ones so that they are not forgotten. */
export const adapt = definePreset('@rlvr/preset-multi-domain#adapt', [
  builtIn,
  use(data, {
    id: 'data',
    options: {
      // So few rows have none to spare.
      validation: 0,
      hint:
        "Give the new domain's examples as --data FILE, its test tasks as --set data.test=FILE, and the model to " +
        'adapt as --set engine.adapter=RUN/adapter.',
    },
  }),
  configure('mix', { sources: { data: 5, math: 1, robot: 1, writing: 1 }, domains: { data: 'new' } }),
  configure('eval', { tasks: 400 }),
  stages({ steps: 30 }, { steps: 4 }),
  stage('sft', [configure('optimizer', { learningRate: 4e-4 })]),
])

export default definePreset('@rlvr/preset-multi-domain', [
  builtIn,
  medicine,
  configure('eval', { tasks: 750 }),
  // PubMedQA needs over a pass of its rows.
  stage('sft', [configure('run', { steps: 140 })]),
])
