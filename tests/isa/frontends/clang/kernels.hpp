#pragma once

#include "isa/program/program.hpp"

#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

#include <algorithm>

namespace stagesim::test {

inline Kernel import_text(const std::string& text, const std::string& path = "test.cl") {
    return import_kernel(path, {.text = text});
}

inline std::vector<isa::Instruction> instructions_with(const Kernel& kernel, isa::Opcode opcode) {
    std::vector<isa::Instruction> found;
    for (const isa::Instruction* instruction : isa::flatten(kernel.program())) {
        if (instruction->opcode == opcode) {
            found.push_back(*instruction);
        }
    }
    return found;
}

inline const isa::Array& array_named(const Kernel& kernel, const std::string& name) {
    const std::vector<isa::Array>& arrays = kernel.program().arrays;
    return arrays.at(std::ranges::find(arrays, name, &isa::Array::name) - arrays.begin());
}

inline Report check_group(const Kernel& kernel, const Arguments& arguments, std::uint64_t items = 1) {
    return check(kernel, arguments, {.launch = Launch{{items}, {items}}, .threads = 1, .advises = false});
}

/// What one work-group of a kernel writes to its `global int* out`. Throws if the run has an error.
inline std::vector<int> output_of(const Kernel& kernel, std::size_t length, std::uint64_t items = 1) {
    std::vector<int> out(length);
    const Report report = check_group(kernel, {{"out", out}}, items);
    if (!report.is_clean()) {
        throw Error(to_text(report));
    }
    return out;
}

} // namespace stagesim::test
