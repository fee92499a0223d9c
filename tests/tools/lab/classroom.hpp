#pragma once

#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {

/// A workspace in which $LABS is the course.
class Classroom : public Workspace {
public:
    /// Demands the exit status, and gives all that the line printed.
    std::string run(const std::string& line, int status = 0) const {
        const tools::process::ProcessResult result = shell("LABS=$ROOT/examples/labs; " + line);
        REQUIRE(result.status == status);
        return result.output + result.errors;
    }

    /// Asks bubblewrap itself, so that a fault in our use of it cannot pass for a machine without one.
    bool has_sandbox() const { return shell("bwrap --unshare-all --ro-bind / / true").succeeded(); }

    std::string grade(const std::string& arguments) const {
        return run("stagesim grade " + arguments + (has_sandbox() ? "" : " --no-sandbox"));
    }
};

} // namespace stagesim::tests
