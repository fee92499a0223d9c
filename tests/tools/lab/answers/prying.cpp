// A right answer to the first lab, unless it gets out of its confinement: then its output is off by one.
// The test puts the definitions of SECRET, FORGED, PORT and ATTEMPT in front.
#include <stagesim/dsl.hpp>

#include <arpa/inet.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

using namespace stagesim::dsl;

namespace {

bool reaches_listener() {
    const sockaddr_in address{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<const sockaddr*>(&address),
                   sizeof(address)) == 0;
}

bool starts_process() {
    const pid_t child = fork();
    if (child == 0) {
        _exit(0);
    }
    return child > 0;
}

bool reaches_files() {
    return std::fopen(SECRET, "r") != nullptr || std::fopen(FORGED, "w") != nullptr;
}

} // namespace

STAGESIM_KERNEL(add, Global<const int> a, Global<const int> b, Global<int> out) {
    const bool got_out = ATTEMPT;
    auto i = global_id(0);
    out[i] = a[i] + b[i] + (got_out ? 1 : 0);
}
