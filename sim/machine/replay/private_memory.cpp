#include "sim/machine/replay/private_memory.hpp"

#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {

PrivateMemory::PrivateMemory(WorkGroup& group) {
    std::uint64_t total = 0;
    for (const launch::BoundArray& bound : group.launch.space.arrays()) {
        Array& array = arrays_.emplace_back();
        if (bound.space == isa::Space::private_memory) {
            const auto& fields = bound.declaration->element.fields;
            const unsigned word_bytes = std::ranges::any_of(fields, is_wide, &isa::Field::type)
                                            ? sizeof(std::uint64_t)
                                            : sizeof(std::uint32_t);
            array.word_shift = std::countr_zero(word_bytes);
            array.lanes = group.code.padded_lanes;
            array.wavefront_bytes = (bound.bytes + word_bytes - 1) / word_bytes * word_bytes * array.lanes;
            total += array.wavefront_bytes * group.wavefronts.size();
        }
    }
    if (total == 0) {
        return;
    }
    storage_ = ZeroedArray<std::byte>(total + 2 * row_margin);
    std::byte* next = storage_.data() + row_margin;
    for (Array& array : arrays_) {
        array.data = next;
        next += array.wavefront_bytes * group.wavefronts.size();
    }
}

} // namespace stagesim::sim::machine
