#pragma once

#include "sim/machine/wavefront.hpp"

namespace stagesim::sim::machine {

/// The private arrays of a replay. The lanes' copies are interleaved word by word, so an element that all
/// lanes choose alike lies like a register.
class PrivateMemory {
public:
    struct Array {
        std::byte* data = nullptr;
        /// A word has 2 to this power bytes.
        unsigned word_shift = 0;
        unsigned lanes = 0;
        std::uint64_t wavefront_bytes = 0;

        std::byte* data_of(const Wavefront& wavefront) const {
            return data + wavefront.number * wavefront_bytes;
        }
        std::uint64_t within_word(std::uint64_t offset) const { return offset & ((1U << word_shift) - 1); }
        /// The distance of a lane's byte from its wavefront's data.
        std::uint64_t position(std::uint64_t offset, unsigned lane) const {
            return (((offset >> word_shift) * lanes + lane) << word_shift) + within_word(offset);
        }
        /// Whether values of this size lie within one word each, given the bitwise OR of their offsets.
        bool keeps_together(std::uint64_t offset_bits, unsigned bytes) const {
            return bytes <= 1U << word_shift && offset_bits % bytes == 0;
        }
    };

    explicit PrivateMemory(WorkGroup& group);

    const Array& operator[](isa::ArrayId position) const { return arrays_[position]; }

private:
    std::vector<Array> arrays_;
    ZeroedArray<std::byte> storage_;
};

} // namespace stagesim::sim::machine
