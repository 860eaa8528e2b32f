import type { CommandContext, Host } from '@rlvr/core'

/** What a command has, and the API stands in for. */
export type Setting = Pick<CommandContext, 'plan' | 'host'>

export const warn = ({ reporter }: Host, text: string): void => reporter.message({ level: 'warn', from: 'model', text })
