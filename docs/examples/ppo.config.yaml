# The quickstart, trained by PPO. Its steps take longer, so this removes the time limit.
plugins:
  - quickstart
  - "ppo#algorithm"
  - { id: eval, options: { stop: null } }
