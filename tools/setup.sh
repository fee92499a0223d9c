# shellcheck shell=bash disable=SC2034
# What tools/run, tools/test and .ci/run share. It prints only to standard error, which leaves standard
# output to stagesim.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build

# By their names in Debian 12.
command_packages=(
    g++ cmake ninja-build
    libboost-context-dev libboost-fiber-dev libcli11-dev libfmt-dev libtbb-dev libtomlplusplus-dev
    libxxhash-dev nlohmann-json3-dev
    llvm-19-dev libclang-19-dev libclang-common-19-dev libclang-cpp19-dev
)
test_packages=(
    bubblewrap catch2 chromium clang-19 eslint git nodejs ocl-icd-opencl-dev parallel pocl-opencl-icd unzip zip
)

# What could not be installed, since this is not Debian.
packages_left_to_user=()

fail() {
    echo "${0##*/}: $*" >&2
    if ((${#packages_left_to_user[@]} > 0)); then
        echo "This is not Debian, so nothing was installed. Install your system's versions of:" >&2
        printf '    %s\n' "${packages_left_to_user[@]}" >&2
    fi
    exit 2
}

is_debian() {
    grep -qsx 'ID=debian' "${STAGESIM_OS_RELEASE:-/etc/os-release}"
}

install_packages() {
    if ! is_debian; then
        packages_left_to_user+=("$@")
        return
    fi
    local states package missing=() as_root=()
    states=$'\n'$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $states == *$'\n'"$package installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}" >&2
    local remedy="as root, run: apt-get install ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; $remedy"
        as_root=(sudo)
    fi
    # One broken source fails the update, although the packages may still be had from the others.
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "the packages could not be installed; $remedy"
}

cache_has() {
    grep -qsxF "$1" "$build/CMakeCache.txt"
}

is_configured() {
    cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" && cache_has "CMAKE_BUILD_TYPE:STRING=Release" &&
        [[ -f $build/build.ninja || -f $build/Makefile ]]
}

# configure [CMAKE_OPTION...]
configure() {
    # A cache remembers its checkout's path, so one that was moved starts afresh.
    cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" || set -- --fresh -G Ninja "$@"
    cmake -S "$root" -B "$build" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" >&2 || fail "CMake could not configure the build"
}

# build_target TARGET
build_target() {
    cmake --build "$build" --parallel "$(nproc)" --target "$1" 2>&1 </dev/null |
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
