/** Spells out control characters, so that model or user text cannot drive a terminal. Keeps newlines and tabs. */
export const printable = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

/** A word for a command that the user may paste into a shell. On Windows a backslash is plain, and cmd knows only double quotes. */
export function shellWord(word: string): string {
  const isWindows = process.platform === 'win32'
  if (/^[\w./:=@-]+$/.test(isWindows ? word.replaceAll('\\', '/') : word)) return word
  if (!isWindows) return `'${word.replaceAll("'", "'\\''")}'`
  // What double quotes would not hold is quoted for PowerShell.
  return /["$`%!]/.test(word) ? `'${word.replaceAll("'", "''")}'` : `"${word}"`
}
