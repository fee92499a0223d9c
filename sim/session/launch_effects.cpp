#include "sim/session/launch_effects.hpp"

#include "isa/analysis/pointer_origins.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <utility>

namespace stagesim::sim::session {
namespace {

using memory::Allocation;
using memory::ByteRange;

std::span<std::byte> bytes_in(const Allocation& allocation, ByteRange range) {
    return allocation.bytes.subspan(range.begin, range.end - range.begin);
}

} // namespace

bool LaunchEffects::can_be_kept(const machine::KernelLaunch& launch) {
    std::optional<isa::analysis::PointerOrigins> origins;
    for (const isa::Instruction* copy : launch.instructions) {
        if (copy->opcode != isa::Opcode::tensor_load && copy->opcode != isa::Opcode::tensor_store) {
            continue;
        }
        if (!origins) {
            origins.emplace(launch.program);
        }
        if (origins->space(copy->operands[copy->opcode == isa::Opcode::tensor_load ? 1 : 0]) !=
            isa::Space::constant) {
            return false;
        }
    }
    // A snapshot keeps a sub-buffer apart from its parent, and a TouchLog does not.
    return std::ranges::none_of(launch.space.arrays(), [](const launch::BoundArray& array) {
        return array.allocation != nullptr && array.allocation->parent != nullptr;
    });
}

LaunchEffects::Digest LaunchEffects::digest_of_reads(const machine::KernelLaunch& launch,
                                                     const memory::Snapshot* snapshot) const {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    const auto add_bytes = [&](const Allocation& allocation, ByteRange range) {
        while (range.begin < range.end) {
            const std::uint64_t page = range.begin / Allocation::page_bytes;
            const std::span<const std::byte> whole =
                snapshot != nullptr ? snapshot->page(allocation, page) : allocation.page(page);
            const std::span rest = whole.subspan(range.begin % Allocation::page_bytes);
            const std::uint64_t bytes = std::min<std::uint64_t>(rest.size(), range.end - range.begin);
            XXH3_128bits_update(&state, rest.data(), bytes);
            range.begin += bytes;
        }
    };
    const auto add = [&](const Allocation& allocation, ByteRange range) {
        add_bytes(allocation, range);
        if (allocation.unwritten != nullptr) {
            add_bytes(*allocation.unwritten, range);
        }
    };
    for (const launch::BoundArray& array : launch.space.arrays()) {
        if (array.space == isa::Space::constant && array.allocation != nullptr) {
            add(*array.allocation, {0, array.bytes});
        }
    }
    for (const Run& run : reads_) {
        add(*launch.space.find(run.allocation)->allocation, run.bytes);
    }
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return {hash.low64, hash.high64};
}

std::optional<LaunchEffects> LaunchEffects::of(const machine::KernelLaunch& launch,
                                               const memory::Snapshot& inputs) {
    LaunchEffects effects;
    // By allocation, and by whether they are written.
    std::map<std::pair<std::uint64_t, bool>, memory::ByteSet> all;
    for (const auto& [part, bytes] : launch.invocation.touches->parts) {
        const launch::BoundArray& array = *launch.space.find(part.address);
        if (array.space == isa::Space::constant &&
            isa::is_aggregate(launch.program, launch.space.position_of(part.address))) {
            continue;
        }
        effects.touches_.try_emplace(part, array.bytes).first->second.add_all(bytes);
        for (const bool is_written : {false, true}) {
            if (part.touch != (is_written ? memory::Touch::read : memory::Touch::write)) {
                all.try_emplace({part.address, is_written}, array.bytes).first->second.add_all(bytes);
            }
        }
    }
    std::uint64_t written = 0;
    for (const auto& [key, bytes] : all) {
        const std::optional<std::vector<ByteRange>> ranges =
            bytes.ranges(most_bytes / sizeof(Run) / all.size());
        if (!ranges) {
            return std::nullopt;
        }
        for (const ByteRange range : *ranges) {
            (key.second ? effects.writes_ : effects.reads_).push_back({key.first, range});
            written += key.second ? range.end - range.begin : 0;
        }
    }
    if (written > most_bytes) {
        return std::nullopt;
    }
    effects.digest_ = effects.digest_of_reads(launch, &inputs);
    effects.written_ = memory::ZeroedArray<std::byte>(written);
    std::byte* next = effects.written_.data();
    for (const Run& run : effects.writes_) {
        next =
            std::ranges::copy(bytes_in(*launch.space.find(run.allocation)->allocation, run.bytes), next).out;
    }
    return effects;
}

bool LaunchEffects::repeat(const machine::KernelLaunch& launch) const {
    if (digest_of_reads(launch, nullptr) != digest_) {
        return false;
    }
    const std::byte* next = written_.data();
    for (const Run& run : writes_) {
        Allocation& allocation = *launch.space.find(run.allocation)->allocation;
        launch.invocation.memory->prepare_write(allocation, run.bytes);
        const std::span place = bytes_in(allocation, run.bytes);
        std::copy_n(std::exchange(next, next + place.size()), place.size(), place.begin());
        if (allocation.unwritten != nullptr) {
            std::ranges::fill(bytes_in(*allocation.unwritten, run.bytes), std::byte{0});
        }
    }
    for (const auto& [part, bytes] : touches_) {
        if (memory::TouchLog* const log = launch.invocation.touches) {
            log->pen_for(part.location, *launch.space.find(part.address)->allocation, part.touch)
                .bytes->add_all(bytes);
        }
    }
    return true;
}

} // namespace stagesim::sim::session
