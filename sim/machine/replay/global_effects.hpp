#pragma once

#include "sim/machine/group_memory.hpp"

#include <deque>

namespace stagesim::sim::machine {

class WorkGroup;

/// What a replay does beyond its own work-group. Nothing of it may last unless the whole recording matches.
class GlobalEffects {
public:
    explicit GlobalEffects(WorkGroup& group) : group_(group) {}

    /// Room for the offsets of the next access. It stays valid if that access is passed to `tell_later`.
    std::uint64_t* next_offsets();
    /// `epoch` is what the listeners gave for the recorded access.
    void tell_later(const Access& access, std::uint32_t epoch);
    /// Call this before a write that must be undone after a mismatch.
    void save(const Region& region, ByteRange bytes);
    /// Other threads use the same cells, so an atomic could not be undone. It is put off instead.
    void update_later(const Decoded& atomic, std::byte* cell, std::uint64_t value) {
        updates_.push_back({atomic.instruction, cell, value});
    }
    /// Whether the work-group is too long for its effects to be held back.
    bool is_full() const;

    void commit();
    void undo();

private:
    struct alignas(Code::Line) Offsets : std::array<std::uint64_t, most_lanes> {};
    struct Update {
        const isa::Instruction* atomic = nullptr;
        std::byte* cell = nullptr;
        std::uint64_t value = 0;
    };

    void save(std::span<std::byte> place);
    void clear();

    WorkGroup& group_;
    std::vector<std::pair<Access, std::uint32_t>> untold_;
    /// Those of `untold_`, and spare ones.
    std::deque<Offsets> offsets_;
    std::vector<Update> updates_;
    std::vector<std::span<std::byte>> saved_places_;
    std::vector<std::byte> saved_bytes_;
};

} // namespace stagesim::sim::machine
