#!/bin/bash
# One run on two machines of eight GPUs. Submit it from a folder that they share: sbatch slurm.sbatch
# Run `rlvr torchrun --install` once beforehand, on a machine with a network and the same home folder.
#SBATCH --job-name=rlvr
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=24:00:00
set -euo pipefail

RLVR_TOKEN=$(openssl rand -hex 16)
export RLVR_TOKEN
head=$(hostname)

# The ranks wait for the run, which first downloads the model.
srun --kill-on-bad-exit rlvr torchrun --connect "$head:29400" --wait 3600 -- \
  --nnodes="$SLURM_NNODES" --nproc-per-node=gpu \
  --rdzv-backend=c10d --rdzv-endpoint="$head:29500" --rdzv-id="$SLURM_JOB_ID" &

# With --resume, a job that is submitted again continues from the newest checkpoint.
rlvr train gpu-nover --data answers.jsonl --out runs/nover-7b --resume \
  --set engine.listen=0.0.0.0:29400 --set engine.parallel=fsdp
wait
