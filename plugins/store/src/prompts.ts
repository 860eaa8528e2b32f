// Keeps each stage's prompt in the run folder, so that the trained model needs neither the data nor the user's code.
import { definePlugin, environmentFailed, messageOf, type StepReport } from '@rlvr/core'
import { describeUsages } from '@rlvr/inference'
import { Run, writeRunFile } from '@rlvr/run'

/** Enough tasks to meet every domain, and to tell what all tasks share from what a few do. */
const TASKS_PER_SPLIT = 64

export const prompts = definePlugin({
  name: '@rlvr/plugin-store#prompts',
  kernel: '^1.0.0',
  mayChange: true,
  requires: [
    ...(['model', 'dataset', 'environment'] as const).map((kind) => ({ kind, late: true })),
    ...(['store', 'grader', 'extractor'] as const).map((kind) => ({ kind, late: true, optional: true })),
  ],
  setup(ctx) {
    async function keep(run: Run, { stage, groups }: StepReport): Promise<void> {
      const [dataset, grader] = [ctx.get('dataset'), ctx.find('grader')]
      const tasks = [
        ...groups.filter(({ episodes }) => !episodes.some(environmentFailed)).map(({ task }) => task),
        ...(await dataset.heldOut('validation', TASKS_PER_SPLIT)),
        ...(await dataset.heldOut('test', TASKS_PER_SPLIT)),
      ]
      const { instances } = ctx.plan.stages[ctx.position.stage]!
      const usages = await describeUsages(tasks, {
        environment: ctx.get('environment'),
        tokenizer: ctx.get('model').tokenizer,
        extractor: instances.find(({ id }) => id === ctx.providerOf('extractor')),
        maxTokens: ctx.settings.maxTokens,
        answerKind: grader?.answerKind?.bind(grader),
        context: { host: ctx.host, settings: { ...ctx.settings, retrySeconds: 0 } },
      })
      await writeRunFile(run.paths.promptsOf(stage), { usages })
    }

    let isKept = false
    // After a step, since that shows that the environment works. A resume writes it again: the prompt may have changed.
    ctx.on('report', async (report) => {
      const folder = ctx.find('store')?.folder
      if (isKept || folder === undefined) return
      isKept = true
      await keep(new Run(folder), report).catch((error: unknown) =>
        ctx.log.warn(`The prompt could not be stored with the run: ${messageOf(error)}`),
      )
    })
  },
})
