// Renders a chat template. It is a program that came with a download, so it gets no clock and a bounded amount of work.
import * as jinja from '@huggingface/jinja'
import { InputError, messageOf, type Tokenizer } from '@rlvr/core'
import strftime from 'strftime'
import { asPython, type Node, type Value } from './as-python.js'
import type { TemplateFile } from './tokenizer-files.js'

type Scope = { variables: Map<string, Value>; set(name: string, value: unknown): void }

// The library's declarations of these two do not resolve under Node's rules for imports.
const Environment: new () => Scope = jinja.Environment
const Interpreter: new (scope: Scope) => { evaluate(node: Node, scope: Scope): Value } = jinja.Interpreter

/** Sizes are in characters, and any value counts as this many more. */
const VALUE_SIZE = 16
/** The largest value that a template may build: this much, and `GROWTH` times what it was given. */
const BASE_SIZE = 2 ** 21
const GROWTH = 8
/** All the values that it evaluates may add up to this many of the largest. */
const WORK = 64
/** As in the sandbox in which transformers renders. */
const MAX_RANGE = 100_000

class Runaway extends Error {}

/** Stops counting past `limit`, since a list that holds another twice over can be huge at no cost. */
function sizeOf({ value }: Value, limit: number): number {
  if (typeof value === 'string') return VALUE_SIZE + value.length
  let size = VALUE_SIZE
  if (!Array.isArray(value) && !(value instanceof Map)) return size
  for (const item of value.values()) {
    if (size > limit) break
    size += sizeOf(item, limit - size)
  }
  return size
}

/** Counts work and not seconds, so the outcome is the same on any machine. */
class BoundedInterpreter extends Interpreter {
  private readonly largest: number
  private work = 0
  private indexed: Node

  constructor(scope: Scope) {
    super(scope)
    const given = [...scope.variables.values()].reduce((total, value) => total + sizeOf(value, Infinity), 0)
    this.largest = BASE_SIZE + GROWTH * given
  }

  override evaluate(node: Node, scope: Scope): Value {
    const isIndexed = node === this.indexed
    if (node?.type === 'MemberExpression') this.indexed = node.object
    const text = asPython(node, (part) => this.evaluate(part, scope))
    const result = super.evaluate(text === undefined ? node : { type: 'StringLiteral', value: text }, scope)
    // `messages[0]` does not read the other messages.
    const size = sizeOf(result, isIndexed ? 0 : this.largest)
    if (size > this.largest) throw new Runaway('it builds a text or a list that is far larger than the messages')
    this.work += size
    if (this.work > WORK * this.largest) throw new Runaway('it loops far more than the messages call for')
    return result
  }
}

function range(first: number, second?: number, step = 1): number[] {
  const [start, stop] = second === undefined ? [0, first] : [first, second]
  if (step === 0) throw new Error('range() has a step of 0')
  const length = Math.ceil((stop - start) / step)
  if (length > MAX_RANGE) throw new Runaway(`it asks for a range of over ${MAX_RANGE} numbers`)
  return Array.from({ length }, (_, at) => start + at * step)
}

function raise(message: string): never {
  throw new Error(message)
}

const CONSTANTS = { true: true, false: false, none: null, True: true, False: false, None: null }

/** `date` is the day that the template takes for today, as YYYY-MM-DD. */
export function createChat(
  { file, source }: TemplateFile,
  special: Record<string, string>,
  date: string,
): NonNullable<Tokenizer['chat']> {
  const now = (format: string): string => strftime.utc()(format, new Date(`${date}T12:00Z`))
  const globals = { ...CONSTANTS, range, raise_exception: raise, strftime_now: now, ...special }
  let template: jinja.Template | undefined
  return (messages, { open = true, variables } = {}) => {
    try {
      // Parsed on first use, so that a model with a broken template still serves for plain text.
      template ??= new jinja.Template(source.replace(/\r\n?/g, '\n'))
      const scope = new Environment()
      const given = { ...globals, tools: null, documents: null, ...variables, messages, add_generation_prompt: open }
      for (const [name, value] of Object.entries(given)) scope.set(name, value)
      return new BoundedInterpreter(scope).evaluate(template.parsed, scope).value as string
    } catch (cause) {
      const problem = `The chat template of ${file} failed: ${messageOf(cause)}`
      // A RangeError is the end of the stack, or a text that is too long for Node.
      if (!(cause instanceof Runaway || cause instanceof RangeError)) throw new InputError(problem, { cause })
      throw new InputError(`${problem}. Fix the template, or use another model.`, { cause, code: 'runaway-template' })
    }
  }
}
