#pragma once

#include "tools/lab/answers/trial.hpp"

// Students and graders get no solution. Where a rubric expects what that gives, they get its outputs as
// files.
namespace stagesim::tools::answers {

void write_expected_outputs(const std::filesystem::path& lab_folder, std::span<const Trial> trials,
                            bool is_program);

/// Throws an Error if one is missing.
void read_expected_outputs(const std::filesystem::path& lab_folder, std::span<Trial> trials, bool is_program);

} // namespace stagesim::tools::answers
