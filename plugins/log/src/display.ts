// Progress on stderr: one line that redraws in a terminal, and a plain line now and then in a pipe.
import { type Progress, printable } from '@rlvr/core'
import { Pace } from './pace.js'
import { bytes, duration } from './units.js'

export interface Screen {
  write(text: string): unknown
  isTTY?: boolean
  columns?: number
}

const REDRAW_MS = 100
const PLAIN_MS = 15_000
const BAR = 16

export class Display {
  private readonly live: boolean
  private readonly ticker: NodeJS.Timeout | undefined
  private drawn = false
  private shownAt = performance.now()
  private task: (Progress & { pace: Pace }) | undefined
  /** Where the run stands, such as the step and the time left. */
  private headline: () => string = () => ''

  constructor(private readonly screen: Screen) {
    this.live = !!screen.isTTY && process.env.TERM !== 'dumb'
    this.ticker = this.live ? setInterval(() => this.draw(), 1000).unref() : undefined
  }

  /** Runs `print` with the progress line out of its way. */
  above(print: () => void): void {
    this.erase()
    print()
    this.shownAt = performance.now()
    this.draw()
  }

  line(text: string): void {
    this.above(() => this.screen.write(`${printable(text)}\n`))
  }

  lead(headline: () => string): void {
    this.headline = headline
    this.task = undefined
    this.erase()
    this.draw()
  }

  progress(progress: Progress): void {
    const now = performance.now()
    const last = this.task
    const goesOn = last?.label === progress.label && last.done <= progress.done
    this.task = { ...progress, pace: goesOn ? last.pace : new Pace() }
    this.task.pace.add(progress.done, progress.total)
    const finished = progress.done >= progress.total && progress.total > 0
    if (finished) this.task = undefined
    if (finished && goesOn && progress.unit === 'bytes') this.line(`${progress.label}: ${bytes(progress.total)}`)
    else if (this.live && (finished || now - this.shownAt >= REDRAW_MS)) this.draw()
    else if (!this.live && !finished && now - this.shownAt >= PLAIN_MS) this.line(this.status())
  }

  close(): void {
    clearInterval(this.ticker)
    this.lead(() => '')
  }

  private status(): string {
    const headline = this.headline()
    if (!this.task) return headline
    const { label, done, total, unit, pace } = this.task
    const count = unit === 'bytes' ? `${bytes(done)} of ${bytes(total)}` : `${done}/${total}`
    const filled = total > 0 ? Math.max(0, Math.min(BAR, Math.round((BAR * done) / total))) : 0
    const bar = this.live ? `${'█'.repeat(filled)}${'░'.repeat(BAR - filled)} ` : ''
    const seconds = headline ? undefined : pace.secondsLeft(done, total)
    const left = seconds !== undefined && `${duration(seconds)} left`
    return [headline, `${label} ${bar}${count}`, left].filter(Boolean).join(' · ')
  }

  private draw(): void {
    if (!this.live) return
    // A line that wrapped could not be erased.
    const text = printable(this.status()).replace(/\s/g, ' ')
    if (text || this.drawn) this.screen.write(`\r${text.slice(0, (this.screen.columns || 80) - 1)}\x1b[K`)
    this.drawn = text !== ''
    this.shownAt = performance.now()
  }

  private erase(): void {
    if (this.drawn) this.screen.write('\r\x1b[K')
    this.drawn = false
  }
}
