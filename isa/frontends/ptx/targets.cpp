#include "isa/frontends/ptx/targets.hpp"

#include "isa/program/compute_capability.hpp"

#include <algorithm>
#include <array>

namespace stagesim::isa::ptx {
namespace {

using namespace capability;

/// It covers the instructions that have this name and this qualifier. An empty word matches all.
struct Addition {
    std::string_view name;
    std::string_view qualifier;
    unsigned first_target = 0;
};

constexpr auto additions = std::to_array<Addition>({
    {"tanh", "", turing},
    {"ldmatrix", "", turing},
    {"movmatrix", "", turing},
    {"ex2", "f16", turing},
    {"ex2", "f16x2", turing},
    {"", "L2::64B", turing},
    {"", "L2::128B", turing},

    {"cp", "", ampere},
    {"mbarrier", "", ampere},
    {"redux", "", ampere},
    {"createpolicy", "", ampere},
    {"min", "f16", ampere},
    {"max", "f16", ampere},
    {"min", "f16x2", ampere},
    {"max", "f16x2", ampere},
    {"cvt", "f16x2", ampere},
    {"prefetch", "L2::evict_last", ampere},
    {"prefetch", "L2::evict_normal", ampere},
    {"", "NaN", ampere},
    {"", "relu", ampere},
    {"", "bf16", ampere},
    {"", "tf32", ampere},
    {"wmma", "f64", ampere},
    {"cvt", "e4m3x2", ada},
    {"cvt", "e5m2x2", ada},
    {"", "bf16x2", ampere},
    {"", "L2::256B", ampere},
    {"", "L2::cache_hint", ampere},

    {"cp", "bulk", hopper},
    {"elect", "", hopper},
    {"stmatrix", "", hopper},
    {"wgmma", "", hopper},
    {"mapa", "", hopper},
    {"setmaxnreg", "", hopper},
    {"griddepcontrol", "", hopper},
    {"mbarrier", "try_wait", hopper},
    {"mbarrier", "expect_tx", hopper},
    {"mbarrier", "complete_tx", hopper},
    {"mbarrier", "relaxed", hopper},
    {"fence", "async", hopper},
    {"fence", "async::generic", hopper},
    {"fence", "mbarrier_init", hopper},
    {"atom", "v2", hopper},
    {"atom", "v4", hopper},
    {"red", "v2", hopper},
    {"red", "v4", hopper},
    {"", "s16x2", hopper},
    {"", "u16x2", hopper},
    {"", "cluster", hopper},
    {"", "shared::cluster", hopper},
});

bool has_qualifier(const Mnemonic& mnemonic, std::string_view qualifier) {
    return (mnemonic.spelling + '.').find('.' + std::string(qualifier) + '.') != std::string::npos;
}

/// Ampere has the rest of the arithmetic on bfloat16.
bool is_late_bfloat_arithmetic(const Mnemonic& mnemonic, std::string_view name) {
    constexpr auto names = std::to_array<std::string_view>({"add", "sub", "mul", "ex2", "tanh"});
    return std::ranges::count(names, name) != 0 &&
           (has_qualifier(mnemonic, "bf16") || has_qualifier(mnemonic, "bf16x2"));
}

/// Before Hopper, an arrival has a count only if it may not complete the phase.
bool is_counted_arrival(const Mnemonic& mnemonic) {
    return mnemonic.spelling.starts_with("mbarrier.arrive") && mnemonic.operands.size() > 2 &&
           !has_qualifier(mnemonic, "noComplete");
}

} // namespace

unsigned first_target(const Mnemonic& mnemonic) {
    const std::string name = mnemonic.spelling.substr(0, mnemonic.spelling.find('.'));
    unsigned target = is_counted_arrival(mnemonic) || is_late_bfloat_arithmetic(mnemonic, name) ? hopper : 0;
    for (const Addition& addition : additions) {
        if ((addition.name.empty() || addition.name == name) &&
            (addition.qualifier.empty() || has_qualifier(mnemonic, addition.qualifier))) {
            target = std::max(target, addition.first_target);
        }
    }
    return target;
}

} // namespace stagesim::isa::ptx
