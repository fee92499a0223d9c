#!/bin/bash
# needs.sh NEED COMMAND...
# Runs a test's command if this system has what it needs, and otherwise tells CTest to skip it.
set -euo pipefail
need=$1
shift

is_here() {
    case $need in
        chromium) command -v node && command -v "${CHROMIUM:-chromium}" ;;
        # Containers, and Ubuntu's AppArmor rules, may forbid the namespaces.
        sandbox) bwrap --unshare-all --ro-bind / / true ;;
        *) echo "needs.sh knows no need named $need" >&2 && exit 2 ;;
    esac
}

if is_here >/dev/null; then
    exec "$@"
fi
echo "This system has no working $need."
[[ ${STAGESIM_SKIPS_FAIL:-} != ON ]] || exit 1
skipped=77
exit $skipped
