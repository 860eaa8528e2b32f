// Makes a recipe: looks at the rows, tries the model, and shares out the time.
import { type Config, InputError } from '@rlvr/core'
import { isVerifierName } from '@rlvr/grading/verifiers'
import { workingSeconds } from '@rlvr/hub'
import { REWARD, styleOf, verifierChoice } from './answers.js'
import { audition, OPEN_CAP } from './audition.js'
import { type Choice, choicesIn, configOf, type Recipe } from './choices.js'
import { verifiedFrom } from './demonstrations.js'
import { withFlags } from './flags.js'
import { type Reading, readKind, refuseQueries } from './kinds.js'
import { promptChoice, promptsFor } from './prompts.js'
import { type Rows, readRows } from './rows.js'
import { schedule } from './schedule.js'
import { survey } from './survey.js'
import { recipeText } from './text.js'
import { planOf, tryOut, type Workshop, withoutEngine } from './workshop.js'

export interface RecipeRequest extends Workshop {
  /** What `--verifier` names. */
  verifier?: string | undefined
  /** The recipe of the run that this one goes on from. Its splits, verifier, format and prompt stay. */
  earlier?: Config | undefined
}

export interface MadeRecipe {
  config: Config
  /** The same with the flags written in, so that it stands alone. */
  recipe: Recipe
  /** For people to read. */
  text: string
  /** What it took to make, less any downloads. */
  seconds: number
}

const BUDGET: Choice = { id: 'budget', options: { minutes: 10 }, reason: 'The time for everything. --minutes sets it.' }

/** A wider model gets less beside its larger weights. */
const memoryFor = (width: number): Choice => ({
  id: 'engine',
  options: { memory: width > 768 ? 1280 : 2048 },
  reason: 'MiB on top of the weights, to suit a laptop.',
})

export async function makeRecipe(request: RecipeRequest): Promise<MadeRecipe> {
  const started = workingSeconds()
  const earlier = request.earlier ? choicesIn(request.earlier) : []
  const kept = (id: string): Choice | undefined => earlier.find((choice) => choice.id === id)

  const rows = await readRows(request, kept('data'))
  const reading = readingOf(rows, request.verifier)
  const style = { ...styleOf(reading.kind, rows.sample), ...(kept('extractor') && { extractor: kept('extractor')! }) }
  const verifier = kept('verifier') ?? verifierChoice(reading, request.verifier)
  const choices = [BUDGET, rows.data, verifier, style.extractor, REWARD]

  const plan = await planOf(request, { choices: [...choices, verifiedFrom()], stages: [] })
  const facts = await tryOut(request, withoutEngine(plan), (kernel) => survey(kernel, style))
  const isEmbedded = plan.stages[0]!.instances.some(({ plugin }) => plugin.name === '@rlvr/plugin-engine-onnx')
  if (isEmbedded) choices.push(memoryFor(facts.model.width))
  const spent = (): number => workingSeconds() - started
  const secondsLeft = (): number => facts.minutes * 60 - spent()

  const prompt = kept('environment')?.options
  const trying = prompt
    ? { prompts: [{ name: "the earlier run's prompt", options: prompt }] }
    : { prompts: promptsFor(reading.kind, style, facts.demonstrations.found), style }
  const outcome = await audition(request, { ...facts, ...trying, choices, secondsLeft })
  const { best, trials, maxTokens } = outcome
  const why = maxTokens === OPEN_CAP ? 'Room for a long completion.' : 'Correct completions fit well within this.'
  choices.push(promptChoice(best, trials), { id: 'run', options: { maxTokens }, reason: why })

  const timed = schedule({
    ...outcome,
    seconds: secondsLeft(),
    secondsPerTrial: best.secondsPerTask,
    rows: facts.rows,
    width: facts.model.width,
  })
  const whole = { ...timed, choices: [...choices, ...timed.choices] }
  const recipe = withFlags(whole, await planOf(request, whole))
  return { config: configOf(whole), recipe, text: recipeText(recipe), seconds: Math.ceil(spent()) }
}

function readingOf({ sample, verifierOptions }: Rows, named: string | undefined): Reading {
  const reading = readKind(sample, verifierOptions.database !== undefined)
  if (named === undefined) {
    if (reading?.kind !== 'sql') refuseQueries(sample)
    if (reading) return reading
    throw new InputError(
      'The rows have no answers or tests to check against. Name the column of answers with ' +
        '--set data.reference=COLUMN, or a verifier of your own with --verifier FILE.',
    )
  }
  if (!isVerifierName(named)) return { kind: reading?.kind ?? 'text', reason: '' }
  const kind = named !== 'math' ? named : reading?.kind === 'number' ? 'number' : 'expression'
  return { kind, reason: '' }
}
