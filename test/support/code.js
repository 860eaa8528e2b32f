// The public code sets, as rows with their reference solutions.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** @typedef {{ id: string, row: Record<string, any>, solution: string }} Solved */

export const CODE_SETS = {
  humaneval: 'humaneval/humaneval.jsonl',
  'humaneval-js': 'humaneval-js/humaneval_js.jsonl',
  mbpp: 'mbpp/mbpp.jsonl',
  apps: 'apps-stdio/train.jsonl',
}

/** @param {string} folder @param {keyof typeof CODE_SETS} name @returns {Solved[]} */
export const readCodeSet = (folder, name) =>
  readFileSync(join(folder, CODE_SETS[name]), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((row) => ({
      id: String(row.task_id ?? row.id),
      row,
      solution: row.canonical_solution ?? row.code ?? row.solutions[0],
    }))

/** @param {Solved} solved @returns {import('@rlvr/core').Task} */
export const taskOf = ({ id, row: { prompt, text, ...fields }, solution }) => ({
  id,
  prompt: prompt ?? text,
  reference: solution,
  fields,
})

/** The solution and its tests as one script, which is how these sets are usually run. @param {Solved} solved */
export function scriptOf({ row, solution }) {
  if (row.test_list) return [solution, row.test_setup_code, ...row.test_list].join('\n')
  return `${row.prompt}${solution}\n${row.test}\n${row.entry_point ? `check(${row.entry_point})` : ''}`
}
