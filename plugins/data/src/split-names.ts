export const SPLITS = ['train', 'validation', 'test'] as const
export type Split = (typeof SPLITS)[number]

const NAMES: Record<Split, RegExp> = {
  train: /^train(ing)?$/i,
  validation: /^(validation|valid|val|dev)$/i,
  test: /^(test(ing)?|eval(uation)?)$/i,
}

/** The split that a word such as `dev` stands for. */
export const splitNamed = (word: string): Split | undefined => SPLITS.find((split) => NAMES[split].test(word))

/** The split named in a path such as `data/test-00000.parquet` or `train_sft`. The name nearest to the file wins. */
export function splitWithin(path: string): Split | undefined {
  for (const part of path.split(/[\\/]/).reverse()) {
    const named = new Set(part.split(/[^a-z]+/i).flatMap((word) => splitNamed(word) ?? []))
    if (named.size > 0) return SPLITS.find((split) => named.has(split))
  }
  return undefined
}
