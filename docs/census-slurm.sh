#!/usr/bin/env bash
# Splits a soup search among the jobs of Slurm arrays, and merges their parts into FOLDER/all.census.
#
# usage: census-slurm.sh FOLDER PARTS SOUPS_PER_PART [OPTIONS OF CENSUS...]
#
# SOUPS_PER_PART is a count such as 1000000, 1e9 or 2^30. This machine and every node need
# sparse-life on their PATH, and FOLDER on a shared file system. Edit these lines to suit the cluster:
#SBATCH --time=4:00:00
#SBATCH --nodes=1 --ntasks=1 --cpus-per-task=8 --mem=2G
#SBATCH --signal=B:USR1@180 --requeue --open-mode=append
set -euo pipefail

submit() {
    local folder=${1:?the folder is missing} parts=${2:?the parts are missing} soups=${3:?the soups are missing}
    if [[ ! $parts =~ ^[1-9][0-9]{0,6}$ ]]; then
        echo "error: PARTS must be a plain number, such as 100" >&2
        exit 2
    fi
    # Bash would misread 1e9 and 2^30. The command gives the number in digits, in the name of a soup.
    local each
    each=$(sparse-life census --show-soup "$soups" | sed -n 's/^#N Soup //p')
    soups=$((parts * each))
    if [[ $((soups / parts)) != "$each" ]]; then
        echo "error: PARTS times SOUPS_PER_PART must be below 2^63" >&2
        exit 2
    fi
    set -- "$folder" "$parts" "$soups" "${@:4}"
    # Refuse wrong options now, and not in every job.
    sparse-life census --soups "$soups" --part "1/$parts" --threads 1 --show-soup 0 "${@:4}" >/dev/null
    mkdir -p "$folder"

    # Another search would overwrite this folder's results.
    local arguments="$parts $each${4+ ${*:4}}" record=$folder/arguments
    if [[ ! -e $record ]]; then
        echo "$arguments" >"$record"
    elif [[ $(<"$record") != "$arguments" ]]; then
        echo "error: $folder holds a search with other arguments: $(<"$record")" >&2
        exit 2
    fi

    # An array's indices must be below MaxArraySize, so many parts need several arrays.
    local size before count job dependency=afterok
    size=$(scontrol show config | awk '$1 == "MaxArraySize" { print $3 }')
    for ((before = 0; before < parts; before += count)); do
        count=$((parts - before < size ? parts - before : size))
        job=$(sbatch --parsable --array="0-$((count - 1))" --output="$folder/%A_%a.log" "$0" --search "$before" "$@")
        dependency+=:${job%;*}
    done
    sbatch --dependency="$dependency" --kill-on-invalid-dep=yes --cpus-per-task=1 --output="$folder/all.log" \
        "$0" --merge "$folder" "$parts"
}

search() {
    local part=$(($1 + SLURM_ARRAY_TASK_ID + 1)) folder=$2 parts=$3 soups=$4 pid='' is_warned='' status
    # Slurm sends USR1 to this shell alone, shortly before the time limit.
    trap 'is_warned=yes; kill -TERM "$pid" 2>/dev/null || true' USR1
    # When it ends a job, it sends TERM to the search too. The shell must stay until that has saved.
    trap : TERM
    sparse-life census --soups "$soups" --part "$part/$parts" --threads "$SLURM_CPUS_PER_TASK" \
        --resume -o "$folder/$part-of-$parts.census" "${@:5}" &
    pid=$!
    # A signal ends `wait` early. Once the search has gone, `wait` gives its own status.
    while kill -0 "$pid" 2>/dev/null; do wait "$pid" || true; done
    wait "$pid" && status=0 || status=$?
    if [[ $is_warned && $status == 130 ]]; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    exit "$status"
}

merge() {
    local part files=()
    for ((part = 1; part <= $2; part++)); do files+=("$part-of-$2.census"); done
    cd "$1"
    exec sparse-life census -o all.census --merge "${files[@]}"
}

case ${1:-} in
    --search) search "${@:2}" ;;
    --merge) merge "${@:2}" ;;
    *) submit "$@" ;;
esac
