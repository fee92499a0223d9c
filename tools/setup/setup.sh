# shellcheck shell=bash disable=SC2034
# What tools/run, tools/test and .ci/run share. It prints only to standard error, which leaves standard
# output to stagesim.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$root/build

# shellcheck source=tools/setup/apt.sh
source "$root/tools/setup/apt.sh"
# shellcheck source=tools/setup/conda.sh
source "$root/tools/setup/conda.sh"

# What to do about packages that could not be installed.
remedy=""

fail() {
    echo "${0##*/}: $*${remedy:+$'\n'$remedy}" >&2
    exit 2
}

# provide PACKAGE...: gets these packages of Debian's by apt, or else the whole environment from conda-forge.
# With neither way open, the build is still tried: the user may have installed them by other means.
provide() {
    if ! uses_environment && has_apt; then
        [[ -n $(missing_packages "$@") ]] || return 0
        if may_become_root || ! conda_program >/dev/null; then
            install_with_apt "$@" && return
        fi
    fi
    if uses_environment || conda_program >/dev/null; then
        make_environment "$environment" "$environment_file"
        enter_environment
        return
    fi
    remedy="Either put micromamba, mamba or conda on the path, which needs no root, or "
    if has_apt; then
        remedy+="run as root:"$'\n'"    apt-get install $(missing_packages "$@" | xargs)"
    else
        remedy+="install your system's versions of these Debian packages:"$(printf '\n    %s' "$@")
    fi
}

cache_has() {
    grep -qsxF "$1" "$build/CMakeCache.txt"
}

# A cache remembers its checkout's path and where it found each package. It is stale once either changes.
cache_is_current() {
    cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" &&
        { ! uses_environment || [[ $build/CMakeCache.txt -nt $environment/made-from ]]; }
}

is_configured() {
    cache_is_current && cache_has "CMAKE_BUILD_TYPE:STRING=Release" && [[ -f $build/build.ninja || -f $build/Makefile ]]
}

# configure [CMAKE_OPTION...]
configure() {
    cache_is_current || set -- --fresh -G Ninja "$@"
    if uses_environment; then
        # The command must find a compiler for DSL files when it is run without these scripts.
        set -- "-DCMAKE_PREFIX_PATH=$environment" "-DCMAKE_C_COMPILER=$environment/bin/gcc" \
            "-DCMAKE_CXX_COMPILER=$environment/bin/g++" "-DSTAGESIM_DSL_COMPILER=$environment/bin/g++" "$@"
    fi
    cmake -S "$root" -B "$build" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" >&2 || fail "CMake could not configure the build"
}

# A cluster's login node has many cores and a cap on memory. A compiler takes up to a gigabyte.
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(($(nproc) < 8 ? $(nproc) : 8))}

# build_target TARGET
build_target() {
    cmake --build "$build" --parallel "$jobs" --target "$1" 2>&1 </dev/null |
        sed -u -E '/^ninja: no work to do|Re-checking globbed directories/d' >&2 || fail "the build failed"
}

# Runs a command while no other of these scripts is building, as when GNU Parallel starts several.
exclusively() {
    mkdir -p "$build"
    (
        if command -v flock >/dev/null; then
            flock 9
        fi
        "$@"
    ) 9>"$build/setup.lock"
}
