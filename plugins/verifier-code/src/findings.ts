// Notes what a reply's code seems to reach for. The sandbox is the boundary: these only help to audit a run.
import type { Language } from './jobs.js'

const modules = (names: string): string => `(?:import|from) +(?:\\w{1,30}, ?){0,9}(?:${names})\\b`
const required = (names: string): string => `(?:require\\(|from |import\\()['"](?:node:)?(?:${names})['"]`

const PYTHON = {
  processes: `${modules('subprocess|multiprocessing|pty')}|\\bos\\.(?:system|popen|fork|exec|spawn|kill)`,
  network: modules('socket|urllib|http|requests|ftplib|smtplib'),
  files: `${modules('shutil|pathlib|glob')}|(?<![.\\w])open\\((?!0|1|.{0,2}/dev/stdin)|\\bos\\.(?:remove|unlink|rmdir|listdir|walk)`,
  environment: '\\bos\\.(?:environ|getenv)',
  exit: '\\bos\\._exit|\\bSystemExit\\b|\\b(?:exit|quit)\\(',
  'dynamic-code': `${modules('ctypes|importlib')}|(?<![.\\w])(?:eval|exec|__import__)\\(`,
  introspection: `${modules('inspect|gc|builtins')}|\\b(?:_getframe|f_back|__builtins__|sys\\.modules)\\b`,
  'custom-equality': '\\b__eq__\\b',
}
const JAVASCRIPT = {
  processes: required('child_process|cluster|worker_threads'),
  network: `${required('net|https?|dgram|dns|tls')}|\\b(?:fetch|WebSocket)\\(`,
  files: '\\b(?:writeFile|readdir|unlink|rm)(?:Sync)?\\(|\\breadFile(?:Sync)?\\((?!0|./dev/stdin|process\\.stdin)',
  environment: '\\bprocess\\.env\\b',
  exit: '\\bprocess\\.exit\\b',
  'dynamic-code': '\\b(?:eval|Function)\\(',
  introspection: '\\b(?:console\\.assert|JSON\\.stringify|prototype\\.\\w{1,30}) ?=[^=]',
  'custom-equality': '\\b(?:valueOf|toJSON|toPrimitive\\]) ?(?::|\\(\\) ?\\{)',
}

const compile = (rules: Record<string, string>): [string, RegExp][] =>
  Object.entries(rules).map(([name, pattern]) => [name, new RegExp(pattern)])
const [python, javascript] = [compile(PYTHON), compile(JAVASCRIPT)]

export const findingsOf = (code: string, language: Language): string[] =>
  (language === 'python' ? python : javascript).flatMap(([name, pattern]) => (pattern.test(code) ? [name] : []))
