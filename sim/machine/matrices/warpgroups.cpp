#include "sim/machine/matrices/warpgroups.hpp"

#include "sim/machine/instructions/instructions.hpp"

#include <boost/container_hash/hash.hpp>

#include <utility>

namespace stagesim::sim::machine {
namespace {

/// A line of every operand has 32 bytes along k.
constexpr unsigned pieces_along_k = 2;
/// Only numbers of 16 bits can be transposed.
constexpr unsigned transposed_per_piece = isa::core_row_bytes / sizeof(std::uint16_t);

/// The local array that holds this address of local memory, or else the last one before it.
const Region* array_near(WorkGroup& group, std::uint32_t address) {
    const Region* nearest = nullptr;
    for (isa::ArrayId id = 0; id < group.launch.program.arrays.size(); ++id) {
        const Region& region = group.memory[id];
        const auto distance = [&](const Region& array) {
            return address - array.skew;
        };
        if (region.space == isa::Space::local &&
            (nearest == nullptr || distance(region) < distance(*nearest))) {
            nearest = &region;
        }
    }
    return nearest;
}

bool has_unwritten_bytes(const Region& region, std::uint64_t offset) {
    static constexpr std::array<std::uint8_t, isa::core_row_bytes> none{};
    return region.unwritten_count != 0 &&
           std::memcmp(region.unwritten + offset, none.data(), none.size()) != 0;
}

void add_piece(Footprint& footprint, isa::ArrayId array, std::uint64_t offset) {
    if (!footprint.empty() && footprint.back().array == array && footprint.back().hull().end == offset) {
        footprint.back().bytes += isa::core_row_bytes;
    } else {
        footprint.push_back({array, offset, isa::core_row_bytes});
    }
}

} // namespace

Warpgroups::Warpgroups(WorkGroup& group) : group_(group) {
    if (isa::has_trait(group.launch.program, isa::Trait::of_warpgroup)) {
        const std::size_t warps = group.wavefronts.size();
        watches_.resize(group.configuration.watches_sums ? warps : 0);
        started_.resize(warps);
        waiters_.resize((warps + isa::warpgroup_warps - 1) / isa::warpgroup_warps);
    }
}

void Warpgroups::reset() {
    for (SumWatch& watch : watches_) {
        watch.reset(group_.code);
    }
    std::ranges::fill(started_, 0);
    std::ranges::fill(waiters_, std::vector<Waiter>());
}

void Warpgroups::read_operand(const Wavefront& wavefront, const Decoded& operation, LaneMask lanes,
                              unsigned position, Share share, MatrixOperand& operand, Footprint& read) {
    const Slot slot = operation.operands[position];
    require_written(group_, wavefront, operation, slot, lane_bit(0), Consumer::address);
    for (const unsigned lane : EachLane(lanes)) {
        if (wavefront.registers.get(slot, lane) != wavefront.registers.get(slot, first_lane(lanes))) {
            group_.tell(UnequalArguments{operation.index, wavefront.first_item + first_lane(lanes),
                                         wavefront.first_item + lane});
            break;
        }
    }
    const isa::MatrixDescriptor descriptor(wavefront.registers.get(slot, 0));
    const Region* const region = array_near(group_, descriptor.start);
    const unsigned lines = share.is_transposed ? pieces_along_k * transposed_per_piece : share.count;
    const unsigned pieces = share.is_transposed ? share.count / transposed_per_piece : pieces_along_k;
    operand.bytes.assign(lines * pieces * isa::core_row_bytes, std::byte{0});
    operand.is_transposed = share.is_transposed;
    operand.taints.clear();
    bool is_within = true;
    for (unsigned line = 0; line < lines; ++line) {
        for (unsigned piece = 0; piece < pieces; ++piece) {
            const std::uint32_t offset =
                share.is_transposed
                    ? descriptor.address_of(line, share.first / transposed_per_piece + piece, true)
                    : descriptor.address_of(share.first + line, piece, false);
            if (region == nullptr || !region->holds(offset, isa::core_row_bytes)) {
                if (std::exchange(is_within, false)) {
                    group_.tell(
                        OutOfBounds{{operation.index, wavefront.first_item, AddressUse::Purpose::read,
                                     (region != nullptr ? region->base : 0) + offset, isa::core_row_bytes}});
                }
                continue;
            }
            std::memcpy(&operand.bytes[(line * pieces + piece) * isa::core_row_bytes], region->data + offset,
                        isa::core_row_bytes);
            add_piece(read, region->position, offset);
            for (unsigned half = 0; half < transposed_per_piece && has_unwritten_bytes(*region, offset);
                 ++half) {
                const std::uint64_t place = offset + half * sizeof(std::uint16_t);
                const Taint taint = taint_at(group_, *region, place, sizeof(std::uint16_t),
                                             {.origin = operation.index, .source = region->base + place});
                if (taint.bits != 0) {
                    operand.taint_line(share.is_transposed ? piece * transposed_per_piece + half : line,
                                       share.count, taint);
                }
            }
        }
    }
}

Footprint Warpgroups::read_operands(const Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const isa::MatrixProduct& product = operation.instruction->attributes.product;
    TensorCore& core = group_.tensor_core;
    const unsigned rows = product.warp_rows();
    Footprint read;
    read_operand(wavefront, operation, lanes, 1, {0, product.n, product.transposes_b}, core.b, read);
    if (isa::has_descriptor_of_a(*operation.instruction)) {
        const Share own_rows{wavefront.number % isa::warpgroup_warps * rows, rows, product.transposes_a};
        read_operand(wavefront, operation, lanes, 2, own_rows, core.a, read);
    } else {
        core.a.take_fragment(wavefront, std::span(operation.operands).subspan(2, product.a_registers()),
                             rows);
    }
    return read;
}

void Warpgroups::add_product(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const LaneMask adding =
        group_.tools.lanes_unequal_to(wavefront.registers.narrow(operation.operands[0]), 0, isa::warp_lanes);
    group_.tensor_core.multiply(group_, wavefront, operation, lanes, lanes & adding);
}

void Warpgroups::compute(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    read_operands(wavefront, operation, lanes);
    add_product(wavefront, operation, lanes);
}

void Warpgroups::multiply(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const Actor queue = actors::products_of(wavefront.first_item);
    Operation reads{operation.index,
                    wavefront.first_item,
                    Proxy::async,
                    {read_operands(wavefront, operation, lanes), queue},
                    {.queue = queue}};
    if (SumWatch* const watch = watch_of(wavefront)) {
        watch->multiply(group_, wavefront, operation, lanes);
    }
    boost::hash_combine(started_[wavefront.number], operation.index);
    group_.in_flight.start(std::move(reads));
    require_written(group_, wavefront, operation, operation.operands[0], lanes, Consumer::branch);
    add_product(wavefront, operation, lanes);
}

void Warpgroups::fence(const Wavefront& wavefront, const Decoded& operation) {
    boost::hash_combine(started_[wavefront.number], operation.index);
    if (SumWatch* const watch = watch_of(wavefront)) {
        watch->fence();
    }
}

LanesAt Warpgroups::lanes_of(const Waiter& waiter) const {
    return {group_.code.operations[waiter.batch.position].index, waiter.wavefront->first_item,
            waiter.batch.lanes};
}

void Warpgroups::require_agreement(std::span<const Waiter> waiters) const {
    const Waiter& first = waiters.front();
    const auto other = std::ranges::find_if(waiters, [&](const Waiter& waiter) {
        return waiter.batch.position != first.batch.position ||
               started_[waiter.wavefront->number] != started_[first.wavefront->number];
    });
    if (other != waiters.end()) {
        group_.tell(WarpgroupDivergence{lanes_of(first), lanes_of(*other)});
    }
}

void Warpgroups::meet(Wavefront& wavefront, std::span<const Batch> batches) {
    std::vector<Waiter>& waiters = waiters_[wavefront.number / isa::warpgroup_warps];
    unsigned arrived = 0;
    for (const Batch& batch : batches) {
        waiters.push_back({&wavefront, batch});
    }
    for (const Waiter& waiter : waiters) {
        arrived |= 1U << waiter.wavefront->number % isa::warpgroup_warps;
    }
    if (std::popcount(arrived) < static_cast<int>(isa::warpgroup_warps)) {
        return;
    }
    require_agreement(waiters);

    const Decoded& operation = group_.code.operations[batches.front().position];
    const bool commits = operation.instruction->opcode == isa::Opcode::warpgroup_commit;
    const std::uint64_t pending = commits ? 0 : wavefront.registers.get(operation.operands[0], 0);
    const std::uint32_t first_item = wavefront.first_item - wavefront.first_item % isa::warpgroup_items;
    const Actor queue = actors::products_of(first_item);
    if (commits) {
        group_.in_flight.commit(queue);
    } else {
        group_.in_flight.wait_for_groups({.instruction = operation.index,
                                          .waiter = first_item,
                                          .queue = queue,
                                          .waiters = isa::warpgroup_items},
                                         pending, queue);
    }
    for (unsigned warp = 0; warp < isa::warpgroup_warps && !watches_.empty(); ++warp) {
        SumWatch& watch = watches_[first_item / isa::warp_lanes + warp];
        if (commits) {
            watch.commit();
        } else {
            watch.wait(pending);
        }
    }
    for (const Waiter& waiter : std::exchange(waiters, {})) {
        waiter.wavefront->make_ready({waiter.batch.position + 1, waiter.batch.lanes});
    }
}

} // namespace stagesim::sim::machine
