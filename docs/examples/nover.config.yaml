# NOVER sized for two cores and a 135M model. Pass your tasks with --data.
steps: 20
prompts: 4
maxTokens: 64
plugins:
  - nover
  - { id: loss, options: { kl: 0 } }
  - { id: optimizer, options: { learningRate: 3e-4 } }
  - { id: eval, options: { samples: 2 } }
