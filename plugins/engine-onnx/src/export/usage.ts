// The model card's section on running the export.
import type { ExportedFile, ExportSource } from '@rlvr/core'

const literal = JSON.stringify
const block = (language: string, ...lines: string[]): string => [`\`\`\`${language}`, ...lines, '```'].join('\n')

/** The library's pipeline has a token cap of its own, knows no stop strings, and returns no prefill. */
function asking(source: ExportSource, question: string): string[] {
  const { stop, hiddenStop = [], prefill, maxTokens, frame, model } = source
  if (!frame && !model.tokenizer.chat) return [`console.log(await generate(${literal(question)}))`]
  const stops = stop.map((text) => [text, hiddenStop.includes(text) ? '' : text])
  const hasStops = stops.length > 0
  const options = [maxTokens && `max_new_tokens: ${maxTokens}`, hasStops && 'stopping_criteria: [stopper()]']
  const given = options.some(Boolean) ? `, { ${options.filter(Boolean).join(', ')} }` : ''
  const stopper = [
    '// Each string that ends a completion, and what stays of it.',
    `const stops = ${literal(stops)}`,
    'const stopper = (start) => ([ids]) => {',
    '  const text = generate.tokenizer.decode(ids.slice((start ??= ids.length - 1)))',
    '  return [stops.some(([stop]) => text.includes(stop))]',
    '}',
  ]
  const cut = 'for (const [stop, kept] of stops) if (text.includes(stop)) text = text.split(stop)[0] + kept'
  return [
    ...(hasStops ? stopper : []),
    `const [reply] = await generate([{ role: 'user', content: ${literal(question)} }]${given})`,
    `${hasStops ? 'let' : 'const'} text = reply.generated_text.at(-1).content`,
    ...(hasStops ? [cut] : []),
    `console.log(${prefill ? `${literal(prefill)} + ` : ''}text)`,
  ]
}

export function usageOf(source: ExportSource, files: ExportedFile[], question: string): string {
  const [exact, small] = [files[0]!.path, files.at(-1)!.path]
  return [
    `In Node, transformers.js loads \`${exact}\`. Install it with ` +
      '`npm install --ignore-scripts @huggingface/transformers`, and run this in the folder of these files:',
    block(
      'js',
      "import { pipeline } from '@huggingface/transformers'",
      '',
      "const generate = await pipeline('text-generation', './')",
      ...asking(source, question),
    ),
    `In a browser it loads \`${small}\`. Serve this folder at \`/model/\`, and begin with these lines instead:`,
    block(
      'js',
      "import { env, pipeline } from '@huggingface/transformers'",
      '',
      'env.allowLocalModels = true',
      'env.allowRemoteModels = false',
      "const generate = await pipeline('text-generation', '/model/')",
    ),
    'The library fetches its WebAssembly from a CDN, unless you set `env.backends.onnx.wasm.wasmPaths`.',
  ].join('\n\n')
}
