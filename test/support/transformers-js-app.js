// What an app asks of transformers.js. It runs in a Node process of its own, or in a page.

/** Bare user messages, with no options but those given. `ids` has each one's prompt and completion, less padding. */
export async function ask({ pipeline }, { folder, questions, batch = 1, loading, options }) {
  const generate = await pipeline('text-generation', folder, loading)
  const [ids, texts, inner] = [[], [], generate.model.generate.bind(generate.model)]
  generate.model.generate = async (inputs) => {
    const [masks, made] = [inputs.attention_mask.tolist(), await inner(inputs)]
    ids.push(...made.tolist().map((row, at) => row.slice(masks[at].indexOf(1n)).map(Number)))
    return made
  }
  for (let at = 0; at < questions.length; at += batch) {
    const chats = questions.slice(at, at + batch).map((content) => [{ role: 'user', content }])
    const replies = (await generate(batch > 1 ? chats : chats[0], options)).flat()
    texts.push(...replies.map(({ generated_text }) => generated_text.at(-1).content))
  }
  const { dtype } = generate.model.sessions.model.config
  await generate.dispose()
  return { ids, texts, dtype }
}
