// Makes a recipe: looks at the rows, tries the model, and shares out the time.
import { type Config, codeOf, InputError, type Plan } from '@rlvr/core'
import { isVerifierName } from '@rlvr/grading/verifiers'
import { workingSeconds } from '@rlvr/hub'
import { REWARD, styleOf, verifierChoice } from './answers.js'
import { audition, type Brief } from './audition.js'
import { type Choice, choicesIn, configOf, type Recipe } from './choices.js'
import { verifiedFrom } from './demonstrations.js'
import { embeddedChoices } from './embedded.js'
import { chooseEngine, withoutGpu } from './engine.js'
import { withFlags } from './flags.js'
import { type Reading, readKind, refuseQueries } from './kinds.js'
import { largerModel } from './models.js'
import { onCpu } from './on-cpu.js'
import { onGpu } from './on-gpu.js'
import { promptsFor } from './prompts.js'
import { type Rows, readRows } from './rows.js'
import { survey } from './survey.js'
import { recipeText } from './text.js'
import { NO_RECIPE } from './trials.js'
import { instanceOf, planOf, tryOut, UNDECIDED_ENGINE, type Workshop, withoutEngine } from './workshop.js'

export interface RecipeRequest extends Workshop {
  /** What `--verifier` names. */
  verifier?: string | undefined
  /** The recipe of the run that this one goes on from. Its model, splits, verifier, format and prompt stay. */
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

const BUDGET: Choice = {
  id: 'budget',
  options: { minutes: 10 },
  reason: 'The time limit for the whole run. --minutes sets it.',
}

export async function makeRecipe(request: RecipeRequest): Promise<MadeRecipe> {
  const started = workingSeconds()
  const earlier = request.earlier ? choicesIn(request.earlier) : []
  const kept = (id: string): Choice | undefined => earlier.find((choice) => choice.id === id)

  const rows = await readRows(request, kept('data'))
  const reading = readingOf(rows, request.verifier)
  const style = { ...styleOf(reading.kind, rows.sample), ...(kept('extractor') && { extractor: kept('extractor')! }) }
  const verifier = kept('verifier') ?? verifierChoice(reading, request.verifier)
  const choices = [BUDGET, ...[kept('model') ?? []].flat(), rows.data, verifier, style.extractor, REWARD]

  const plan = await planOf(request, { choices: [...choices, UNDECIDED_ENGINE, verifiedFrom()], stages: [] })
  const facts = await tryOut(request, withoutEngine(plan), (kernel) => survey(kernel, style))
  const spent = (): number => workingSeconds() - started
  const secondsLeft = (): number => facts.minutes * 60 - spent()

  const prompt = kept('environment')?.options
  const trying = prompt
    ? { prompts: [{ name: "the earlier run's prompt", options: prompt }] }
    : { prompts: promptsFor(reading.kind, style, facts.demonstrations.found), style }
  const whole = await onBestEngine(request, { ...facts, ...trying, choices, secondsLeft }, plan)
  const recipe = withFlags(whole, await planOf(request, whole))
  return { config: configOf(whole), recipe, text: recipeText(recipe), seconds: Math.ceil(spent()) }
}

/** `given` shows what the flags say of the engine and the model. */
async function onBestEngine(workshop: Workshop, brief: Brief, given: Plan): Promise<Recipe> {
  const entry = instanceOf(given, 'engine')
  let engine = await chooseEngine(workshop, entry, brief.choices)
  if (engine.gpu) {
    const choices = [...brief.choices, ...engine.choices]
    // An adapter, such as that of --from, belongs to the model that it was trained on.
    const isModelFree = instanceOf(given, 'model').origins.length === 1 && entry.options.adapter === undefined
    const larger = isModelFree ? await largerModel(workshop, choices, engine.gpu, brief.minutes) : undefined
    const chosen = larger ? { choices: [...choices, larger.choice], model: larger.model } : { choices }
    try {
      return await audition(workshop, { ...brief, ...chosen }, onGpu())
    } catch (error) {
      if (engine.isAsked || codeOf(error) === NO_RECIPE) throw error
      engine = withoutGpu(workshop, error)
    }
  }
  const choices = [...brief.choices, ...engine.choices]
  const embedded = await embeddedChoices(workshop, { ...brief, choices })
  return audition(workshop, { ...brief, choices: [...choices, ...embedded] }, onCpu())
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
