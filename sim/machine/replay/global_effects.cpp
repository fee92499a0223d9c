#include "sim/machine/replay/global_effects.hpp"

#include "sim/machine/instructions/placed_access.hpp"

namespace stagesim::sim::machine {

std::uint64_t* GlobalEffects::next_offsets() {
    if (offsets_.size() == untold_.size()) {
        offsets_.emplace_back();
    }
    return offsets_[untold_.size()].data();
}

void GlobalEffects::tell_later(const Access& access, std::uint32_t epoch) {
    untold_.emplace_back(access, epoch);
}

void GlobalEffects::save(std::span<std::byte> place) {
    saved_places_.push_back(place);
    saved_bytes_.insert(saved_bytes_.end(), place.begin(), place.end());
}

void GlobalEffects::save(const Region& region, ByteRange bytes) {
    save({region.data + bytes.begin, region.data + bytes.end});
    if (auto* const flags = reinterpret_cast<std::byte*>(region.unwritten)) {
        save({flags + bytes.begin, flags + bytes.end});
    }
}

bool GlobalEffects::is_full() const {
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    return untold_.size() * sizeof(Offsets) + updates_.size() * sizeof(Update) +
               saved_places_.size() * sizeof(decltype(saved_places_)::value_type) + saved_bytes_.size() >
           most_bytes;
}

void GlobalEffects::commit() {
    for (const auto& [access, epoch] : untold_) {
        group_.tell(AccessReplayed{access, epoch});
    }
    if (!updates_.empty()) {
        const std::scoped_lock lock(group_.memory.device().atomics());
        for (const auto& [atomic, cell, value] : updates_) {
            update_cell(*atomic, cell, value, 0);
        }
    }
    clear();
}

void GlobalEffects::undo() {
    const std::byte* end = saved_bytes_.data() + saved_bytes_.size();
    for (auto place = saved_places_.rbegin(); place != saved_places_.rend(); ++place) {
        end -= place->size();
        std::memcpy(place->data(), end, place->size());
    }
    clear();
}

void GlobalEffects::clear() {
    untold_.clear();
    updates_.clear();
    saved_places_.clear();
    saved_bytes_.clear();
}

} // namespace stagesim::sim::machine
