#pragma once

#include "sim/verification/trial.hpp"

#include <deque>
#include <functional>

namespace stagesim::sim::verification {

/// Runs trials on all threads, in batches whose sizes depend only on the work so far. So the same question
/// always gets the same trials.
class Trials {
public:
    /// Gives the next trial, or nothing at the end.
    using Source = std::function<std::optional<Trial>()>;
    /// Takes the results in the order of their trials. Returns whether to go on.
    using Sink = std::function<bool(const Trial&, TrialResult&)>;

    explicit Trials(const Question& question);

    /// Goes on until `work` reaches the limit. Returns whether the source came to its end.
    bool run(const Source& source, const Sink& sink, std::uint64_t work_limit);
    bool run(std::span<const Trial> trials, const Sink& sink, std::uint64_t work_limit);

    TrialRunner& runner() { return runners_.front(); }
    bool is_stopped() const;

    /// If set, it decides for each batch whether its trials look for needless barriers.
    std::function<bool()> wants_advice;
    std::uint64_t work = 0;
    std::uint64_t runs = 0;

private:
    std::vector<TrialResult> run_batch(std::span<const Trial> batch);

    const Question& question_;
    std::deque<TrialRunner> runners_;
};

} // namespace stagesim::sim::verification
