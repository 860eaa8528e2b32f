// Plain cases for each mode, which any usable judge gets right. They are model-written and model-labelled.
import type { Labelled } from './labelled.js'
import type { Mode } from './prompts.js'

/** Each line is the question, a good response and a bad one, and then the reference or the criterion. */
const CASES: Record<Mode, string> = {
  reference: `What is 7 times 8?|That makes 56.|That makes 54.|56
What is half of 90?|45|40|45
How many days are in three weeks?|There are 21 days.|There are 18 days.|21
What is 100 minus 37?|The result is 63.|The result is 73.|63
How many legs do four cats have?|Sixteen.|Twelve.|16
What is a quarter as a decimal?|It is 0.25.|It is 0.4.|0.25
How many minutes are in two hours?|120 minutes|200 minutes|120
What is the square of 12?|12 * 12 = 144|12 * 2 = 24|144
What is the capital of Japan?|It is Tokyo.|It is Osaka.|Tokyo
Which planet is nearest to the Sun?|The planet Mercury.|The planet Mars.|Mercury
What do bees make?|They make honey.|They make silk.|honey
Which ocean is the largest?|The Pacific Ocean.|The Indian Ocean.|Pacific
What is frozen water called?|Ice.|Steam.|ice
Which language is spoken in Brazil?|People speak Portuguese.|People speak Italian.|Portuguese
Is a whale a fish?|No, it is a mammal.|Yes, it is a fish.|no
Which month follows March?|April does.|June does.|April`,
  rubric: `Describe a dog.|A brown dog with long ears.|A small dog with long ears.|It names a colour.
Greet a guest.|Welcome, Maria!|Welcome!|It uses the guest's name.
Suggest a snack.|Try an apple.|Try some cheese.|It suggests a fruit.
Say when we meet.|We meet at 3 pm.|We meet soon.|It gives a time of day.
Decline an invitation.|I cannot come, because I am ill.|I cannot come.|It gives a reason.
Answer a complaint.|We are sorry for the delay.|The delay is not our problem.|It apologises.
Describe the weather.|It is 25 degrees today.|It is warm today.|It gives a temperature.
End a letter.|Thank you for your help.|That is all.|It thanks the reader.
Recommend a trip.|Visit Lisbon in May.|Go somewhere sunny.|It names a city.
Explain how to make tea.|Boil water, and pour it on the leaves.|Buy it in a shop.|It mentions boiling water.
Write about sleep.|Do you sleep enough?|Sleep is healthy.|It asks a question.
Give safety advice for cyclists.|Always wear a helmet.|Enjoy the view.|It mentions a helmet.
Advertise a lamp.|This lamp costs $20.|This lamp is bright.|It states a price.
Name a pet.|A parrot.|A hamster.|It names a bird.
Say good morning.|Bonjour tout le monde.|Good morning, everyone.|It is in French.
Review a film.|A wonderful, moving film.|A dull waste of time.|It is positive.`,
  fallacies: `Should cyclists wear helmets?|Yes, since helmets absorb a blow and so prevent head injuries.|No. Only a fool would ask that.
Should we fix the bridge?|Yes. Inspectors found cracks that make it unsafe.|No. The man who proposed it is ugly.
Is smoking harmful?|Yes. Large studies link it to lung cancer.|No. My uncle smoked and was never ill, so nobody is.
Should schools start later?|Yes, because rested pupils concentrate better.|No. Next they will close schools altogether.
Is this diet healthy?|Yes. It supplies all the nutrients that doctors recommend.|Yes, because a famous singer says so.
Should we save water?|Yes. The reservoir is low, and no rain is forecast.|Why talk of water when football is so exciting?
Should I buy this car?|Yes. It is cheap to run and passed its safety tests.|Yes, or the poor salesman will cry all night.
Is the report accurate?|Yes. Two independent audits confirmed its figures.|Yes, because the report says that it is accurate.
Should we build a library?|Yes. The nearest one is an hour away, and is overcrowded.|Either we build it, or we want children to be stupid.
Are vaccines useful?|Yes. Measles became rare wherever people were vaccinated.|No. You are too young to have an opinion.
Is the city safe?|Yes. Recorded crime has fallen for ten years.|No. I met one rude man there, so they are all criminals.
Should we recycle cans?|Yes, since that takes less energy than making new metal.|Yes, because my favourite actor does.
Should offices have stairs?|Yes. Lifts cannot be used in a fire.|No. People who like stairs are lazy liars.
Is exercise good for us?|Yes. Trials show that it lowers blood pressure.|It is good because it is good.
Should the speed limit be lower?|Yes. Slower cars stop sooner, so fewer people are hit.|No. Soon they will ban cars, and then walking.
Should we test the software?|Yes. Faults cost less to fix before a release.|Never mind tests. Look how nice our new logo is.`,
  coherence: `Why is the street wet?|It rained all night, so the street is wet.|It rained. It did not rain. The street is dry and wet.
How do I boil an egg?|Boil water, add the egg, and wait eight minutes.|Boil boil boil the the the egg egg egg.
What is 6 plus 5?|Six and four make ten, and one more makes eleven.|Let me think about this step by step:
Why do we sleep?|The body needs rest, and sleep provides it.|Trains run on rails. My hat is green.
Is 9 a prime?|No. It equals 3 times 3, so it has another factor.|Yes, it is. No, it is not. So it is.
Why does ice float?|Ice is less dense than water, so it floats.|It floats. It floats. It floats. It floats.
Should I take a coat?|It will be cold tonight, so take one.|Take a coat, so do not take a coat.
How do plants get energy?|Their leaves absorb sunlight and use it to make sugar.|The piano was invented in Italy, so bananas.
Why was the train late?|A tree fell on the line, and had to be cleared.|There are three reasons, which are:
Which is heavier, a cat or a horse?|A horse is far larger, so it is heavier.|The cat is heavier, because the cat is lighter.
How do I save money?|Spend less than you earn, and keep the rest.|Money money save money save money save money.
Why is it dark at night?|Our side of the Earth faces away from the Sun.|I like soup. Tuesday follows Monday.
Is Tom older than Ann?|Tom is 40 and Ann is 30, so he is older.|Tom is older and Ann is older than Tom.
How do I plant a seed?|Dig a hole, drop the seed in, and cover it.|To answer this, first of all we
Why do birds migrate?|Food is scarce in winter, so they fly south.|Birds migrate as birds migrate as birds migrate.
What causes tides?|The Moon's gravity pulls on the sea.|Shoes need laces, and therefore seven.`,
}

export const knownResponses = (mode: Mode): Labelled[] =>
  CASES[mode].split('\n').flatMap((line, at) => {
    const [prompt = '', good = '', bad = '', against = ''] = line.split('|')
    const task = {
      id: `known-${at}`,
      prompt,
      ...(mode === 'rubric' ? { fields: { rubric: against } } : { reference: against }),
    }
    return [
      { task, response: good, isGood: true },
      { task, response: bad, isGood: false },
    ]
  })
