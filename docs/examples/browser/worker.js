// Runs the model in `model/` in a worker thread. It receives a question and streams the completion to the page.
import { env, pipeline } from './node_modules/@huggingface/transformers/dist/transformers.min.js'

/** @param {string} path */
const beside = (path) => new URL(path, import.meta.url)

// Everything comes from this page's own server, and not from the Hub or a CDN.
env.allowLocalModels = true
env.allowRemoteModels = false
const runtime = beside('node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded')
env.backends.onnx.wasm.wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` }
// The library's caches never look for a newer file, so they would hide a new export.
env.useBrowserCache = false
env.useWasmCache = false

const loading = pipeline('text-generation', beside('model').pathname, {
  progress_callback({ status, file, progress }) {
    if (status === 'progress' && file.includes('.onnx')) postMessage({ type: 'loading', percent: progress })
  },
})
loading.then(
  () => postMessage({ type: 'ready' }),
  (error) => postMessage({ type: 'broken', message: String(error.message ?? error) }),
)

/** @param {string} question */
async function answer(question) {
  const { model, tokenizer } = await loading
  // The export sets these options, but the library's pipeline does not apply them.
  const { max_new_tokens = 256, prefill = '', stop_strings = [], hidden_stop_strings = [] } = model.generation_config
  const inputs = tokenizer.chat_template
    ? tokenizer.apply_chat_template([{ role: 'user', content: question }], { add_generation_prompt: true })
    : tokenizer(question)
  const start = inputs.input_ids.dims[1]
  const context = model.config.max_position_embeddings ?? model.config.n_positions ?? Infinity
  if (start >= context) throw new Error(`The prompt has ${start} tokens, and the model takes ${context}. Shorten it.`)

  /** Posts the text so far, and returns whether a stop string has ended it. @param {bigint[][]} batch */
  function follow([ids]) {
    const whole = tokenizer.decode(ids.slice(start), { skip_special_tokens: true })
    const ends = stop_strings
      .filter((stop) => whole.includes(stop))
      .map((stop) => whole.indexOf(stop) + (hidden_stop_strings.includes(stop) ? 0 : stop.length))
    postMessage({ type: 'text', text: prefill + whole.slice(0, Math.min(...ends)), tokens: ids.length - start })
    return [ends.length > 0]
  }
  const room = Math.min(max_new_tokens, context - start)
  await model.generate({ ...inputs, max_new_tokens: room, stopping_criteria: [follow] })
}

addEventListener('message', ({ data }) =>
  answer(data).then(
    () => postMessage({ type: 'done' }),
    (error) => postMessage({ type: 'failed', message: String(error.message ?? error) }),
  ),
)
