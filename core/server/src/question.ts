// Checks what a schema cannot: that calls have their results, and that the tools make sense.
import type { Question, Turn } from './backend.js'
import { invalid } from './errors.js'

/** Templates carry no ids, so results go in the order of their calls. */
function withResultsInOrder(turns: Turn[], param: string): Turn[] {
  const ordered: Turn[] = []
  for (let at = 0; at < turns.length; ) {
    const turn = turns[at++]!
    if (turn.role === 'tool') throw invalid(param, `the result of "${turn.callId}" follows no call with that id.`)
    const results: Extract<Turn, { role: 'tool' }>[] = []
    for (let next = turns[at]; next?.role === 'tool'; next = turns[++at]) results.push(next)
    ordered.push(turn)
    for (const { id } of turn.role === 'assistant' ? turn.calls : []) {
      const found = results.findIndex(({ callId }) => callId === id)
      if (found < 0) throw invalid(param, `the tool call "${id}" is not followed by its result.`)
      ordered.push(...results.splice(found, 1))
    }
    if (results[0]) throw invalid(param, `the result of "${results[0].callId}" follows no call with that id.`)
  }
  return ordered
}

/** `param` is the API's name for the messages. */
export function checked(question: Question, param: string): Question {
  const { messages, tools, toolChoice } = question
  const names = tools.map(({ name }) => name)
  const repeated = names.find((name, at) => names.indexOf(name) < at)
  if (repeated) throw invalid('tools', `two tools are named "${repeated}".`)
  if (toolChoice === 'required' && names.length === 0) throw invalid('tool_choice', '"required" needs tools.')
  if (typeof toolChoice === 'object' && !names.includes(toolChoice.name))
    throw invalid('tool_choice', `no tool is named "${toolChoice.name}".`)
  if (messages.length === 0) throw invalid(param, 'must hold a message.')
  return { ...question, messages: withResultsInOrder(messages, param) }
}
