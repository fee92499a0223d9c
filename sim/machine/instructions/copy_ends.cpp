#include "sim/machine/instructions/copy_ends.hpp"

namespace stagesim::sim::machine {
namespace {

std::uint64_t saturated_product(std::uint64_t one, std::uint64_t other) {
    std::uint64_t product = 0;
    return __builtin_mul_overflow(one, other, &product) ? ~std::uint64_t{0} : product;
}

void check_alignment(WorkGroup& group, const Region& region, const AddressUse& touch,
                     std::uint64_t alignment) {
    const bool is_packed = group.launch.space[region.position].declaration->is_packed;
    if (touch.address % alignment != 0) {
        group.tell(Misaligned{touch, alignment});
    } else if (is_packed && alignment > region.promised_alignment &&
               (region.promised_alignment < isa::widest_alignment ||
                isa::has_trait(group.launch.instructions[touch.instruction]->opcode,
                               isa::Trait::sees_layout))) {
        group.tell(AlignedByLuck{touch, alignment});
    }
}

} // namespace

Pieces CopyCall::valid_part(const CopyEnd& end, Use use) const {
    if (end.bytes == 0 || end.count == 0) {
        return {};
    }
    const AddressUse touch{operation.index, starter, purpose_of(use), end.address, end.bytes};
    const std::optional<ClusterMember::Destination> at_owner = group.cluster.resolve(touch);
    if (!at_owner) {
        return {};
    }
    const std::uint64_t offset = isa::offset_of(at_owner->address);
    const std::uint64_t stride = saturated_product(end.stride, end.bytes);
    const Region* region = group.memory.find(at_owner->address, end.bytes);
    const std::uint64_t count =
        region == nullptr ? 0 : std::min(end.count, (region->bytes - end.bytes - offset) / stride + 1);
    if (count < end.count) {
        group.tell(
            OutOfBounds{{operation.index, starter, touch.purpose, end.address + count * stride, end.bytes}});
    }
    if (region == nullptr) {
        return {};
    }
    if (region->space == isa::Space::private_memory ||
        (writes(use) ? region->space == isa::Space::constant : at_owner->peer.has_value())) {
        using enum InvalidCopy::Problem;
        const InvalidCopy::Problem of_source = at_owner->peer ? reads_peer : reads_wrong_space;
        group.tell(InvalidCopy{operation.index, starter, writes(use) ? writes_wrong_space : of_source,
                               region->space});
        return {};
    }
    const AddressUse whole{operation.index, starter, touch.purpose, end.address,
                           (count - 1) * stride + end.bytes};
    if (count == end.count && !check_bounds(group, wavefront, operation, writes(use) ? 0 : 1, lane, whole)) {
        return {};
    }
    check_alignment(group, *region, touch, end.alignment);
    return {region->position, offset, end.bytes, count, stride, at_owner->peer};
}

} // namespace stagesim::sim::machine
