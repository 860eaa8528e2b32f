// An environment from scratch: the model finds a number, and is told "higher" or "lower" after each guess.
import {
  accepted,
  configure,
  createDialogue,
  createRandom,
  defineConfig,
  definePlugin,
  defineVerifier,
  rejected,
  remove,
  type Task,
  use,
} from 'rlvr'

const [MOST, GUESSES] = [15, 4]

const game = definePlugin({
  name: 'guess',
  kernel: '^1.0.0',
  provides: ['environment'],
  requires: ['model'],
  setup(ctx) {
    const dialogue = createDialogue(ctx.get('model').tokenizer)
    ctx.provide('environment', {
      reset({ prompt }, { seed }) {
        const secret = createRandom(seed).int(1, MOST)
        let [low, high, turns] = [1, MOST, 0]
        return {
          ...dialogue.open(typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt),
          expert: () => dialogue.say(String((low + high) >> 1)),
          step(action) {
            const guess = action.stop === 'length' ? NaN : Number(/^\s*(\d+)\W*$/.exec(action.text)?.[1])
            const outcome = { found: guess === secret, turns: ++turns }
            if (outcome.found || turns === GUESSES) return { done: true, outcome }
            if (guess < secret) low = Math.max(low, guess + 1)
            if (guess > secret) high = Math.min(high, guess - 1)
            const hint = Number.isNaN(guess) ? 'Give only a number.' : guess < secret ? 'Higher.' : 'Lower.'
            return { done: false, observation: dialogue.observe(action, hint), outcome }
          },
        }
      },
    })
  },
})

const found = defineVerifier({
  name: 'found',
  answerKind: 'outcome',
  bounded: true,
  verify: ({ episode }) => (episode?.outcome?.found ? accepted() : rejected('not-found')),
})

// Every game has the same prompt. The seed, which differs by task and step, picks the secret.
const games = (split: string, length: number): Task[] =>
  Array.from({ length }, (_, at) => ({ id: `${split}-${at}`, prompt: `Guess my number, from 1 to ${MOST}.` }))

const tasks = definePlugin({
  name: 'games',
  kernel: '^1.0.0',
  provides: ['dataset'],
  setup: (ctx) => ctx.provide('dataset', { take: (count) => games('train', count), heldOut: games }),
})

export default defineConfig({
  maxTokens: 128,
  plugins: [
    'r1-zero',
    use(tasks, { id: 'data' }),
    use(game, { id: 'environment' }),
    use(found, { id: 'verifier' }),
    remove('extractor'),
    configure('reward', { parts: { format: null } }),
    { stage: 'warm-up', plugins: ['@rlvr/plugin-sft', configure('run', { steps: 10 })] },
    { stage: 'rl', plugins: [] },
  ],
})
