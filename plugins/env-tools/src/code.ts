// Tools that run the model's code, through the sandbox service.
import { definePlugin, InputError, messageOf, type Plugin, type Sandbox } from '@rlvr/core'
import { ToolFault } from './tool.js'

type Language = Parameters<Sandbox['run']>[0]['language']

const FAILURES = {
  error: 'the program failed',
  timeout: 'the program ran out of time',
  memory: 'the program ran out of memory',
  output: 'the program printed too much',
}

const codeTool = (language: Language, label: string): Plugin =>
  definePlugin({
    name: `@rlvr/plugin-env-tools#${language}`,
    kernel: '^1.0.0',
    provides: ['tool'],
    requires: ['sandbox'],
    async setup(ctx) {
      const sandbox = ctx.get('sandbox')
      // Otherwise every episode that calls the tool would be unscorable, and only the others would be trained on.
      await sandbox.run({ language, code: '' }).catch((error: unknown) => {
        throw new InputError(`the sandbox cannot run ${label}: ${messageOf(error)}`, { cause: error })
      })
      ctx.provide('tool', {
        description: `Runs a ${label} program and gives what it prints. Nothing is kept between calls.`,
        parameters: {
          type: 'object',
          properties: { code: { type: 'string', maxLength: 100_000 } },
          required: ['code'],
          additionalProperties: false,
        },
        bounded: true,
        async run(args) {
          const source = args.code as string
          const code = /^\s*```\w*\n(.*)```$/s.exec(source.trimEnd())?.[1] ?? source
          const { status, stdout, stderr } = await sandbox.run({ language, code }).catch((error: unknown) => {
            throw new ToolFault(messageOf(error), { cause: error })
          })
          const printed = [stdout, stderr].map((text) => text.trimEnd()).filter(Boolean)
          if (status !== 'ok') throw new Error([FAILURES[status], ...printed].join('\n'))
          return printed.join('\n') || 'The program printed nothing.'
        },
      })
    },
  })

export const python = codeTool('python', 'Python')
export const javascript = codeTool('javascript', 'JavaScript')
export const typescript = codeTool('typescript', 'TypeScript')
