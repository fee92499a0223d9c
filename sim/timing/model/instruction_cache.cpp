#include "sim/timing/model/instruction_cache.hpp"

#include "sim/timing/trace/operation.hpp"

namespace stagesim::sim::model {
namespace {

/// `launch.cold_start` is the wait for this many lines at the start of the code.
constexpr std::uint32_t lines_of_cold_start = 16;

} // namespace

bool InstructionCache::Level::touch(std::uint32_t line) {
    const bool is_there = fills < kept_until[line];
    if (!is_there) {
        kept_until[line] = ++fills + capacity;
    }
    return is_there;
}

InstructionCache::InstructionCache(const devices::Device& device, std::uint32_t lines_of_code)
    : device_(device), inner_{device.instructions_cache_bytes / trace::code_line_bytes, 0,
                              std::vector<std::int64_t>(lines_of_code)},
      outer_{device.instructions_outer_cache_bytes / trace::code_line_bytes, 0, inner_.kept_until},
      arrivals_(lines_of_code) {
    // A launch brings as much of its code into the outer cache as the inner one holds.
    for (std::uint32_t line = 0; line < std::min<std::int64_t>(lines_of_code, inner_.capacity); ++line) {
        outer_.touch(line);
        if (line < lines_of_cold_start) {
            inner_.touch(line);
        }
    }
}

Cycle InstructionCache::fetch(std::uint32_t line, Cycle now) {
    if (!inner_.touch(line)) {
        port_.book(static_cast<double>(now), outer_.touch(line) ? device_.instructions_line_cycles
                                                                : device_.instructions_outer_line_cycles);
        arrivals_[line] = static_cast<Cycle>(port_.free_at());
    }
    return arrivals_[line];
}

} // namespace stagesim::sim::model
