#pragma once

#include "tools/lab/answers/launches.hpp"
#include "tools/lab/answers/trial_result.hpp"

namespace stagesim::tools::answers {

/// The first scalar that is not as expected.
struct WrongScalar {
    std::size_t buffer = 0;
    std::size_t scalar = 0;
    /// How many are wrong in that buffer.
    std::size_t count = 0;
};

std::optional<WrongScalar> find_wrong_scalar(const Trial& trial, const Memory& memory);

/// `array` is what the kernel calls the buffer.
Finding finding_for(const Trial& trial, const Memory& memory, const WrongScalar& wrong,
                    const std::string& array);

/// With the values around it beside those expected, and the inputs. The finding has been given its writer.
Fault describe_wrong_scalar(const Trial& trial, const Memory& memory, const WrongScalar& wrong,
                            const Finding& finding);

/// For a whole program. Blanks at the ends of lines, and empty lines at the end, do not count.
std::optional<Fault> compare_printed(std::string_view printed, std::string_view expected);

} // namespace stagesim::tools::answers
