#!/usr/bin/env bash
# Splits a soup search among the jobs of a Slurm array, and merges their parts into FOLDER/all.census.
#
# usage: census-slurm.sh FOLDER PARTS SOUPS_PER_PART [OPTIONS OF CENSUS...]
#
# Every node needs sparse-life on its PATH, and FOLDER on a shared file system.
#SBATCH --requeue --open-mode=append
set -euo pipefail
folder=${1:?the folder is missing} parts=${2:?the parts are missing} soups=${3:?the soups are missing}

if [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    mkdir -p "$folder"
    array=$(sbatch --parsable --array="0-$((parts - 1))" --output="$folder/%a.log" "$0" "$@")
    sbatch --dependency="afterok:${array%;*}" --chdir="$folder" --output=all.log \
        --wrap="sparse-life census -o all.census --merge $(seq -s ' ' -f %.0f.census 0 $((parts - 1)))"
else
    # With exec, Slurm's SIGTERM reaches the search, which saves a checkpoint for the requeued job.
    exec sparse-life census --first-seed $((SLURM_ARRAY_TASK_ID * soups)) --soups "$soups" \
        --threads "$SLURM_CPUS_ON_NODE" --resume -o "$folder/$SLURM_ARRAY_TASK_ID.census" "${@:4}"
fi
