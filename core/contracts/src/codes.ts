/** The `code` of an error that a program may want to handle, with its meaning. docs/errors.md is made from it. */
export const ERROR_CODES = {
  'not-found': 'No preset, package or file has that name.',
  'not-installed': 'The package exists, but is not installed. The message gives the command.',
  'not-a-plugin': 'An entry with an id or options names something that is not a plugin.',
  'unsupported-model': "The engine or the export format does not support the model's architecture.",
  'unsupported-option': 'The engine cannot sample with that option.',
  'runaway-template': "The model's chat template does not finish.",
  'context-length': "The prompt does not fit the model's context or the engine's memory.",
  'no-signal': 'Almost no completion was correct in the first steps, so there was nothing to learn from.',
  'judge-at-chance': 'The judge is no better than chance on completions whose verdict is known.',
  'scoring-failed': 'Too many completions could not be scored.',
  'no-agent': "The agent's command could not be started.",
  'needs-key': 'A server that other machines can reach needs an API key.',
  damaged: 'A file of the run is not valid.',
  newer: 'A newer version of rlvr wrote this file.',
  unreadable: 'A file of the run cannot be read, or is over a size limit.',
} as const

export type ErrorCode = keyof typeof ERROR_CODES
