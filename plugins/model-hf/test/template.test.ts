import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Kernel, resolvePlan } from '@rlvr/core'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { tinyModel } from '../../../test/support/models.js'
import model, { openModel } from '../src/index.js'
import { edited, refusal } from './edit.js'

const withTemplate = (chat_template: string) => edited(tinyModel(), { 'tokenizer_config.json': { chat_template } })
const asking = (content: string) => [{ role: 'user', content }]

test.for([
  ["lstrip('\\n')", ' a \n'],
  ["rstrip('\\n')", '\n a '],
  ["strip('\\n')", ' a '],
  ["strip('a \\n')", ''],
  ['strip()', 'a'],
  ['strip(none)', 'a'],
])('%s strips what Python does', async ([call, expected]) => {
  const { tokenizer } = await openModel(withTemplate(`{{ messages[0].content.${call} }}`))
  expect(tokenizer.chat!(asking('\n a \n'))).toBe(expected)
})

test('a dict as a string is spelled as in Python', async () => {
  const { tokenizer } = await openModel(withTemplate('{{ tool | string }} {{ 1 | string }}'))
  const tool = { a: ["it's", `"it's"\n\\`, 1.5], b: { c: false, d: null } }
  expect(tokenizer.chat!(asking('?'), { variables: { tool } })).toBe(
    String.raw`{'a': ["it's", '"it\'s"\n\\', 1.5], 'b': {'c': False, 'd': None}} 1`,
  )
})

describe('a runaway template', () => {
  const doubling = (start: string, step: string) =>
    `{% set ns = namespace(x=${start}) %}{% for i in range(80) %}{% set ns.x = ${step} %}{% endfor %}{{ ns.x | tojson }}`

  test.for([
    '{% for a in range(9999) %}{% for b in range(9999) %}{% for c in range(9999) %}{% endfor %}{% endfor %}{% endfor %}',
    '{% set all = range(9999) %}{% for a in all %}{% for b in all %}{% endfor %}{% endfor %}',
    '{{ range(10 ** 12) | length }}',
    `{% for a in range(99999) %}${'text '.repeat(99)}{% endfor %}`,
    '{% macro f(n) %}{{ f(n) }}{% endmacro %}{{ f(1) }}',
    '{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(80) }}',
    doubling("'x'", 'ns.x ~ ns.x'),
    doubling('[1]', 'ns.x + ns.x'),
    doubling('[1]', '[ns.x, ns.x]'),
    doubling('1', 'namespace(a=ns.x, b=ns.x)'),
  ])('is refused for the input that sets it off %#', async (runaway) => {
    const { tokenizer } = await openModel(withTemplate(`{% if messages[0].content == 'go' %}${runaway}{% endif %}fine`))
    const named = refusal(/tokenizer_config\.json failed: .* Fix the template/)
    expect(() => tokenizer.chat!(asking('go'))).toThrow(expect.objectContaining({ ...named, code: 'runaway-template' }))
    expect(tokenizer.chat!(asking('stay'))).toBe('fine')
  })

  test('is refused with its model if any input sets it off', async () => {
    const folder = edited(tinyModel())
    writeFileSync(join(folder, 'chat_template.jinja'), '{{ range(10 ** 9) }}')
    await expect(openModel(folder)).rejects.toThrow(`${folder}/chat_template.jinja failed`)
  })

  test('is not one that is given a huge message, or a great many', async () => {
    const { tokenizer } = await openModel(
      withTemplate('{% for m in messages %}{{ messages[loop.index0].content | trim + "." }}{% endfor %}'),
    )
    expect(tokenizer.chat!(asking('x'.repeat(2 ** 25)))).toHaveLength(2 ** 25 + 1)
    expect(tokenizer.chat!(Array(20_000).fill(asking('x')[0]))).toHaveLength(40_000)
  })
})

test('range counts as in Python', async () => {
  const ranges = ['3', '1, 3', '5, -1, -2', '0, 5, 2', '3, 1'].map((given) => `{{ range(${given}) | join }}`)
  expect((await openModel(withTemplate(ranges.join('|')))).tokenizer.chat!([])).toBe('012|12|531|024|')
})

describe("a template's today", () => {
  async function todayWith(options = {}): Promise<string> {
    const name = withTemplate("{{ strftime_now('%A %-d %B %Y, %d %b, %F %H:%M') }}")
    const kernel = new Kernel(await resolvePlan({ plugins: [{ use: model, options: { name, ...options } }] }))
    onTestFinished(() => kernel.close())
    return (await kernel.get('model')).tokenizer.chat!([])
  }

  test.for(['Pacific/Kiritimati', 'America/Adak'])('is the same day in %s', async (zone) => {
    vi.stubEnv('TZ', zone)
    onTestFinished(() => void vi.unstubAllEnvs())
    expect(await todayWith()).toBe('Friday 26 July 2024, 26 Jul, 2024-07-26 12:00')
    expect(await todayWith({ date: '2026-03-08' })).toBe('Sunday 8 March 2026, 08 Mar, 2026-03-08 12:00')
  })

  test.for(['today', '2026-02-30', '26 Jul 2024'])('cannot be %j', async (date) => {
    await expect(todayWith({ date })).rejects.toThrow('"date" must be a day such as')
  })
})
