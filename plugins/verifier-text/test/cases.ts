/** One case for each answer to the same row. */
export const on = (row: object, answers: string[], more = {}) => answers.map((answer) => ({ answer, ...row, ...more }))
