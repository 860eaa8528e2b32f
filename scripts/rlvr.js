// npm runs scripts from the root; relative paths should mean what they meant where npm was called.
process.chdir(process.env.INIT_CWD ?? '.')
await import(new URL('../core/cli/dist/bin.js', import.meta.url).href)
