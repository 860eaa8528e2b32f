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

export function usageOf(source: ExportSource, question: string): string {
  const { stop, maxTokens } = source
  const name =
    source.name
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 80) ?? 'trained'
  const flags = [
    `-m ${GGUF} -c ${contextOf(source)}`,
    ...(maxTokens ? [`-n ${maxTokens}`] : []),
    ...stop.map((text) => `-r ${word(text.replaceAll('\\', '\\\\'))}`),
  ]
  const request = JSON.stringify({ messages: [{ role: 'user', content: question }] })
  return [
    'In this folder, with Ollama:',
    block(`ollama create ${name} -f Modelfile`, `ollama run ${name} ${word(question)}`),
    'With llama.cpp, whose flags give the token cap and any stop strings, since a GGUF has no place for them:',
    block(`llama-server ${flags.join(' ')}`, `curl http://127.0.0.1:8080/v1/chat/completions --json ${word(request)}`),
    'Both decode greedily, and add the prompt of training to a conversation that has no system message. ' +
      'Their output leaves out any prefill that the prompt ends with, and the stop string that ended it.',
    ...(stop.every(fitsModelfile)
      ? []
      : [
          "A Modelfile cannot hold every stop string of this model, so give Ollama those of `-r` in a request's `options.stop`.",
        ]),
  ].join('\n\n')
}
