// Token ids and rendered chats, against transformers.
import { openModel } from '@rlvr/plugin-model-hf'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tinyModel, tinyModels } from './support/models.js'
import { needModel, needPython } from './support/needs.js'
import { askPython } from './support/reference.js'

const PIECES = [
  ...[
    ' ',
    '  ',
    '\n',
    '\n\n',
    '\r\n',
    '\t',
    '\v',
    '\0',
    '\x1c',
    '\x85',
    '\xa0',
    '\u2003',
    '\u2028',
    '\u3000',
    '\ufeff',
    '\u200b',
  ],
  ...['0', '42', '1234567', '3.14', '½', '²', '١٢٣', '１２', 'Ⅷ', '𝟗', '一二'],
  ...[
    'the',
    ' the',
    'The',
    "'s",
    "'S",
    "'LL",
    "n't",
    '’s',
    ' .',
    ' ,',
    '!?',
    '\\boxed{',
    '}',
    '__proto__',
    'constructor',
  ],
  ...[
    'é',
    'e\u0301',
    'İ',
    'ß',
    'ﬁ',
    'Ġ',
    '▁',
    '日本語',
    '한국어',
    '\u1112\u1161',
    'עברית',
    'हिन्दी',
    'ไทย',
    '🙂',
    '👩‍👩‍👧',
    '\ufffd',
  ],
  ...['<|im_start|>', '<|im_end|>', '<|endoftext|>', '<|im_', '<think>', '</think>', '<file_sep>'],
]
const pieces = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((parts) => parts.join(''))
const texts = [
  ...PIECES,
  'a'.repeat(3000),
  ' '.repeat(700),
  ...fc.sample(pieces, { seed: 1, numRuns: 1000 }),
  ...fc.sample(fc.string({ unit: 'grapheme' }), { seed: 2, numRuns: 200 }),
]

const user = { role: 'user', content: ' What is {{ 1 + 1 }}?\r\n\\n "é" ' }
const chats = [
  { messages: [user] },
  { messages: [user], variables: { enable_thinking: false } },
  { messages: [{ role: 'system', content: '' }, user] },
  { messages: [user, { role: 'assistant', content: '<think>a</think>\n2' }, user], open: false },
]

async function compare(python: string, names: string[]) {
  const tokenizers = await Promise.all(names.map(async (name) => (await openModel(name)).tokenizer))
  // Random ids split characters, as sampling does. Python's byte fallback would then drop the whole ones beside them too.
  const ids = tokenizers.map(({ size, encode }, i) =>
    names[i] === tinyModel('gemma3')
      ? texts.map((text) => encode(text))
      : fc.sample(fc.array(fc.nat(size - 1)), { seed: 3, numRuns: 300 }),
  )
  const results = await askPython(
    python,
    names.map((model, i) => ({ call: 'tokenize', model, texts, ids: ids[i], chats })),
  )
  for (const [i, tokenizer] of tokenizers.entries()) {
    const { size, plain, special, decoded, chats: rendered } = results[i]
    expect(tokenizer.size).toBe(size)
    for (const [j, text] of texts.entries()) {
      const where = `${names[i]} on ${JSON.stringify(text)}`
      expect(tokenizer.encode(text), where).toEqual(plain[j])
      expect(tokenizer.encode(text, { addSpecial: true }), where).toEqual(special[j])
    }
    expect(ids[i]!.map((row) => tokenizer.decode(row))).toEqual(decoded)
    expect(tokenizer.chat ? chats.map((chat) => tokenizer.chat!(chat.messages, chat)) : null).toEqual(rendered)
  }
}

test('every family, SmolLM2 and GPT-2 tokenize and render as in Python', async (context) => {
  const real = [needModel(context), needModel(context, 'openai-community/gpt2')]
  await compare(needPython(context), [...tinyModels.map((name) => tinyModel(name)), ...real])
})
