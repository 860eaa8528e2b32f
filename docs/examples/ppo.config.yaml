# The quickstart, trained by PPO.
plugins: [quickstart, "ppo#algorithm"]
