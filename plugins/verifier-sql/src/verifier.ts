import { BadTask } from '@rlvr/answers'
import { InputError, type Verdict, type Verifier } from '@rlvr/core'
import { LRUCache } from 'lru-cache'
import { createDatabases } from './database.js'
import { type Expected, expectedOf, identityOf, parseRows } from './expected.js'
import { judge } from './judge.js'
import { DEFAULTS, type SqlOptions } from './options.js'
import { databaseOf, type Row } from './row.js'
import { loadSqlite } from './sqlite.js'

export interface SqlVerifier extends Verifier {
  verify(request: { answer: string; task: Row }): Promise<Verdict>
  schemaOf(task: Row): Promise<string>
  /** Frees the databases' memory. */
  close(): void
}

/** A group's completions share a reference, and a few groups are graded at once. */
const MAX_REFERENCES = 16

/**
 * Relative paths start from `base`. It is not `bounded`: one step of SQLite's, such as a search in a long text, can be
 * slow. So the grader runs it in a worker, with a deadline behind the limit on steps.
 */
export function createSqlVerifier(options: SqlOptions = {}, base = process.cwd()): SqlVerifier {
  const settings = { ...DEFAULTS, ...options }
  const databases = createDatabases()
  const references = new LRUCache<string, Expected>({ max: MAX_REFERENCES })
  const schemas = new Map<string, string>()
  return {
    answerKind: 'reply',
    showsAnswer: ({ reference = '' }) => parseRows(reference) === undefined,
    async verify({ answer, task }) {
      const context = await loadSqlite()
      try {
        const path = databaseOf(task, settings.database, base)
        const database = databases.memo(path, { context })
        const key = `${path}\0${identityOf(task)}`
        const expected = references.get(key) ?? expectedOf(task, database, settings)
        references.set(key, expected)
        return judge(answer, task, expected, database, settings)
      } catch (error) {
        if (!(error instanceof BadTask)) throw error
        return error.verdict()
      }
    },
    async schemaOf(task) {
      const context = await loadSqlite()
      try {
        const path = databaseOf(task, settings.database, base)
        if (!schemas.has(path)) schemas.set(path, databases.memo(path, { context }).schema)
        return schemas.get(path)!
      } catch (error) {
        throw error instanceof BadTask ? new InputError(error.message) : error
      }
    },
    close: () => databases.clear(),
  }
}
