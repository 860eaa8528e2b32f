// The page as one piece of HTML, with its script, styles and fonts inside.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import type { Report } from './protocol.js'

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'%3E" +
  "%3Crect width='24' height='24' rx='6' fill='%234f5bd5'/%3E%3Cpath d='M6 16l4-4 3 2 5-6' fill='none' " +
  "stroke='white' stroke-width='2.2' stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E"

const asset = (name: string): string => readFileSync(new URL(`../assets/${name}`, import.meta.url), 'utf8')

/** With a `report`, the page holds its data and may connect to nothing. */
export function renderPage(report?: Report): { html: string; policy: string } {
  const script = asset('page.js')
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    // KaTeX lays out a formula with inline styles. No style can fetch anything.
    "style-src 'unsafe-inline'",
    'font-src data:',
    'img-src data:',
    `connect-src ${report ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ')
  // With every "<" escaped, no reply can close the element that holds it.
  const data = report && JSON.stringify(report).replaceAll('<', '\\u003c')
  const html = [
    '<!doctype html>',
    '<html lang="en">',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    '<title>rlvr</title>',
    `<link rel="icon" href="${ICON}">`,
    `<style>${asset('page.css')}</style>`,
    '<div id="app"></div>',
    '<noscript>This page needs JavaScript.</noscript>',
    data ? `<script type="application/json" id="report">${data}</script>` : '',
    `<script>${script}</script>`,
    '</html>\n',
  ].join('\n')
  return { html, policy }
}
