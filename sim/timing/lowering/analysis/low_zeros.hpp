#pragma once

#include "sim/timing/lowering/vocabulary.hpp"

namespace stagesim::sim::lowering {

/// How many low bits of each value are known to be zero. Loops are solved optimistically, starting from
/// `most`.
class LowZeros {
public:
    /// Counts are capped here, since no pass needs a larger alignment.
    static constexpr int most = 16;
    static int of_number(std::uint64_t number) { return std::min(std::countr_zero(number), most); }

    explicit LowZeros(const Program& program);

    /// For a pointer, the count is valid only in local and private arrays, whose addresses the compiler
    /// chooses.
    int of(const Value& value) const;

private:
    void lay_out_arrays(const Program& program);
    int of_result(const Instruction& instruction) const;

    std::vector<int> of_register_;
    std::vector<int> of_array_;
};

} // namespace stagesim::sim::lowering
