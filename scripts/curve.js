// Draws a finished run's learning curve: `node scripts/curve.js RUN OUT.svg`.
import { writeFileSync } from 'node:fs'
import { openRun } from '@rlvr/run'

const [folder, out] = process.argv.slice(2)
if (!folder || !out) throw new Error('Usage: node scripts/curve.js RUN OUT.svg')

const { run } = openRun(folder)
const summary = run.summary()
if (!summary) throw new Error(`${folder} has not ended.`)
const { steps, eval: tests } = summary
const metrics = []
for await (const step of run.metrics()) metrics.push(step)

const [LEFT, RIGHT, TOP, BOTTOM] = [70, 650, 20, 200]
const [TRAINING, HELD_OUT] = ['#0969da', '#bc4c00']

/** @param {number} step */
const x = (step) => Math.round(LEFT + ((RIGHT - LEFT) * step) / steps)
/** @param {number} share */
const y = (share) => Math.round(BOTTOM - (BOTTOM - TOP) * share)
/** @param {number} left @param {number} top @param {string} words */
const text = (left, top, words, anchor = 'start', fill = '#59636e') =>
  `<text x="${left}" y="${top}" text-anchor="${anchor}" fill="${fill}">${words}</text>`

/** @param {number} step @param {import('@rlvr/run').Score} score */
function heldOut(step, { strict, metrics: { strictLow = 0, strictHigh = 1 } }) {
  if (strict === null) throw new Error(`${folder} has no held-out accuracy at step ${step}.`)
  return [
    `<path d="M${x(step)} ${y(strictLow)}V${y(strictHigh)}" stroke="${HELD_OUT}" stroke-width="2"/>`,
    `<circle cx="${x(step)}" cy="${y(strict)}" r="4" fill="${HELD_OUT}"/>`,
    text(x(step) + 9, y(strict) + 4, `${(100 * strict).toFixed(1)}%`, 'start', HELD_OUT),
  ]
}

const points = metrics.map(({ step, accuracy }) => `${x(step)},${y(accuracy ?? 0)}`)
const ticks = [0, 1, 2, 3].map((third) => Math.round((steps * third) / 3))
const svg = [
  '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="240" viewBox="0 0 720 240" font-family="sans-serif" font-size="13">',
  '<title>Accuracy against training steps</title>',
  '<rect width="720" height="240" rx="6" fill="#fff"/>',
  ...[0, 25, 50, 75, 100].flatMap((percent) => [
    `<path d="M${LEFT - 12} ${y(percent / 100)}H${RIGHT}" stroke="#e1e6eb"/>`,
    text(LEFT - 18, y(percent / 100) + 4, `${percent}%`, 'end'),
  ]),
  ...ticks.map((step) => text(x(step), BOTTOM + 22, `step ${step}`, 'middle')),
  `<polyline points="${points.join(' ')}" fill="none" stroke="${TRAINING}" stroke-width="2"/>`,
  ...heldOut(0, tests.before),
  ...heldOut(steps, tests.after),
  text(RIGHT, BOTTOM - 27, 'Held-out accuracy, with its 95% interval', 'end', HELD_OUT),
  text(RIGHT, BOTTOM - 9, 'Accuracy of the replies sampled in training', 'end', TRAINING),
  '</svg>\n',
]
writeFileSync(out, svg.join('\n'))
