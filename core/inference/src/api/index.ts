// Between OpenAI's API and a model's tokens. Training an agent and serving it share this, so both show it the same prompt.
export { type Opened, openConversation } from '../opening.js'
export { piecesOf } from '../text.js'
export { eventsOf } from './events.js'
export { createPrompter, type Prompt, type Prompter } from './prompter.js'
export { callOf } from './tools.js'
