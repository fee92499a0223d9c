#pragma once

#include "sim/session/simulate.hpp"
#include "sim/verification/contents.hpp"

namespace stagesim::sim::verification {

/// One run: a launch of the range, with contents and a schedule.
struct Trial {
    Point point;
    /// For each free buffer. Those past its end get the default.
    std::vector<Contents> contents{};
    Schedule schedule{};
    bool advises = false;
    /// A lower limit on instructions than the options', since made-up contents may keep a loop going.
    std::optional<std::uint64_t> instruction_limit{};

    Contents contents_of(std::size_t buffer) const {
        return buffer < contents.size() ? contents[buffer] : Contents{};
    }
};

struct TrialResult : session::PartialCheck {
    /// Why it could not run, if it could not.
    std::string refusal{};

    bool has_failed() const { return report.count(Severity::error) != 0; }
};

/// What is asked, and all that its trials share.
struct Question {
    Kernel kernel;
    Arguments arguments;
    VerifyOptions verify;
    Options options;
    Range range{arguments, verify};
};

/// Runs trials on one thread at a time.
class TrialRunner {
public:
    explicit TrialRunner(const Question& question);
    TrialRunner(const TrialRunner&) = delete;
    TrialRunner& operator=(const TrialRunner&) = delete;

    /// `threads` is as in Options.
    TrialResult run(const Trial& trial, unsigned threads, bool inspects = false);
    Counterexample describe(const Trial& trial);

private:
    struct Prepared {
        Instance instance;
        Arguments arguments;
        inputs::Inputs inputs;
        std::vector<std::size_t> free_slots;
    };

    Prepared prepare(const Trial& trial) const;
    inputs::Inputs make_inputs(const isa::Program& program, const LaunchSizes& sizes,
                               const std::optional<Launch>& given, const Arguments& arguments) const;
    TrialResult run_against_reference(const Prepared& prepared, std::span<const std::uint64_t> free_buffers);

    const Question& question_;
    Options options_;
    Options reference_options_;
    session::PreparedKernel kernel_;
    std::optional<session::PreparedKernel> reference_;
};

} // namespace stagesim::sim::verification
