# The quickstart, trained by PPO. Its steps take longer, so the time budget is lifted.
plugins:
  - quickstart
  - "ppo#algorithm"
  - { id: eval, options: { stop: null } }
