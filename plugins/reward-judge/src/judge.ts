// The service between the verifier, which words the questions, and the model that answers them.

export interface Ruling {
  yes: boolean
  /** Of the verdict that was given. Absent unless it was asked for, or came free. */
  probability?: number
}

export interface Writing {
  text: string
  cutOff: boolean
}

export interface Failure {
  /** The prompt may have caused `unclear` (no verdict) or `refused` (as for its length), but never `unavailable`. */
  failure: 'unclear' | 'refused' | 'unavailable'
  problem: string
}

/** Both calls end within the judge's own deadlines, and throw only when the run is interrupted. */
export interface Judge {
  /** `prompt` asks for YES or NO. */
  ask(prompt: string, options: { probability: boolean }): Promise<Ruling | Failure>
  write(prompt: string, options: { maxTokens: number }): Promise<Writing | Failure>
}

declare module '@rlvr/core' {
  interface Services {
    judge: Judge
  }
}

export const isFailure = (result: object): result is Failure => 'failure' in result
