// What a layout is: a way to read the parts of a task from a row's columns.
import type { Message } from '@rlvr/core'
import type { Value } from '../formats/rows.js'
import { asLines, isBlank } from './columns.js'

export const ROLES = ['prompt', 'reference', 'context', 'completion', 'domain'] as const
export type Role = (typeof ROLES)[number]

/** Reads a column or a path, such as `reward_model.ground_truth`, of one row. */
export type Get = (path: string) => Value | undefined

/** A column's name, or a function that builds the value. A named column leaves the task's `fields`. */
export type Source = string | ((get: Get, file: FileFacts) => Value | Message[] | undefined)

/** What an answer that is a number stands for: an option's own text, or its place counted from 0 or 1. */
export type Numbering = 'text' | 0 | 1

/** What the file's other rows, or the options, say about how to read a row. */
export interface FileFacts {
  hasQueries?: boolean
  numbering?: Numbering | undefined
  decimal?: '.' | ',' | undefined
  /** The option `joinColumns`. */
  joins?: boolean
  /** Further columns that are part of the question. */
  parts?: string[]
  shownTests?: number | undefined
}

export interface Layout extends Partial<Record<Role, Source>> {
  name: string
  /** The columns that tell it from others. */
  needs: string[]
  /** A further test, for a layout that its columns' names do not settle. */
  fits?(get: Get, file: FileFacts): boolean
  /** A reference that is a list stays one, even with one item or none. */
  keepsShape?: boolean
  /** Its reference is a whole reply, so it is the completion too. */
  isSupervised?: boolean
  /** Its verifier needs no reference. */
  checksItself?: boolean
  /** Named columns that the prompt already holds. */
  uses?: string[]
  fields?(get: Get): Record<string, Value>
}

export const paragraphs = (...parts: (Value | undefined)[]): string =>
  parts.flatMap((part) => asLines(part) || []).join('\n\n')
export const first = (get: Get, ...names: string[]): Value | undefined =>
  names.map(get).find((value) => !isBlank(value))
