// The model card's section on running the GGUF.
import type { ExportSource } from '@rlvr/core'
import { GGUF } from './companions.js'
import { fitsModelfile } from './modelfile.js'
import { contextOf } from './write.js'

/** One word of a shell, on one line. */
function word(text: string): string {
  if (!/\p{Cc}/u.test(text)) return `'${text.replaceAll("'", String.raw`'\''`)}'`
  return `$'${JSON.stringify(text).slice(1, -1).replaceAll("'", String.raw`\'`)}'`
}

const block = (...lines: string[]): string => ['```sh', ...lines, '```'].join('\n')

const MISSING_STOPS = "A Modelfile cannot hold every stop string of `-r`, so give them in a request's `options.stop`."

export function usageOf(source: ExportSource, question: string): string {
  const { stop, maxTokens } = source
  const words = source.name.slice(0, 80).match(/[a-z\d]+/gi) ?? ['trained']
  const name = words.join('-').toLowerCase()
  const flags = [
    `-m ${GGUF} -c ${contextOf(source)}`,
    ...(maxTokens ? [`-n ${maxTokens}`] : []),
    // llama.cpp reads escapes in this flag.
    ...stop.map((text) => `-r ${word(text.replaceAll('\\', '\\\\'))}`),
  ]
  const request = JSON.stringify({ messages: [{ role: 'user', content: question }] })
  return [
    'In this folder, with Ollama:',
    block(`ollama create ${name} -f Modelfile`, `ollama run ${name} ${word(question)}`),
    'With llama.cpp, whose flags give the token cap and any stop strings, since a GGUF has no place for them:',
    block(`llama-server ${flags.join(' ')}`, `curl http://127.0.0.1:8080/v1/chat/completions --json ${word(request)}`),
    'Both decode greedily, and add the training prompt to a conversation that has no system message. ' +
      'Their output leaves out any prefill that the prompt ends with, and the stop string that ended it.',
    ...(stop.every(fitsModelfile) ? [] : [MISSING_STOPS]),
  ].join('\n\n')
}
