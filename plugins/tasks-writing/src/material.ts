// What the tasks are about, and the sentences that their worked answers are made of.

const list = (words: string): string[] => words.trim().split(/\s+/)

export const TOPICS = list(`
  airport bakery bank barn beach bridge cabin cafe camp canal castle cave cellar chapel cinema city clinic coast college
  cottage desert dock factory farm ferry field forest gallery garage garden gym harbor hill hospital hotel inn island
  kitchen lake library lodge mall market meadow mill mountain museum office orchard palace park pier plaza pond pool port
  ranch river road school shop square stadium station street studio temple theater tower town trail tunnel valley village
  workshop yard zoo bay canyon cliff
`)

/** Each fits any topic, and any sentence below. */
export const QUALITIES = list(`
  quiet busy bright calm cold warm old small large lovely empty clean noisy peaceful famous dark friendly safe strange
  pleasant crowded windy simple grand
`)

/** `T` stands for the topic, and `Q` for a quality. They start in lower case, so that an opening can go before them. */
export const OPENERS = ['the T is Q.', 'our T looks Q.', 'this T feels Q.', 'we love the Q T.', 'people visit the Q T.']

export const FOLLOWERS = [
  'it is often Q.',
  'it can seem Q.',
  'many find it Q.',
  'it stays Q all year.',
  'some call it Q.',
  'it was always Q.',
]

export const OPENINGS = ['Today', 'Honestly', 'Well', 'Indeed', 'Sometimes', 'Usually', 'Now', 'Yes']
export const ENDINGS = ['Come soon.', 'Thank you.', 'See you there.', 'Enjoy.', 'Go and look.', 'That is all.']
export const TITLES = ['Summary', 'Details', 'Overview', 'Notes', 'Opinion', 'Facts']

/** Common enough that avoiding one takes an effort. */
export const BANNED = list('the is it and a very')
