#pragma once

#include "tests/isa/export/support.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

namespace stagesim::tensor_test {

/// Runs the kernel as it is, and as CUDA that was exported and read back. Each must be clean, and turn `out`
/// from `before` into `expected`.
template <class Element>
void check_both_ways(const Kernel& kernel, const Launch& launch, Arguments arguments,
                     const std::vector<Element>& before, const std::vector<Element>& expected) {
    for (const Kernel& form : {kernel, imported_back(kernel, isa::exporting::Language::cuda)}) {
        std::vector<Element> out = before;
        arguments.insert_or_assign("out", out);
        CHECK_THAT(check(form, arguments, {.launch = launch, .advises = false}), IsClean());
        CHECK((out == expected));
    }
}

} // namespace stagesim::tensor_test
