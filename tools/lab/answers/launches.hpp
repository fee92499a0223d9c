#pragma once

#include "tools/lab/answers/trial.hpp"

#include <stagesim/arguments.hpp>
#include <stagesim/options.hpp>

namespace stagesim::tools::answers {

/// What each buffer of a trial holds now.
using Memory = std::vector<Bytes>;

Memory initial_memory(const Trial& trial);

/// The device and the limits are the lab's, whatever the kernel declares.
Options lab_options(const course::Rubric& rubric);

/// `numbers` are the case's, and those that the answer chose.
Launch launch_for(const course::LaunchRule& rule, const course::Numbers& numbers);

/// They refer to the memory. Throws an Error if the kernel wants what the lab does not give, or takes a
/// buffer as another type.
Arguments arguments_for(const course::LaunchRule& rule, const isa::Program& program, const Trial& trial,
                        const course::Numbers& numbers, Memory& memory);

/// The name of the buffer, or the formula, that a parameter gets.
const std::string& source_of(const course::LaunchRule& rule, const std::string& parameter);

/// The names of the kernel's parameters, and of the variables that the lab sets.
std::vector<std::string> argument_names(const course::LaunchRule& rule, const isa::Program& program,
                                        const Trial& trial);

} // namespace stagesim::tools::answers
