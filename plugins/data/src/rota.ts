/** Takes turns in proportion to weights. It draws nothing at random, so even one step holds a fair mix. */
export class Rota {
  /** Turns so far, by place. This is all of its state. */
  turns: number[]

  constructor(private readonly weights: readonly number[]) {
    this.turns = weights.map(() => 0)
  }

  next(): number {
    const due = this.weights.map((weight, at) => (this.turns[at]! + 0.5) / weight)
    const at = due.reduce((best, time, place) => (time < due[best]! ? place : best), 0)
    this.turns[at]!++
    return at
  }
}
