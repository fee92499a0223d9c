# shellcheck shell=bash disable=SC2034
# Packages from apt, on Debian and the systems that derive from it.

command_packages=(
    g++ cmake ninja-build
    libboost-context-dev libboost-fiber-dev libcli11-dev libeigen3-dev libfmt-dev libtbb-dev
    libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev opencl-c-headers
    libcub-dev libthrust-dev unzip
    llvm-19-dev libclang-19-dev libclang-common-19-dev libclang-cpp19-dev
)
test_packages=(bubblewrap catch2 clang-19 ocl-icd-opencl-dev opencl-clhpp-headers parallel pocl-opencl-icd zip)
# Ubuntu has Chromium only as a snap. The tests of the page are skipped without it.
browser_packages=(chromium nodejs)

has_apt() {
    grep -qsE "^ID(_LIKE)?=(.*[\"' ])?(debian|ubuntu)([\"' ]|$)" "${STAGESIM_OS_RELEASE:-/etc/os-release}"
}

# Whether sudo is likely to work. A cluster has sudo too, but not for its users.
may_become_root() {
    (($(id -u) == 0)) && return
    command -v sudo >/dev/null && { [[ " $(id -nG) " =~ \ (sudo|admin|wheel)\  ]] || sudo -n true 2>/dev/null; }
}

# Prints those of the packages that are not installed, one a line.
missing_packages() {
    local states package
    states=$'\n'$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $states == *$'\n'"$package installed"* ]] || echo "$package"
    done
}

# apt-get as root. It waits while another program holds one of apt's locks, as on a fresh machine that updates itself.
# apt's own option for that covers only one of its three locks.
apt_get() {
    local as_root=() messages give_up=$((SECONDS + 1800)) has_said=false
    (($(id -u) == 0)) || as_root=(sudo)
    until messages=$("${as_root[@]}" env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" 2>&1 </dev/null); do
        if [[ $messages != *"Could not get lock"* ]] || ((SECONDS > give_up)); then
            tail -n 20 <<<"$messages" >&2
            return 1
        fi
        $has_said || echo "Another program is using apt. Waiting for it, up to half an hour." >&2
        has_said=true
        sleep 2
    done
}

# Installs those of the packages that are missing, and tells whether all are there now.
install_with_apt() {
    local missing
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    (($(id -u) == 0)) || command -v sudo >/dev/null || return 1
    echo "Installing ${missing[*]}" >&2
    # One broken source fails the update, although the packages may still be had from the others.
    apt_get update || true
    apt_get install --yes --no-install-recommends "${missing[@]}"
}

# For the scripts of contributors, which run on Debian alone.
require_packages() {
    install_with_apt "$@" || fail "as root, run: apt-get install $(missing_packages "$@" | xargs)"
}

install_browser() {
    if grep -qsx 'ID=debian' "${STAGESIM_OS_RELEASE:-/etc/os-release}" && may_become_root; then
        install_with_apt "${browser_packages[@]}" || echo "Going on without a browser." >&2
    fi
}
