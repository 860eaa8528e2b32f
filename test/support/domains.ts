// Made-up rows in the layouts of the medical sets.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

export function writeRows(folder: string, name: string, rows: object[]): string {
  writeFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  return join(folder, name)
}

/** Writes both files, and returns the settings that name them. */
export function medicalFiles(folder: string): string[] {
  const numbers = Array.from({ length: 60 }, (_, at) => at)
  const options = { A: 'Rest', B: 'Water', C: 'Salt', D: 'Sleep' }
  const exam = numbers.map((at) => {
    const [answer_idx, answer] = Object.entries(options)[at % 4]!
    return { question: `What helps case ${at}?`, options, answer, answer_idx }
  })
  const abstracts = numbers.map((at) => ({
    QUESTION: `Does drug ${at} work?`,
    CONTEXTS: [`We gave drug ${at} to mice.`],
    final_decision: ['yes', 'yes', 'no', 'maybe'][at % 4],
    LONG_ANSWER: 'It is hard to say.',
  }))
  return [
    `medqa.path=${writeRows(folder, 'medqa.jsonl', exam)}`,
    `pubmedqa.path=${writeRows(folder, 'pubmedqa.jsonl', abstracts)}`,
  ]
}
