// Python that asks a merged model or an adapter one question, as training did.
import type { Tokenizer } from '@rlvr/core'
import type { Usage } from '@rlvr/run'
import type { Carried } from '../job.js'
import { promptIdsOf } from '../prompt.js'
import { fenced } from './markdown.js'

/** JSON's strings and lists are Python's too. */
const literal = JSON.stringify

const python = (code: string): string => `In this folder, with Python:\n\n${fenced('python', code)}`

/** It is made up, since a row of the data may be private. */
export const exampleFor = ({ answerKind }: Usage): string =>
  answerKind === 'math' ? 'A shelf holds 17 books and gets 26 more. How many has it now?' : 'Put your question here.'

/** All that the model sees for this question. */
export const promptTextOf = (tokenizer: Tokenizer, usage: Usage, question: string): string =>
  tokenizer.decode(promptIdsOf(tokenizer, usage, question))

export function mergedSnippet(tokenizer: Tokenizer, { frame, stop }: Carried, question: string): string {
  // transformers finds stop strings only with a tokenizer, and the pipeline does not pass its own.
  const options = stop.length > 0 ? `, stop_strings=${literal(stop)}, tokenizer=model.tokenizer` : ''
  const call =
    frame || tokenizer.chat
      ? `model([{"role": "user", "content": question}]${options})[0]["generated_text"][-1]["content"]`
      : `model(question, return_full_text=False${options})[0]["generated_text"]`
  return python(
    `from transformers import pipeline

model = pipeline("text-generation", ".")
question = ${literal(question)}
print(${call})`,
  )
}

export function adapterSnippet(tokenizer: Tokenizer, usage: Usage, { stop, maxTokens }: Carried, question: string) {
  const pieces = promptTextOf(tokenizer, usage, question).split(question)
  return python(
    `from peft import AutoPeftModelForCausalLM
from transformers import PreTrainedTokenizerFast

model = AutoPeftModelForCausalLM.from_pretrained(".", dtype="float32")
tokenizer = PreTrainedTokenizerFast.from_pretrained(model.peft_config["default"].base_model_name_or_path)
question = ${literal(question)}
prompt = ${pieces.map((piece) => literal(piece)).join(' + question + ')}
inputs = tokenizer(prompt, add_special_tokens=False, return_token_type_ids=False, return_tensors="pt")
output = model.generate(
    **inputs,
    do_sample=False,
    repetition_penalty=1.0,
    max_new_tokens=${Number(maxTokens ?? 256)},
    eos_token_id=${literal(tokenizer.stopIds)},
    suppress_tokens=list(range(${tokenizer.size}, model.get_output_embeddings().out_features)) or None,
${stop.length > 0 ? `    stop_strings=${literal(stop)},\n    tokenizer=tokenizer,\n` : ''})
print(tokenizer.decode(output[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True))`,
  )
}
