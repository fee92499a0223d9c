#pragma once

#include "tools/lab/course/rubric.hpp"

namespace stagesim::tools::answers {

/// The numbers that an answer's source gives for the rubric's choices. Throws an Error if one is missing or
/// not allowed.
course::Numbers read_choices(const course::Rubric& rubric, const std::filesystem::path& answer);

} // namespace stagesim::tools::answers
