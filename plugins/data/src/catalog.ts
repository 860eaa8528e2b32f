// A data set, read once: every task by its index, with a few numbers about each.
import type { Task } from '@rlvr/core'
import { placeOf, type Row } from './formats/rows.js'
import { spellId } from './identity.js'
import type { DataOptions } from './options.js'
import { type Context, filesOf, Scan } from './scan.js'
import type { SplitFile } from './source-files.js'
import { createSplitKey } from './split-key.js'
import { type Split, splitNamed } from './split-names.js'
import { type Origin, TaskStore } from './store.js'

interface Part extends Origin {
  file: SplitFile
  unit: Row['unit']
  /** The index of its first task. */
  start: number
  /** Some row's own `split` says so. */
  saysTrain?: boolean
}

export class Catalog {
  /** By task: the hash of its prompt. */
  readonly keys: number[] = []
  /** By task: the hash of what decides its split. */
  readonly groups: number[] = []
  readonly ids: number[] = []
  /** By task: the characters in its prompt. */
  readonly sizes: number[] = []
  readonly domains: (string | undefined)[] = []
  /** By task: the split that its file or its own `split` column gives it. */
  readonly declared: Split[] = []
  private readonly lines: number[] = []
  private readonly parts: Part[] = []

  private constructor(
    readonly scan: Scan,
    private readonly store: TaskStore,
  ) {}

  static async read(options: DataOptions, context: Context, store = new TaskStore()): Promise<Catalog> {
    const catalog = new Catalog(new Scan(options, context), store)
    try {
      await catalog.fill(await filesOf(options, context), options)
    } catch (error) {
      store.close()
      throw error
    }
    return catalog
  }

  get length(): number {
    return this.ids.length
  }

  task(index: number): Task {
    return this.store.get(index, spellId(this.ids[index]!))
  }

  /** Such as `train.jsonl, line 12`. */
  place(index: number): string {
    const { file, unit } = this.parts.findLast(({ start }) => start <= index)!
    return placeOf(file.label, { unit, line: this.lines[index]! })
  }

  digest(): string {
    return this.store.digest()
  }

  digestOfFiles(): Promise<string> {
    return this.store.digestOfFiles()
  }

  close(): void {
    this.store.close()
  }

  private async fill(files: SplitFile[], options: DataOptions): Promise<void> {
    const domains = new Map<string | undefined, string | undefined>()
    const splitKeyOf = createSplitKey(options)
    for await (const scanned of this.scan.read(files)) {
      const { file, mapper, row, mapped } = scanned
      if (this.parts.at(-1)?.file !== file) this.parts.push({ file, mapper, unit: row.unit, start: this.length })
      const part = this.parts.at(-1)!
      const { task, key, id, text } = mapped
      this.store.add(task, row, part)
      this.keys.push(key)
      this.groups.push(splitKeyOf(scanned))
      this.ids.push(id)
      this.sizes.push(text.length)
      this.lines.push(row.line)
      // One string for each domain, and not one for each row.
      if (!domains.has(task.domain)) domains.set(task.domain, task.domain)
      this.domains.push(domains.get(task.domain))
      const label = row.split ?? task.fields?.split
      const own = typeof label === 'string' && file.split === 'train' ? splitNamed(label) : undefined
      this.declared.push(own ?? file.split)
      part.saysTrain ||= own === 'train'
    }
    // A file whose rows all say "test" is still the file that the user chose to train on.
    for (const [at, { file, start, saysTrain }] of this.parts.entries()) {
      if (!saysTrain) this.declared.fill(file.split, start, this.parts[at + 1]?.start)
    }
  }
}
