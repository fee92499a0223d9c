#pragma once

#include "tools/lab/answers/trial.hpp"

namespace stagesim::tools::answers {

/// All that `stagesim worker program` is told. It cannot read the rubric, and it is given no expected output.
struct ProgramJob {
    /// The text of a device file, or else the name of a built-in device.
    std::string device_text;
    std::string device;
    std::vector<std::string> sources;
    std::vector<std::string> forbidden;
    std::vector<std::string> counts;
    /// The arguments of each run.
    std::vector<std::vector<std::string>> runs;
};

ProgramJob job_for(const course::Lab& lab, std::span<const Trial> trials);

std::string job_json(const ProgramJob& job);
ProgramJob parse_job(std::string_view json);

/// Throws an Error if the program has one of these opcodes.
void refuse_forbidden(const std::vector<std::string>& opcodes, const isa::Program& program);

} // namespace stagesim::tools::answers
