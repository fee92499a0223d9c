#include "sim/machine/replay/copy_recorder.hpp"

#include "isa/program/tensor_map.hpp"
#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/located_accesses.hpp"

#include <utility>

namespace stagesim::sim::machine {
namespace {

struct CopyRuns {
    const CopiedRun* runs;
    std::uint64_t run_count;
    const std::uint64_t* origins;
    /// Null if the runs only fill with zeros.
    const Region* far;
    std::uint32_t instruction;
    std::uint32_t alignment;
    std::uint32_t loads;
    std::uint32_t is_told;

    void tell(Replay& replay, ByteRange bytes) const {
        std::uint64_t* const offsets = replay.effects.next_offsets();
        offsets[0] = bytes.begin;
        replay.effects.tell_later({.array = far->position,
                                   .use = loads != 0 ? Use::read : Use::write,
                                   .instruction = instruction,
                                   .lanes = 1,
                                   .offsets = offsets,
                                   .bytes = static_cast<std::uint32_t>(bytes.end - bytes.begin),
                                   .hull = bytes,
                                   .offset_bits = bytes.begin,
                                   .is_dense = true},
                                  0);
    }

    bool move_piece(Replay& replay, std::byte* local, ByteRange bytes) const {
        if (is_told != 0) {
            tell(replay, bytes);
        }
        if (loads != 0) {
            std::memcpy(local, far->data + bytes.begin, bytes.end - bytes.begin);
            return is_written(*far, bytes);
        }
        replay.group.memory.device().prepare_write(*far->allocation, bytes);
        if (replay.recording->is_read[far->position]) {
            replay.effects.save(*far, bytes);
        }
        std::memcpy(far->data + bytes.begin, local, bytes.end - bytes.begin);
        if (far->unwritten != nullptr) {
            std::fill(far->unwritten + bytes.begin, far->unwritten + bytes.end, 0);
        }
        return true;
    }

    bool move(Replay& replay, const CopiedRun& run) const {
        const std::uint64_t origin = origins[run.lane];
        const std::uint64_t offset = run.bytes == 0 ? 0 : origin + run.distance - far->base;
        if (run.bytes != 0 && ((origin & (alignment - 1)) != 0 ||
                               !far->holds(offset, (run.count - 1) * run.stride + run.bytes))) {
            return false;
        }
        for (std::uint64_t piece = 0; piece < run.count; ++piece) {
            std::byte* const local = run.local + piece * run.local_stride;
            const std::uint64_t begin = offset + piece * run.stride;
            if (run.bytes != 0 && !move_piece(replay, local, {begin, begin + run.bytes})) {
                return false;
            }
            if (run.bytes < run.local_bytes) {
                std::memset(local + run.bytes, 0, run.local_bytes - run.bytes);
            }
        }
        return true;
    }

    bool perform(Replay& replay) const {
        return std::ranges::all_of(std::span(runs, run_count),
                                   [&](const CopiedRun& run) { return move(replay, run); }) &&
               !replay.effects.is_full();
    }
};

/// Moves a box's origin along one dimension of its tensor. It is a mismatch unless the box lies inside there.
struct AddCoordinate {
    const std::uint32_t* coordinate;
    std::uint64_t stride;
    std::int64_t last;
    const std::uint64_t* so_far;

    bool perform(Replay& replay) const {
        const auto value = static_cast<std::int32_t>(*coordinate);
        replay.scratch[0] = *so_far + value * stride;
        return value >= 0 && value <= last;
    }
};

} // namespace

/// The box's runs lie at the same distances wherever it is inside the tensor. Where it is not, it is guarded.
bool CopyRecorder::prepare_box(const Decoded& operation) {
    const bool loads = operation.instruction->opcode == isa::Opcode::tensor_load;
    const unsigned map_operand = loads ? 1 : 0;
    const unsigned first_coordinate = loads ? 4 : 2;
    for (const Slot operand : std::span(operation.operands).first(first_coordinate)) {
        writer_.guard(operand);
    }
    const Registers& registers = writer_.wavefront().registers;
    const unsigned lane = first_lane(writer_.lanes());
    const std::uint64_t address = registers.get(operation.operands[map_operand], lane);
    const Region* const region = group_.memory.find(address, isa::TensorMap::bytes);
    if (!std::has_single_bit(writer_.lanes()) || region == nullptr || region->space != isa::Space::constant) {
        return false;
    }
    isa::TensorMap map;
    std::memcpy(&map, region->data + isa::offset_of(address), sizeof map);
    if (operation.operands.size() != first_coordinate + map.dimensions) {
        return false;
    }
    origins_[0] = map.address;
    replayed_origins_ = writer_.pool.keep(map.address);
    for (unsigned dimension = 0; dimension < map.dimensions; ++dimension) {
        const Slot slot = operation.operands[first_coordinate + dimension];
        const auto coordinate = static_cast<std::int32_t>(registers.get(slot, lane));
        const auto last = static_cast<std::int64_t>(map.sizes[dimension] - map.box[dimension]);
        if (coordinate < 0 || coordinate > last) {
            writer_.guard(slot);
            continue;
        }
        const std::uint64_t stride = dimension == 0 ? isa::size_of(map.number) : map.strides[dimension];
        writer_.add(AddCoordinate{static_cast<const std::uint32_t*>(writer_.input(slot)) + lane, stride, last,
                                  replayed_origins_});
        origins_[0] += coordinate * stride;
        replayed_origins_ = writer_.replay.scratch.data();
    }
    return true;
}

bool CopyRecorder::prepare(const Decoded& operation) {
    const isa::Instruction& instruction = *operation.instruction;
    const Wavefront& wavefront = writer_.wavefront();
    operation_ = &operation;
    if (instruction.opcode == isa::Opcode::tensor_load || instruction.opcode == isa::Opcode::tensor_store) {
        return prepare_box(operation);
    }
    const Region* const destination =
        group_.memory.find(wavefront.registers.wide(operation.operands[0])[first_lane(writer_.lanes())]);
    const unsigned far = destination != nullptr && destination->allocation != nullptr ? 0 : 1;
    const bool is_bounded = std::ranges::count(instruction.bounds, far, &isa::Bound::operand) != 0;
    for (unsigned position = 0; position < operation.operands.size(); ++position) {
        if (position != far || is_bounded) {
            writer_.guard(operation.operands[position]);
        }
    }
    for (const Slot start : operation.bound_starts) {
        writer_.guard(start);
    }
    const Slot origin = operation.operands[far];
    const std::uint64_t* const origins = wavefront.registers.wide(origin);
    if (instruction.opcode == isa::Opcode::group_copy) {
        replayed_origins_ = writer_.guard_agreement(origin);
        origins_[0] = origins[first_lane(writer_.lanes())];
    } else {
        replayed_origins_ = static_cast<const std::uint64_t*>(writer_.input(origin));
        std::copy_n(origins, lanes_to_cover(writer_.lanes()), origins_.begin());
    }
    return true;
}

bool CopyRecorder::add_run(const Operation& copy, const Pieces& local, const Pieces& far, bool loads) {
    const Region& own = group_.memory[local.array];
    const Region& region = group_.memory[far.array];
    const bool has_lanes = copy.starter != actors::whole_group &&
                           !isa::has_trait(operation_->instruction->opcode, isa::Trait::sees_layout);
    const unsigned lane = has_lanes ? copy.starter % group_.configuration.wavefront_width : 0;
    if (own.space != isa::Space::local || (far.bytes < local.bytes && copy.filling != 0) ||
        (!loads && accesses_.arrays[local.array].maybe_written.overlaps(local.hull()))) {
        return false;
    }
    accesses_.arrays[local.array].contents = Variation::with_data();
    CopiedRun run{lane, 0, 0, 0, own.data + local.offset, local.bytes, local.stride, local.count};
    if (far.is_empty()) {
        runs_.push_back(run);
        return true;
    }
    if (!far_access_) {
        far_access_ = {far.array, loads ? Use::read : Use::write, copy.instruction};
        needs_ = {};
        group_.tell(AccessRecorded{*far_access_, Certainty::anywhere, needs_});
        accesses_.arrays[far.array].has_other_accesses = true;
        writer_.recording.is_read[far.array] = writer_.recording.is_read[far.array] || loads;
    }
    run.distance = region.base + far.offset - origins_[lane];
    run.bytes = far.bytes;
    run.stride = far.stride;
    if (far.stride == far.bytes && local.stride == local.bytes && far.bytes == local.bytes) {
        run.bytes = run.local_bytes = far.bytes * std::exchange(run.count, 1);
    }
    runs_.push_back(run);
    return region.allocation != nullptr && far.array == far_access_->array && far.count == local.count &&
           needs_.attention != Attention::interpretation && (!loads || is_written(region, far.hull()));
}

bool CopyRecorder::add(const Operation& copy) {
    if (operation_ == nullptr || operation_->index != copy.instruction || copy.reduced) {
        return false;
    }
    for (std::size_t run = 0; run < copy.destination.footprint.size(); ++run) {
        const Pieces& to = copy.destination.footprint[run];
        const Pieces& from = copy.source.footprint[run];
        const bool loads = group_.memory[to.array].allocation == nullptr;
        if (!to.is_empty() && !add_run(copy, loads ? to : from, loads ? from : to, loads)) {
            return false;
        }
    }
    return true;
}

void CopyRecorder::flush() {
    if (runs_.empty()) {
        return;
    }
    const isa::Instruction& instruction = *operation_->instruction;
    const std::uint32_t alignment = isa::has_trait(instruction.opcode, isa::Trait::bulk)
                                        ? isa::widest_alignment
                                        : std::bit_floor(instruction.attributes.element_bytes);
    writer_.add(CopyRuns{writer_.pool.keep_all(std::span<const CopiedRun>(runs_)).data(), runs_.size(),
                         replayed_origins_, far_access_ ? &group_.memory[far_access_->array] : nullptr,
                         operation_->index, alignment, !far_access_ || far_access_->use == Use::read,
                         far_access_ && needs_.attention == Attention::each_access});
    runs_.clear();
    far_access_.reset();
}

} // namespace stagesim::sim::machine
