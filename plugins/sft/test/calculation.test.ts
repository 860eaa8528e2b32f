import { expect, test } from 'vitest'
import { findCalculation } from '../src/calculation.js'

test.for([
  ['A shelf holds 8 jars, and 2 break. How many are left?', '6', '8 - 2 = 6'],
  ['She has 2 of the 8 that she needs. How many more?', '6', '8 - 2 = 6'],
  ['There are 139 cups and 118 plates. 131 more cups arrive. How many cups?', '270', '139 + 131 = 270'],
  ['Five boxes weigh 0.1 kg each.', '0.5', '5 * 0.1 = 0.5'],
  ['Share 1,200 coins among 4 pirates.', '$300', '1200 / 4 = 300'],
  ['3 bags of 7 apples, and 4 are eaten.', '17', '3 * 7 = 21\n21 - 4 = 17'],
  ['What is -3 + 10?', '7', '-3 + 10 = 7'],
  ['What is 3 - 10?', '-7', '3 - 10 = -7'],
  ['What is 10-3?', '7', '10 - 3 = 7'],
  ['He has 7 pens.', '14', undefined],
  ['Divide 5 by 0.', '17', undefined],
  ['Take 1, 2, 3, 4, 5, 6 and 7.', '13', undefined],
  ['Add 1 and 2.', '3/4', undefined],
])('%s gives %s', ([question, answer, expected]) => {
  expect(findCalculation(question!, answer!)).toBe(expected)
})
