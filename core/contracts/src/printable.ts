/** Spells out control characters, so that model or user text cannot drive a terminal. Keeps newlines and tabs. */
export const printable = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

/** A word for a command that the user may paste into a shell. A backslash is plain only on Windows. */
export const shellWord = (word: string): string =>
  /^[\w./:=@-]+$/.test(process.platform === 'win32' ? word.replaceAll('\\', '/') : word)
    ? word
    : `'${word.replaceAll("'", "'\\''")}'`
