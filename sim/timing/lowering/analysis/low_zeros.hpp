#pragma once

#include "sim/timing/lowering/vocabulary.hpp"

namespace stagesim::sim::lowering {

/// How many low bits of each value are surely zero. Loops start from the hope that all are.
class LowZeros {
public:
    /// Nothing is gained by knowing of more.
    static constexpr int most = 16;
    static int of_number(std::uint64_t number) { return std::min(std::countr_zero(number), most); }

    explicit LowZeros(const Program& program);

    /// A pointer's count holds for local and private arrays only, whose places the compiler chooses.
    int of(const Value& value) const;

private:
    void lay_out_arrays(const Program& program);
    int of_result(const Instruction& instruction) const;

    std::vector<int> of_register_;
    std::vector<int> of_array_;
};

} // namespace stagesim::sim::lowering
