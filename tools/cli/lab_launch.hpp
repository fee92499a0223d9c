#pragma once

#include "tools/cli/request/request.hpp"
#include "tools/lab/answers/answer.hpp"

namespace stagesim::tools::cli {

/// Lets `run`, `check` and `profile` take the launch and the inputs of the lab in whose folder a file lies.
class LabLaunch {
public:
    /// Null if the file is in no lab's folder, or if the request has a launch of its own. Otherwise the
    /// request gets what it left out: the file, the kernel and the device. Throws an Error if that leaves it
    /// without a file.
    static std::unique_ptr<LabLaunch> find(request::Request& request);

    LabLaunch(course::Lab lab, request::Request& request);

    /// They refer to this object.
    sim::inputs::Inputs inputs(const request::Request& request, const isa::Program& program);
    std::string note() const;

private:
    course::Lab lab_;
    answers::Trial trial_;
    /// Its number in the rubric.
    std::size_t launch_ = 0;
    answers::Memory memory_;
    /// Those of the request's arguments that are no numbers of the lab.
    Arguments others_;
};

} // namespace stagesim::tools::cli
