/** Gathers the calls of one turn of the event loop, and those made while a batch runs, into one call of `run`. */
export function batched<Input, Output>(run: (inputs: Input[]) => Promise<Output[]>): (input: Input) => Promise<Output> {
  let next: { inputs: Input[]; outputs: Promise<Output[]> } | undefined
  let last: Promise<unknown> = Promise.resolve()
  async function flush(inputs: Input[]): Promise<Output[]> {
    await last
    // Callers that the last batch released get here first, so a batch's members do not depend on timing.
    await new Promise(setImmediate)
    next = undefined
    return run(inputs)
  }
  return async (input) => {
    if (!next) {
      const inputs: Input[] = []
      next = { inputs, outputs: flush(inputs) }
      last = next.outputs.catch(() => {})
    }
    const { inputs, outputs } = next
    const at = inputs.push(input) - 1
    return (await outputs)[at]!
  }
}
