/** What follows the prefill. A block that the prefill opens, such as `<think>`, holds the working and is then closed. */
export function replyAfter(prefill: string, { working, end }: { working?: string | undefined; end: string }): string {
  const opening = prefill.trim()
  const tag = /<([\w-]+)>$/.exec(opening)?.[1]
  const whole = working === undefined ? end : `${working}\n${end}`
  const reply = tag && !whole.includes(`</${tag}>`) ? `${working ?? ''}</${tag}>\n${end}` : whole
  return reply.startsWith(opening) ? reply.slice(opening.length) : reply
}
