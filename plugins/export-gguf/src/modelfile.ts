// The Modelfile, from which `ollama create` takes the prompt and the settings.
import { GGUF } from './companions.js'

/**
 * A Modelfile has no escapes. Its parser ends a value at three quotes that end a line, and drops the characters that
 * do not print.
 */
export const fitsModelfile = (value: string): boolean =>
  !/"""[ \t]*[\r\n]|[^\p{L}\p{M}\p{N}\p{P}\p{S} \t\r\n]/u.test(value)

export interface Settings {
  template: string
  /** Each must fit. */
  stop: string[]
  maxTokens: number | undefined
  contextLength: number
}

export const modelfileOf = ({ template, stop, maxTokens, contextLength }: Settings): string =>
  [
    `FROM ./${GGUF}`,
    '',
    "# Greedy, as in evaluation. Ollama's OpenAI endpoints ignore this temperature, and top_k keeps them greedy too.",
    'PARAMETER temperature 0',
    'PARAMETER top_k 1',
    'PARAMETER repeat_penalty 1',
    `PARAMETER num_ctx ${contextLength}`,
    ...(maxTokens ? [`PARAMETER num_predict ${maxTokens}`] : []),
    ...stop.map((value) => `PARAMETER stop """${value}"""`),
    '',
    '# A conversation with no system message of its own gets the training prompt.',
    `TEMPLATE """${template}"""`,
    '',
  ].join('\n')
