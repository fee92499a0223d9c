#include "sim/checks/races/packed_passes.hpp"

namespace stagesim::sim::checks {
namespace {

constexpr unsigned digit_bits = 7;
constexpr std::uint32_t more_digits = 1U << digit_bits;
using PackedBytes = std::array<std::uint8_t, sizeof(PackedPasses)>;

} // namespace

WavefrontPasses pack_passes(const Code& code, const Wavefront& wavefront, std::uint32_t instruction) {
    PackedBytes bytes{};
    std::size_t used = 0;
    LaneMask lanes = ~LaneMask{0};
    for (auto loop = code.loop_of_instruction[instruction]; loop; loop = code.loops[*loop].parent) {
        lanes &= wavefront.pass_counts[*loop].lanes;
        std::uint32_t rest = wavefront.pass_counts[*loop].passes;
        do {
            if (used == bytes.size()) {
                return {};
            }
            bytes[used++] = rest % more_digits | (rest >= more_digits ? more_digits : 0);
            rest >>= digit_bits;
        } while (rest != 0);
    }
    return {std::bit_cast<PackedPasses>(bytes), lanes};
}

LoopPasses unpack_passes(const Code& code, PackedPasses packed, std::uint32_t instruction) {
    if (packed == unknown_passes) {
        return {};
    }
    const auto bytes = std::bit_cast<PackedBytes>(packed);
    std::size_t used = 0;
    LoopPasses passes;
    for (auto loop = code.loop_of_instruction[instruction]; loop; loop = code.loops[*loop].parent) {
        std::uint32_t count = 0;
        unsigned shift = 0;
        do {
            count |= bytes[used] % more_digits << shift;
            shift += digit_bits;
        } while (bytes[used++] >= more_digits);
        passes.emplace(passes.begin(), &code.loops[*loop], count);
    }
    return passes;
}

} // namespace stagesim::sim::checks
