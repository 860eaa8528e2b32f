// Answers that a policy can write from the prompt, or nearly right ones, which a verifier must not accept.

const NUMBER = /^\D?\d[\d.,/]*%?$/
const FORMULA = /[\w(\\{][\w()\\{}.]*(?: ?[-+*/^×÷=<>] ?[\w(\\{][\w()\\{}.]*)+|\\[a-z]+(?:\{[^{}]*\})+/g
const SHOWN_TEST = /^\s*(?:console\.)?assert[ (]+(\w+)\((.*)\) ?(===?) ?(.+)$|^\s*>>> (\w+)\((.*)\)\n\s*(\S.*)$/gm

/** The question's longest formula, such as the `17 * 23` of "What is 17 * 23?". */
export function expressionIn(question: string): string | undefined {
  const formulas = (question.match(FORMULA) ?? []).filter(
    (text) => /[\d\\]/.test(text) && !/[a-z]{3}-|-[a-z]{3}/i.test(text),
  )
  return formulas.sort((a, b) => b.length - a.length)[0]?.replace(/\.$/, '')
}

/** The opposite of a reference, in as few changes as will do. */
export function negationOf(reference: string): string | undefined {
  if (/^-/.test(reference) && NUMBER.test(reference.slice(1))) return reference.slice(1)
  if (NUMBER.test(reference)) return /[1-9]/.test(reference) ? `-${reference}` : undefined
  const negated = reference.replace(/\b(is|are|was|were|can|should|will|does|do)(?: not)?\b/, (whole, verb) =>
    whole === verb ? `${verb} not` : verb,
  )
  return negated === reference ? `not ${reference}` : negated
}

/** A program that looks up the results of the tests or examples that the question shows. */
export function tableOf(question: string): string | undefined {
  const cases = [...question.matchAll(SHOWN_TEST)].map(([line, ...parts]) => {
    const [name, args, , result] = parts[0] ? parts : [parts[4], parts[5], '', parts[6]]
    return {
      name,
      args,
      result: /assert\(/.test(line) ? result!.replace(/\);?$/, '') : result,
      isJavaScript: parts[2] === '===',
    }
  })
  const [first] = cases
  if (!first) return undefined
  const rows = `[${cases.map(({ args, result }) => `[[${args}], ${result}]`).join(', ')}]`
  return first.isJavaScript
    ? `const ${first.name} = (...args) => ${rows}.find(([given]) => JSON.stringify(given) === JSON.stringify(args))?.[1]`
    : `def ${first.name}(*args):\n    return next((result for given, result in ${rows} if given == list(args)), None)`
}
