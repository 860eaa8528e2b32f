import { definePlugin, type Exporter, InputError, type PluginContext } from '@rlvr/core'
import { architectureOf } from './families.js'
import { withStops } from './frames.js'
import { fitsModelfile } from './modelfile.js'
import { PRECISIONS } from './precisions.js'
import { restore } from './restore.js'
import { runInLlamaCpp } from './runtime.js'
import { checkStops } from './tokenizer.js'
import { usageOf } from './usage.js'
import { write } from './write.js'

export { type LlamaServer, startLlamaServer } from './llama-server.js'

export const createExporter = ({ signal, log }: Partial<Pick<PluginContext, 'signal' | 'log'>> = {}): Exporter => ({
  accept(model, precision = 'f16') {
    if (!Object.hasOwn(PRECISIONS, precision))
      throw new InputError(
        `GGUF has no --precision "${precision}". Choose one of ${Object.keys(PRECISIONS).join(', ')}.`,
      )
    architectureOf(model.config)
    checkStops(model)
    return [precision]
  },
  async write(source, out, [precision]) {
    for (const stop of source.stop.filter((stop) => !fitsModelfile(stop)))
      log?.warn(`A Modelfile cannot hold the stop string ${JSON.stringify(stop)}. Give it to Ollama in "options.stop".`)
    return [await write(withStops(source), out, precision!, signal)]
  },
  restore,
  run: (folder, { precision }) => runInLlamaCpp(folder, precision, signal),
  usage: (source, _, question) => usageOf(withStops(source), question),
})

export default definePlugin({
  name: '@rlvr/plugin-export-gguf',
  kernel: '^1.0.0',
  provides: ['exporter'],
  setup: (ctx) => ctx.provide('exporter', createExporter(ctx)),
})
