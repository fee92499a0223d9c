#!/bin/bash
# needs.sh NEED COMMAND...
# Runs a test's command if this system has what it needs, and otherwise tells CTest to skip it.
set -euo pipefail
need=$1
shift

is_here() {
    case $1 in
        chromium) command -v node && command -v "${CHROMIUM:-chromium}" ;;
        # Containers, and Ubuntu's AppArmor rules, may forbid the namespaces.
        sandbox) bwrap --unshare-all --ro-bind / / true ;;
        # System call 444 tells Landlock's version.
        landlock) perl -e 'exit(syscall(444, 0, 0, 1) < 0)' ;;
        confinement) is_here sandbox || is_here landlock ;;
        *) echo "needs.sh knows no need named $1" >&2 && exit 2 ;;
    esac
}

if is_here "$need" >/dev/null; then
    exec "$@"
fi
echo "This system has no working $need."
# No package can give the kernel its Landlock.
[[ ${STAGESIM_SKIPS_FAIL:-} != ON || $need == landlock ]] || exit 1
skipped=77
exit $skipped
