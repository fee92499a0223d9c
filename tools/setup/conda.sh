# shellcheck shell=bash disable=SC2034,SC2154
# Packages from conda-forge, in a folder of the build. This needs no root, and works on any Linux.

environment=$build/environment
environment_file=$root/tools/setup/environment.yml

# Prints the first of the three programs that is on the path.
conda_program() {
    command -v micromamba || command -v mamba || command -v conda
}

# make_environment FOLDER FILE: makes the folder from the environment file, unless it was made from the same one.
make_environment() {
    local folder=$1 file=$2 program wanted
    # An environment holds its own path in many files, so one that was moved is made anew.
    wanted=$(echo "$folder" && cat "$file")
    [[ -f $folder/made-from && $(<"$folder/made-from") == "$wanted" ]] && return
    program=$(conda_program) || fail "$folder must be made anew; put micromamba, mamba or conda on the path"
    [[ $folder != *[[:space:]]* ]] ||
        fail "conda-forge's compilers do not work in a folder with a space in its path; move $root"

    echo "Making $folder from conda-forge, with ${program##*/}" >&2
    rm -rf "$folder"
    # The variables say --yes to every version of the three programs; not all of them take that flag here.
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$program" env create --prefix "$folder" --file "$file" >&2 </dev/null ||
        fail "${program##*/} could not make the environment of $file"
    echo "$wanted" >"$folder/made-from"
}

uses_environment() {
    [[ -f $environment/made-from ]]
}

# Puts the environment's programs first on the path, if the build has an environment.
enter_environment() {
    if uses_environment; then
        export PATH=$environment/bin:$PATH
    fi
}
