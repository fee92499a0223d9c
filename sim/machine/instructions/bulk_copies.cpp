#include "sim/machine/instructions/copy_ends.hpp"
#include "sim/machine/instructions/tensor_box.hpp"

#include <utility>

// Starts the copies of the copy engine: runs of bytes, and boxes of tensors.
namespace stagesim::sim::machine {
namespace {

constexpr std::uint64_t bulk_alignment = 16;
constexpr std::uint64_t box_alignment = 128;

/// The copy joins the starter's bulk group, unless an mbarrier takes it over.
Operation bulk_operation(const CopyCall& call) {
    return {.instruction = call.operation.index,
            .starter = call.starter,
            .proxy = Proxy::async,
            .source = {.queue = actors::bulk_reads_of(call.starter)},
            .destination = {.queue = actors::bulk_writes_of(call.starter)}};
}

void start_with_mbarrier(const CopyCall& call, Operation copy, const MbarrierCall& signal,
                         std::uint64_t bytes) {
    Mbarriers& mbarriers = call.group.mbarriers;
    const std::optional<Actor> queue = mbarriers.queue_for(signal);
    copy.source.queue = copy.destination.queue = queue.value_or(copy.destination.queue);
    copy.mbarrier = signal.peer ? isa::with_rank(signal.address, *signal.peer) : signal.address;
    call.group.in_flight.start(std::move(copy));
    if (queue) {
        mbarriers.count_copied_bytes(signal, *queue, bytes);
    }
}

/// A multicast writes the same place, and signals the same mbarrier, in each of the `ranks`.
void start_signalling(const CopyCall& call, Operation copy, std::uint64_t mbarrier, std::uint64_t ranks,
                      std::uint64_t bytes) {
    const Mbarriers& mbarriers = call.group.mbarriers;
    mbarrier = isa::widen_address(mbarrier);
    if (ranks == 0) {
        if (const std::optional<MbarrierCall> signal =
                mbarriers.call_on(call.operation.index, call.starter, mbarrier)) {
            const Footprint& written = copy.destination.footprint;
            if (!written.empty() && !written.front().is_empty() && written.front().peer != signal->peer) {
                call.group.tell(InvalidCopy{call.operation.index, call.starter,
                                            InvalidCopy::Problem::mbarrier_elsewhere});
            }
            start_with_mbarrier(call, std::move(copy), *signal, bytes);
        }
        return;
    }
    for (const unsigned rank : EachLane(ranks & first_lanes(isa::largest_cluster))) {
        if (const std::optional<MbarrierCall> signal =
                mbarriers.call_on(call.operation.index, call.starter, isa::with_rank(mbarrier, rank))) {
            for (Pieces& run : copy.destination.footprint) {
                run.peer = signal->peer;
            }
            start_with_mbarrier(call, copy, *signal, bytes);
            copy.shares_source = true;
        }
    }
}

/// Returns nothing, after an event, if the operand does not point to a valid map.
std::optional<isa::TensorMap> read_map(const CopyCall& call, unsigned position) {
    WorkGroup& group = call.group;
    const AddressUse touch{call.operation.index, call.starter, AddressUse::Purpose::read,
                           call.operand(position), isa::TensorMap::bytes};
    const Region* const region = group.memory.find(touch.address, touch.bytes);
    if (region == nullptr) {
        group.tell(OutOfBounds{touch});
        return std::nullopt;
    }
    if (region->allocation == nullptr) {
        group.tell(InvalidCopy{touch.instruction, touch.actor, InvalidCopy::Problem::map_in_wrong_space,
                               region->space});
        return std::nullopt;
    }
    if (touch.address % isa::TensorMap::alignment != 0) {
        group.tell(Misaligned{touch, isa::TensorMap::alignment});
    }
    isa::TensorMap map;
    std::memcpy(&map, region->data + isa::offset_of(touch.address), sizeof map);
    if (const std::string cause = isa::why_invalid(map); !cause.empty()) {
        group.tell(InvalidCopy{.instruction = touch.instruction,
                               .starter = touch.actor,
                               .problem = InvalidCopy::Problem::invalid_map,
                               .cause = cause});
        return std::nullopt;
    }
    return map;
}

/// The coordinates are the instruction's operands from this one on.
std::optional<TensorBox> box_of(const CopyCall& call, unsigned map_operand, unsigned first_coordinate) {
    const std::optional<isa::TensorMap> map = read_map(call, map_operand);
    if (!map) {
        return std::nullopt;
    }
    if (call.operation.operands.size() != first_coordinate + map->dimensions) {
        call.group.tell(
            InvalidCopy{.instruction = call.operation.index,
                        .starter = call.starter,
                        .problem = InvalidCopy::Problem::invalid_map,
                        .cause = "it has another number of dimensions than the copy has coordinates"});
        return std::nullopt;
    }
    TensorBox box{*map};
    for (unsigned dimension = 0; dimension < map->dimensions; ++dimension) {
        box.corner[dimension] = static_cast<std::int32_t>(call.operand(first_coordinate + dimension));
    }
    if (const std::uint64_t offset = std::abs(box.corner[0]) * isa::size_of(map->number);
        offset % bulk_alignment != 0) {
        call.group.tell(
            InvalidCopy{call.operation.index, call.starter, InvalidCopy::Problem::box_offset, {}, offset});
    }
    return box;
}

/// A map may describe more than its buffer holds. Those bytes are out of bounds, and are left out.
class TensorBytes {
public:
    TensorBytes(const CopyCall& call, Use use) : call_(call), use_(use) {}

    Pieces valid_part(const TensorBox::Run& run) {
        if (!run.address) {
            return {};
        }
        const Region* const region = call_.group.memory.find(*run.address, run.bytes);
        if (region != nullptr && region->space == isa::Space::global) {
            return {region->position, static_cast<std::uint64_t>(isa::offset_of(*run.address)), run.bytes};
        }
        if (!std::exchange(has_told_, true)) {
            call_.group.tell(OutOfBounds{
                {call_.operation.index, call_.starter, purpose_of(use_), *run.address, run.bytes}});
        }
        return {};
    }

private:
    const CopyCall& call_;
    Use use_;
    bool has_told_ = false;
};

/// Gives the two sides of the copy the runs of the box. `tile` is the whole box in local memory.
void add_runs(const CopyCall& call, const TensorBox& box, const Pieces& tile, Use use_of_tensor,
              Operation& copy) {
    const bool loads = use_of_tensor == Use::read;
    Footprint& in_tensor = (loads ? copy.source : copy.destination).footprint;
    Footprint& in_tile = (loads ? copy.destination : copy.source).footprint;
    if (tile.is_empty()) {
        return;
    }
    if (const isa::Space space = call.group.memory[tile.array].space; space != isa::Space::local) {
        using enum InvalidCopy::Problem;
        call.group.tell(InvalidCopy{call.operation.index, call.starter,
                                    loads ? writes_wrong_space : reads_wrong_space, space});
        return;
    }
    TensorBytes tensor(call, use_of_tensor);
    const Region& region = call.group.memory[tile.array];
    for (const TensorBox::Run& run : box.runs(tile.offset)) {
        const Pieces of_tensor = tensor.valid_part(run);
        // A swizzle can carry the pieces of an incomplete pattern past the box's end.
        if ((loads || !of_tensor.is_empty()) && region.holds(run.offset, run.bytes)) {
            in_tensor.push_back(of_tensor);
            in_tile.push_back(
                {.array = tile.array, .offset = run.offset, .bytes = run.bytes, .peer = tile.peer});
        }
    }
}

/// As many NaNs as fill 64 bits.
std::uint64_t not_numbers(isa::NumberFormat format) {
    const unsigned bits = isa::info(format).bits;
    const std::uint64_t one = first_lanes(bits - 1);
    std::uint64_t all = 0;
    for (unsigned shift = 0; shift < isa::bits_of(isa::Type::i64); shift += bits) {
        all |= one << shift;
    }
    return all;
}

} // namespace

void start_bulk_copy(const CopyCall& call) {
    const std::uint64_t bytes = call.operand(2);
    if (bytes % bulk_alignment != 0) {
        call.group.tell(
            InvalidCopy{call.operation.index, call.starter, InvalidCopy::Problem::bulk_size, {}, bytes});
    }
    Operation copy = bulk_operation(call);
    copy.destination.footprint = {call.valid_part({call.operand(0), bytes, bulk_alignment}, Use::write)};
    copy.source.footprint = {call.valid_part({call.operand(1), bytes, bulk_alignment}, Use::read)};
    if (const isa::Attributes& attributes = call.operation.instruction->attributes; attributes.reduces) {
        copy.reduced = attributes.number;
    }
    const std::size_t operands = call.operation.operands.size();
    if (operands > 3) {
        start_signalling(call, std::move(copy), call.operand(3), operands > 4 ? call.operand(4) : 0, bytes);
    } else {
        call.group.in_flight.start(std::move(copy));
    }
}

void start_tensor_load(const CopyCall& call) {
    const std::optional<TensorBox> box = box_of(call, 1, 4);
    if (!box) {
        return;
    }
    const std::uint64_t bytes = box->map.box_bytes();
    Operation copy = bulk_operation(call);
    copy.filling = box->map.fills_with_nan != 0 ? not_numbers(box->map.number) : 0;
    add_runs(call, *box, call.valid_part({call.operand(0), bytes, box_alignment}, Use::write), Use::read,
             copy);
    start_signalling(call, std::move(copy), call.operand(2), call.operand(3), bytes);
}

void start_tensor_store(const CopyCall& call) {
    const std::optional<TensorBox> box = box_of(call, 0, 2);
    if (!box) {
        return;
    }
    if (std::ranges::min(box->corner) < 0) {
        call.group.tell(
            InvalidCopy{call.operation.index, call.starter, InvalidCopy::Problem::negative_corner});
    }
    Operation copy = bulk_operation(call);
    if (call.operation.instruction->attributes.reduces) {
        copy.reduced = box->map.number;
    }
    add_runs(call, *box, call.valid_part({call.operand(1), box->map.box_bytes(), box_alignment}, Use::read),
             Use::write, copy);
    call.group.in_flight.start(std::move(copy));
}

} // namespace stagesim::sim::machine
