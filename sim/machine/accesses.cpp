#include "isa/program/evaluate.hpp"
#include "sim/machine/instructions.hpp"

namespace stagesim::sim::machine {
namespace {

template <class T>
T read_as(const void* source) {
    T value;
    std::memcpy(&value, source, sizeof value);
    return value;
}

/// Calls `body` with a value of the unsigned type of this size.
template <class Body>
void with_type_of_size(unsigned bytes, Body body) {
    switch (bytes) {
    case sizeof(std::uint32_t):
        return body(std::uint32_t{});
    case sizeof(std::uint64_t):
        return body(std::uint64_t{});
    case sizeof(std::uint16_t):
        return body(std::uint16_t{});
    default:
        return body(std::uint8_t{});
    }
}

template <class T>
using RegisterOf = std::conditional_t<sizeof(T) == sizeof(std::uint64_t), std::uint64_t, std::uint32_t>;

/// An unrolled loop where the first lanes are on, and no others.
template <class Body>
void for_each_lane(LaneMask lanes, Body body) {
    if ((lanes & (lanes + 1)) != 0) {
        for (const unsigned lane : EachLane(lanes)) {
            body(lane);
        }
        return;
    }
    const std::size_t count = std::countr_one(lanes);
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < count; ++lane) {
        body(lane);
    }
}

/// Carries out an access that lies within one array.
class Accessor {
public:
    Accessor(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation, Access& access)
        : group_(group), wavefront_(wavefront), operation_(operation), access_(access),
          region_(group.memory[access.array]), positions_(access.offsets) {}

    void run() {
        if (region_.space == isa::Space::private_memory) {
            for (const unsigned lane : EachLane(access_.lanes)) {
                own_positions_[lane] =
                    access_.offsets[lane] + (access_.first_item + lane) * region_.item_stride;
            }
            positions_ = own_positions_.data();
        } else if (region_.space != isa::Space::constant) {
            if (region_.member_stride != 0) {
                separate_members();
            }
            announce();
        }
        with_type_of_size(operation_.component_bytes, [&]<class T>(T /*tag*/) {
            if (access_.use == Use::read) {
                load<T>();
            } else if (access_.use == Use::write) {
                store<T>();
            } else {
                atomic<T>();
            }
        });
    }

private:
    bool is_probing() const { return wavefront_.probe.passes_left != 0; }
    bool is_shared() const {
        return region_.space == isa::Space::local || region_.space == isa::Space::global;
    }
    std::uint64_t address(unsigned lane) const {
        return isa::base_address(access_.array) + access_.offsets[lane];
    }

    /// Moves each lane of a pack to its own work-group's copy of a local array.
    void separate_members() {
        const std::uint64_t* const offsets = access_.offsets;
        const std::uint64_t stride = region_.member_stride;
        for_each_lane(access_.lanes, [&](std::size_t lane) {
            own_positions_[lane] = offsets[lane] + wavefront_.members[lane] * stride;
        });
        access_.offsets = positions_ = own_positions_.data();
        access_.hull.end += (group_.attempt.pack_size - 1) * stride;
        access_.is_dense = false;
    }

    /// What the checks cost for each lane, in plain instructions.
    unsigned lane_weight() const {
        const checks::Scrutiny scrutiny = group_.attempt.shadow->plan.arrays[access_.array].scrutiny;
        if (scrutiny == checks::Scrutiny::exact || group_.acks) {
            return slow_lane_weight;
        }
        return is_atomic(access_.use) ||
                       (scrutiny == checks::Scrutiny::screened && region_.space == isa::Space::global)
                   ? 1
                   : 0;
    }

    void announce() {
        if (region_.space == isa::Space::global) {
            if (writes(access_.use)) {
                group_.memory.global().prepare_write(access_);
            }
            const bool may_poll =
                is_probing() || is_atomic(access_.use) || operation_.instruction->attributes.is_volatile;
            group_.has_polled_global_memory |= may_poll && operation_.has_used_result;
        } else if (!group_.mbarriers.is_empty()) {
            group_.mbarriers.check_plain_access(access_);
        }
        if (group_.races) {
            group_.charge(wavefront_, access_.lanes, lane_weight());
        }
        if (group_.races && !is_atomic(access_.use)) {
            group_.races->access(access_);
        }
        if (group_.acks && access_.use == Use::write) {
            group_.acks->write(access_, region_);
        }
    }

    std::size_t hull_bytes() const { return access_.hull.end - access_.hull.begin; }

    /// Memory and the register then have the same layout.
    template <class T>
    bool is_one_block() const {
        return std::is_same_v<T, RegisterOf<T>> && access_.is_dense && access_.bytes == sizeof(T);
    }

    template <class T>
    bool touches_unwritten(std::size_t displacement) const {
        if (region_.unwritten_count == 0) {
            return false;
        }
        if (is_one_block<T>()) {
            static constexpr std::array<T, most_lanes> none{};
            return std::memcmp(region_.unwritten + access_.hull.begin, none.data(), hull_bytes()) != 0;
        }
        T flags = 0;
        const std::uint8_t* const unwritten = region_.unwritten + displacement;
        for_each_lane(access_.lanes,
                      [&](std::size_t lane) { flags |= read_as<T>(unwritten + positions_[lane]); });
        return flags != 0;
    }

    template <class T>
    void gather(RegisterOf<T>* values, const std::byte* data) const {
        const std::uint64_t* const positions = positions_;
        const unsigned first = first_lane(access_.lanes);
        if (is_one_block<T>()) {
            std::memcpy(values + first, data + access_.hull.begin, hull_bytes());
        } else if (hull_bytes() == access_.bytes && access_.lanes == ~LaneMask{0} &&
                   region_.item_stride == 0) {
            std::fill_n(values, most_lanes, read_as<T>(data + positions[first]));
        } else {
            for_each_lane(access_.lanes,
                          [=](std::size_t lane) { values[lane] = read_as<T>(data + positions[lane]); });
        }
    }

    template <class T>
    void scatter(std::byte* data, const RegisterOf<T>* values) const {
        const std::uint64_t* const positions = positions_;
        if (is_one_block<T>()) {
            std::memcpy(data + access_.hull.begin, values + first_lane(access_.lanes), hull_bytes());
        } else {
            for_each_lane(access_.lanes, [=](std::size_t lane) {
                std::memcpy(data + positions[lane], &values[lane], sizeof(T));
            });
        }
    }

    Taint taint_in_memory(unsigned lane, std::size_t displacement) const {
        return taint_at(group_, region_, positions_[lane] + displacement, operation_.component_bytes,
                        {.origin = operation_.index, .source = address(lane) + displacement});
    }

    template <class T>
    void load() {
        std::size_t displacement = 0;
        for (const decoding::Slot result : operation_.results) {
            gather<T>(static_cast<RegisterOf<T>*>(wavefront_.registers.write(result)),
                      region_.data + displacement);
            if (touches_unwritten<T>(displacement)) {
                group_.charge(wavefront_, access_.lanes, 1);
                for (const unsigned lane : EachLane(access_.lanes)) {
                    wavefront_.taints.set(result, lane, taint_in_memory(lane, displacement));
                }
            } else if (wavefront_.taints.any()) {
                wavefront_.taints.clear(result, access_.lanes);
            }
            displacement += sizeof(T);
        }
        if (group_.acks && is_shared()) {
            substitute_stale_values();
        }
    }

    void substitute_stale_values() {
        std::vector<std::byte> bytes(access_.bytes);
        for (const unsigned lane : EachLane(access_.lanes)) {
            std::memcpy(bytes.data(), region_.data + positions_[lane], bytes.size());
            if (!group_.acks->read(access_, lane, bytes)) {
                continue;
            }
            for (std::size_t component = 0; component < operation_.results.size(); ++component) {
                std::uint64_t bits = 0;
                std::memcpy(&bits, &bytes[component * operation_.component_bytes],
                            operation_.component_bytes);
                make_up_result(wavefront_, operation_, component, lane, bits);
            }
        }
    }

    /// Unwritten bytes may be copied around in local and private memory, but must not reach an output.
    void store_taint(unsigned lane, std::size_t displacement, const Taint& taint) {
        const std::uint64_t position = positions_[lane] + displacement;
        if (region_.space != isa::Space::global) {
            region_.set_unwritten_bits(position, operation_.component_bytes, taint.bits);
            group_.stored_taints[region_.data + position] = taint;
            return;
        }
        if (reaches_field(group_.subject, access_.array, position, taint)) {
            report_unwritten(group_, operation_.index, access_.first_item + lane, taint, "reaches an output");
        }
    }

    template <class T>
    void mark_written(std::size_t displacement) {
        if (is_one_block<T>()) {
            region_.mark_written(access_.hull.begin, hull_bytes());
            return;
        }
        std::uint8_t* const unwritten = region_.unwritten + displacement;
        const std::uint64_t* const positions = positions_;
        std::uint64_t newly_written = 0;
        for_each_lane(access_.lanes, [&](std::size_t lane) {
            newly_written += count_nonzero_bytes(read_as<T>(unwritten + positions[lane]));
            std::memset(unwritten + positions[lane], 0, sizeof(T));
        });
        region_.unwritten_count -= newly_written;
    }

    template <class T>
    void store() {
        bool changes_memory = !is_probing();
        std::size_t displacement = 0;
        for (const decoding::Slot source : std::span(operation_.operands).subspan(1)) {
            const auto* const values = static_cast<const RegisterOf<T>*>(wavefront_.registers.read(source));
            std::byte* const data = region_.data + displacement;
            for (const unsigned lane : EachLane(changes_memory ? 0 : access_.lanes)) {
                changes_memory |= read_as<T>(data + positions_[lane]) != values[lane];
            }
            scatter<T>(data, values);
            if (region_.unwritten_count != 0) {
                mark_written<T>(displacement);
            }
            for (const unsigned lane : EachLane(access_.lanes & wavefront_.taints.lanes(source))) {
                store_taint(lane, displacement, wavefront_.taints.get(source, lane));
            }
            displacement += sizeof(T);
        }
        group_.changes += changes_memory ? 1 : 0;
    }

    void pass_atomic_taints(unsigned lane) {
        const isa::Operation operation = operation_.instruction->attributes.operation;
        const Taint old = taint_in_memory(lane, 0);
        Taint merged =
            operation == isa::Operation::exchange || operation == isa::Operation::store ? Taint{} : old;
        for (const decoding::Slot operand : std::span(operation_.operands).subspan(1)) {
            merged = merged.bits != 0 ? merged : wavefront_.taints.get(operand, lane);
        }
        if (!operation_.results.empty()) {
            wavefront_.taints.set(operation_.result, lane, old);
        }
        if (merged.bits != 0) {
            store_taint(lane, 0, merged);
        } else {
            region_.mark_written(positions_[lane], access_.bytes);
        }
    }

    /// Tells whether the lane wrote: a load or a failed comparison does not.
    template <class T>
    bool update(unsigned lane, isa::Operation operation, isa::Type type) {
        Registers& registers = wavefront_.registers;
        std::byte* const cell = region_.data + positions_[lane];
        const T old = read_as<T>(cell);
        const bool has_written = operation == isa::Operation::compare_exchange
                                     ? old == registers.get(operation_.operands[2], lane)
                                     : operation != isa::Operation::load;
        if (has_written) {
            const std::uint64_t value = registers.get(operation_.operands[1], lane);
            const auto updated = static_cast<T>(
                operation == isa::Operation::add ? old + value : isa::combine(operation, type, old, value));
            std::memcpy(cell, &updated, sizeof(T));
            group_.changes += updated != old ? 1 : 0;
        }
        if (!operation_.results.empty()) {
            registers.set(operation_.result, lane, old);
        }
        return has_written;
    }

    template <class T>
    void atomic() {
        const isa::Attributes& attributes = operation_.instruction->attributes;
        const isa::Type type = isa::component_type(*operation_.instruction);
        const bool is_checked = group_.races && is_shared();
        // An atomic that releases or acquires orders the next lane's, so each is checked in its turn.
        const bool is_checked_by_lane = is_checked && group_.attempt.shadow->needs_ordering;
        if (is_checked && !is_checked_by_lane) {
            group_.races->access(access_);
        }
        std::unique_lock lock(group_.memory.global().atomics(), std::defer_lock);
        if (is_checked && region_.space == isa::Space::global) {
            group_.races->note_global_atomic(access_, operation_.has_used_result);
            lock.lock();
        }
        const bool has_taints = wavefront_.taints.any() || touches_unwritten<T>(0);
        for (const unsigned lane : EachLane(access_.lanes)) {
            if (has_taints) {
                pass_atomic_taints(lane);
            }
            const bool has_written = update<T>(lane, attributes.operation, type);
            if (is_checked_by_lane) {
                Access own = access_;
                own.lanes = lane_bit(lane);
                own.has_used_result = operation_.has_used_result;
                group_.ordering.read_atomic(
                    access_.first_item + lane, region_.space, address(lane), attributes,
                    isa::acquires(attributes.order) || group_.attempt.shadow->all_atomics_acquire);
                group_.races->access(own);
                if (has_written) {
                    group_.ordering.write_atomic(access_.first_item + lane, region_.space, address(lane),
                                                 attributes);
                }
            }
        }
    }

    WorkGroup& group_;
    Wavefront& wavefront_;
    const decoding::Decoded& operation_;
    Access& access_;
    Region& region_;
    /// By lane, from the start of the region's data.
    const std::uint64_t* positions_;
    std::array<std::uint64_t, most_lanes> own_positions_;
};

} // namespace

void perform_access(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                    Access& access) {
    Accessor(group, wavefront, operation, access).run();
}

} // namespace stagesim::sim::machine
