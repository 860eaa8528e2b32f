// Files in which a part of the question, or the meaning of an answer, is easy to misread.
import { readFileSync } from 'node:fs'
import { use } from '@rlvr/core'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import data, { mix } from '../src/index.js'
import { boot, fixture, jsonl, read, readRows, sums, write } from './support.js'

const csv = (text: string, options = {}) => read(write('a.csv', text), options)
const references = ({ tasks }: Awaited<ReturnType<typeof read>>) => tasks.map(({ reference }) => reference)

describe('options', () => {
  const CITIES = 'Q\n\nA. Oslo\nB. San José\nC. Rome'

  test.each<object>([
    { options: 'A) Oslo B) San José C) Rome', answer: 'B' },
    { options: 'a ) Oslo , b ) San José , c ) Rome', correct: 'b' },
    { options: ['A. Oslo', 'B. San José', 'C. Rome'], answer: 'B. San José' },
    { options: ['(A)Oslo', '(B)San José', '(C)Rome'], answer: '(B)' },
    { choices: "['Oslo', 'San José', 'Rome']", answer: 'San José' },
    { choices: "['Oslo' 'San José'\n 'Rome']", answer: 1 },
    { choices: 'Oslo | San José | Rome', answer: 'B' },
    { choices: ['Oslo', 'San José', 'Rome'].map((text, at) => ({ label: 'ABC'[at], text })), answerKey: 'B' },
    { A: 'Oslo', B: 'San José', C: 'Rome', answer: 'San José' },
    { 'Option 1': 'Oslo', 'Option 2': 'San José', 'Option 3': 'Rome', answer: 'B' },
    { opa: 'Oslo', opb: 'San José', opc: 'Rome', cop: 1 },
  ])('%j reach the prompt once', async (row) => {
    for (const column of ['question', 'problem'])
      expect((await readRows([{ [column]: 'Q', ...row }])).pairs).toEqual([[CITIES, 'B']])
  })

  test('a list typed into a cell keeps the backslashes of its LaTeX', async () => {
    const row = { question: 'Q', choices: String.raw`['\sqrt{2}', '\\pi', 'it\'s 1']`, answer: 'A' }
    expect((await readRows([row])).pairs).toEqual([["Q\n\nA. \\sqrt{2}\nB. \\pi\nC. it's 1", 'A']])
  })

  test('a prompt gets its options only if it lacks them and its answer is a letter', async () => {
    const options = ['Oslo', 'San José', 'Rome']
    const rows = [
      { prompt: 'Q', options, reference: 'B' },
      { prompt: CITIES, options, reference: 'B' },
      { prompt: 'Q', options, reference: 'Rome' },
    ]
    expect((await readRows(rows)).pairs).toEqual([
      [CITIES, 'B'],
      [CITIES, 'B'],
      ['Q', 'Rome'],
    ])
  })

  const numbered = (answers: number[], options: unknown[] = ['x', 'y', 'z']) =>
    answers.map((answer, at) => ({ question: `Q${at}`, options, answer }))

  test("the file's answers tell whether places count from 0 or 1, however late", async () => {
    expect(references(await readRows(numbered([1, 2, 3])))).toEqual(['A', 'B', 'C'])
    expect(references(await readRows(numbered([1, 2, 0])))).toEqual(['B', 'C', 'A'])
    expect(references(await readRows(numbered([...Array(150).fill(1), 3])))[0]).toBe('A')
    expect(references(await readRows(numbered([2, 1, 7], [7, 2, 1])))).toEqual(['B', 'C', 'A'])
    expect(references(await csv('question,A,B,C,answer\nQ,x,y,z,1\nR,x,y,z,3\n'))).toEqual(['A', 'C'])
  })

  test('where they do not tell, the option is named', async () => {
    expect((await readRows(numbered([1, 2]))).warnings).toContain('data.optionsFrom=1')
    const cells = [{ question: 'Q', A: 'x', B: 'y', C: 'z', answer: '1' }]
    await expect(readRows(cells)).rejects.toThrow('data.optionsFrom=1')
    expect(references(await readRows(cells, { ambiguous: 'guess' }))).toEqual(['B'])
    expect(references(await readRows(numbered([1, 2]), { optionsFrom: 1 }))).toEqual(['A', 'B'])
    await expect(readRows(numbered([3]), { optionsFrom: 0 })).rejects.toThrow(
      /answer is 3, but its 3 options count from 0/,
    )
  })
})

describe('other columns', () => {
  const STORY = 'Mia has 12 shells and finds 9 more.'

  test.each<[object, string | undefined]>([
    [{ Body: STORY, question: 'How many has she?' }, STORY],
    [{ code: 'print(21)', question: 'What does this code print?' }, 'print(21)'],
    [{ code: 'print(3 * 7)', question: 'What is 3 times 7?' }, undefined],
    [{ body: STORY, question: `${STORY} How many has she?` }, undefined],
    [{ explanation: 'Add 12 and 9 to get the total.', question: 'What is 12 + 9?' }, undefined],
  ])('%j', async (row, context) => {
    const { tasks, warnings } = await readRows([{ ...row, answer: '21' }])
    expect([tasks[0].context, warnings]).toEqual([context, ''])
  })

  test.each<[object[], RegExp]>([
    [[{ intro: STORY, question: 'How many shells has she now?', answer: 21 }], /"intro".*only it has any/],
    [[{ letter: STORY, question: 'Who is named in this letter?', answer: 'Mia' }], /"letter".*speak of it/],
    [
      ['on', 'off'].map((state) => ({ state, question: 'Is the lamp lit now?', answer: state === 'on' })),
      /"state".*different answers/,
    ],
  ])('one that the questions need stops the reading (%#)', async (rows, message) => {
    await expect(readRows(rows)).rejects.toThrow(message)
    const [column] = Object.keys(rows[0])
    expect((await readRows(rows, { context: column })).tasks[0].context).toBe(rows[0][column])
    expect((await readRows(rows, { joinColumns: false })).tasks).toHaveLength(rows.length)
  })

  test('prose that is left out is named', async () => {
    const { warnings } = await readRows([{ intro: STORY, question: 'Who collects them all day?', answer: 'Mia' }])
    expect(warnings).toContain('leaves out "intro"')
  })
})

test("an MBPP prompt shows one test, and a stored run's shows all", async () => {
  const row = { text: 'Q', code: 'C', test_list: ['assert f(1)', 'assert f(2)'] }
  expect((await readRows([row])).tasks[0].prompt).toMatch(/f\(1\)$/)
  expect((await readRows([row], data.storedDefaults)).tasks[0].prompt).toBe(
    'Q\n\nYour code should pass these tests:\n\nassert f(1)\nassert f(2)',
  )
})

test('an answer with aliases is its value', async () => {
  const { tasks } = await readRows([{ question: 'Q', answer: { value: 'Mumbai', aliases: ['Bombay'] } }])
  expect(tasks).toMatchObject([{ reference: 'Mumbai', fields: { aliases: ['Bombay'] } }])
})

test.each(['Is 1 \neq 2?', 'If $x\neq 0$', 'Find $\nabla f$', 'Find $\tan x$', 'The density $\rho$'])(
  'broken LaTeX in %j is refused',
  (prompt) => expect(readRows([{ prompt, reference: '1' }])).rejects.toThrow(/backslash twice/),
)

test.each(['x = 1 \neq = 2', 'd) 4 \ne) 5', 'name\tto be'])('%j is no LaTeX', async (prompt) => {
  expect((await readRows([{ prompt, reference: '1' }])).tasks).toHaveLength(1)
})

describe('decimal commas', () => {
  const table = (delimiter: string, ...answers: string[]) =>
    [`question${delimiter}answer`, ...answers.map((answer, at) => `Q${at}${delimiter}"${answer}"`)].join('\n')

  test.each<[string, string[], string[]]>([
    [
      ';',
      ['3,5', '1.250,50', '1,250', '1.250', '-2,5 kg', 'Bern'],
      ['3.5', '1250.50', '1.250', '1250', '-2.5 kg', 'Bern'],
    ],
    [',', ['3,5', '0,125'], ['3.5', '0.125']],
    [';', [...Array(120).fill('7'), '3,5'], [...Array(120).fill('7'), '3.5']],
    [';', ['1.250', '3.5'], ['1.250', '3.5']],
    [';', ['1,250', '3.5'], ['1,250', '3.5']],
    [',', ['1,250', '7'], ['1,250', '7']],
    [',', ['3,5', '1,2,3', 'x+1'], ['3,5', '1,2,3', 'x+1']],
  ])('with %s in case %#', async (delimiter, answers, expected) => {
    expect(references(await csv(table(delimiter, ...answers)))).toEqual(expected)
  })

  test.each([
    [',', '3,5', '7'],
    [';', '1,250', '7'],
    [';', '3,5', '2.5'],
  ])('%s and %s are ambiguous', async (delimiter, ...answers) => {
    const text = table(delimiter, ...answers)
    await expect(csv(text)).rejects.toThrow(/may or may not have a decimal comma.*data.decimal/)
    expect(references(await csv(text, { decimal: ',' }))[0]).toBe(answers[0].replace(',', '.'))
    expect(references(await csv(text, { decimal: '.' }))).toEqual(answers)
  })
})

describe('workbooks and archives', () => {
  const TABLE = strToU8('question,answer\na?,007\nb?,3.5\nc?,x\n')
  const zip = (files: Record<string, Uint8Array>) => write('a.zip', Buffer.from(zipSync(files)))

  /** Each sheet is rows of texts. */
  function workbook(sheets: Record<string, string[][]>) {
    const names = Object.keys(sheets)
    const cell = (text: string, column: number, row: number) =>
      `<c r="${'ABC'[column]}${row + 1}" t="inlineStr"><is><t>${text}</t></is></c>`
    const files = {
      'xl/workbook.xml': `<workbook xmlns:r="r"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
      'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/${at}.xml"/>`).join('')}</Relationships>`,
      ...Object.fromEntries(
        Object.values(sheets).map((rows, at) => [
          `xl/worksheets/${at}.xml`,
          `<worksheet><sheetData>${rows.map((row, line) => `<row r="${line + 1}">${row.map((text, column) => cell(text, column, line)).join('')}</row>`).join('')}</sheetData></worksheet>`,
        ]),
      ),
    }
    return zip(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])))
  }

  test('give the tasks of the CSV file', async () => {
    const { tasks } = await read(write('a.csv', Buffer.from(TABLE)))
    const zipped = zip({ 'set/a.csv': TABLE, 'set/README.md': strToU8('Hello'), '__MACOSX/set/._a.csv': TABLE })
    for (const path of [
      fixture('tasks.xlsx'),
      fixture('pandas.feather'),
      zipped,
      zip({ 'a.xlsx': readFileSync(fixture('tasks.xlsx')) }),
    ])
      expect((await read(path)).tasks).toEqual(tasks)
  })

  test('the sheet of tasks is found, and a choice of sheets or files is left to the user', async () => {
    const sheet = (answer: string) => [['Quiz'], ['Question', 'Answer'], [`Q${answer}`, answer]]
    expect(references(await read(workbook({ Notes: [['Read'], ['me']], Tasks: sheet('1') })))).toEqual(['1'])
    expect(references(await read(workbook({ train: sheet('1'), test: sheet('2') })))).toEqual(['1', '2'])
    const months = workbook({ May: sheet('1'), June: sheet('2') })
    await expect(read(months)).rejects.toThrow(/sheets "May", "June".*data.sheet/)
    expect(references(await read(months, { sheet: 'June' }))).toEqual(['2'])
    await expect(read(zip({ 'a.csv': TABLE, 'b.csv': TABLE }))).rejects.toThrow(/archive of "a.csv", "b.csv"/)
    await expect(read(zip({ 'b.zip': zipSync({ 'a.csv': TABLE }) }))).rejects.toThrow(/archive of "a.csv"/)
  })
})

test('a mix trains on nothing that any of its sources holds out', async () => {
  const file = (count: number, start: number) => write('rows.jsonl', jsonl(sums(count, start)))
  const source = (id: string, path: string, test: string) => use(data, { id, options: { path, test, validation: 0.2 } })
  const { dataset, warnings } = await boot([
    source('a', file(30, 0), file(10, 30)),
    source('b', file(40, 10), file(10, 50)),
    source('c', file(10, 50), file(10, 60)),
    use(mix, { id: 'data', options: { sources: { a: 1, b: 1, c: 1 } } }),
  ])
  const prompts = async (tasks) => (await tasks).map(({ prompt }) => prompt)
  const trained = await prompts(dataset.take(200))
  const [validation, test] = [
    await prompts(dataset.heldOut('validation', 99)),
    await prompts(dataset.heldOut('test', 99)),
  ]
  expect([trained.length, test.length]).toEqual([200, 30])
  expect([...validation, ...test].filter((prompt) => trained.includes(prompt))).toEqual([])
  expect(validation.filter((prompt) => test.includes(prompt))).toEqual([])
  expect(warnings).toContainEqual(expect.stringMatching(/"c" are held out by another source/))
})
