import type { TrainedPrompt, Usage } from './records.js'

const isPrompt = ({ template, prefill, messages }: Partial<TrainedPrompt>): boolean =>
  String(template).includes('{prompt}') &&
  [template, prefill].every((text) => typeof text === 'string') &&
  Array.isArray(messages) &&
  messages.every((message) => typeof message?.content === 'string')

/** People edit a stored prompt by hand, and one without its `{prompt}` would drop every question. */
export const areUsages = (usages: unknown): usages is Usage[] =>
  Array.isArray(usages) && usages.every((usage) => usage instanceof Object && (!usage.prompt || isPrompt(usage.prompt)))
