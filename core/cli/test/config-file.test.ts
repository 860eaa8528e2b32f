import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/scratch.js'
import { readConfig } from '../src/config-file.js'

const yaml = 'steps: 3\nplugins:\n  - id: environment\n    options:\n      system: It’s 5 €\n'
const config = { steps: 3, plugins: [{ id: 'environment', options: { system: 'It’s 5 €' } }] }

function read(content: string | Buffer, name = 'config.yaml') {
  const path = join(scratch(), name)
  writeFileSync(path, content)
  return readConfig(path)
}

test.each<[string, string | Buffer, string?]>([
  ['a byte-order mark', `\ufeff${yaml}`],
  ['UTF-16', Buffer.from(`\ufeff${yaml}`, 'utf16le')],
  ['Windows-1252', Buffer.from(yaml.replace('’', '\x92').replace('€', '\x80'), 'latin1')],
  ['Windows line ends', yaml.replaceAll('\n', '\r\n')],
  ['old Mac line ends', yaml.replaceAll('\n', '\r')],
  ['a code fence', `\`\`\`yaml\n${yaml}\`\`\`\n`],
  ['no-break spaces', yaml.replace(/ {2}|(?<=[:-]) /g, (spaces) => '\u00a0'.repeat(spaces.length))],
  ['JSON with old Mac line ends', JSON.stringify(config, null, 2).replaceAll('\n', '\r'), 'config.json'],
])('a config with %s reads like a clean one', async (_, content, name) => {
  expect(await read(content, name)).toEqual(config)
})

test.each([
  ['plugins: []\nsay: "Use \\boxed{}"', 'config.yaml', /line 2: "\\boxed" is read as an escape/],
  ['{"plugins": [],\n"say": "Use \\frac"}', 'config.json', /line 2: "\\frac" is read as an escape/],
  ['plugins: []\nsay: End with #### and the answer', 'config.yaml', /line 2: "####" starts a comment/],
  ['\n', 'config.json', /is empty/],
])('%j is refused, and not misread', async (content, name, message) => {
  await expect(read(content, name)).rejects.toThrow(message)
})
